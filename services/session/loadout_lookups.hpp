#pragma once

#include <list>

#include "client/core/pending.hpp"
#include "packraid/v1/raid.pb.h"
#include "services/session/party_settings.hpp"
#include "services/session/raid_connection.hpp"

namespace packraid::services {

/// Asks the ledger which loadouts players have bought, and never waits for it. For the ticking thread alone.
class LoadoutLookups {
 public:
  static constexpr std::size_t max_in_flight = 256;
  static constexpr Millis timeout{3000};

  explicit LoadoutLookups(RaidConnection& raids) : raids_(raids) {}

  /// For rooms. It calls back from `tick`, and fails with LEDGER_UNREACHABLE or LEDGER_BUSY. Empty if there
  /// is no raid service.
  UnlockedLoadouts unlocked_loadouts();
  void tick();

 private:
  struct Lookup {
    client::Pending<v1::ListUnlockedLoadoutsReply> call;
    Micros give_up_at;
    LoadoutsCallback answer;
  };

  void ask(const std::string& player_id, LoadoutsCallback answer);
  std::optional<Result<std::vector<std::string>>> poll(Lookup& lookup);

  RaidConnection& raids_;
  std::list<Lookup> in_flight_;
  std::vector<LoadoutsCallback> refused_;
};

}  // namespace packraid::services
