#pragma once

#include <list>
#include <mutex>

#include "client/core/pending.hpp"
#include "packraid/v1/raid.pb.h"
#include "services/session/party_settings.hpp"
#include "services/session/raid_connection.hpp"

namespace packraid::services {

/// Asks the ledger which loadouts players have bought, and never waits for it. For the session loop alone.
class LoadoutLookups {
 public:
  static constexpr std::size_t max_in_flight = 256;
  static constexpr Millis timeout{3000};

  explicit LoadoutLookups(RaidConnection& raids) : raids_(raids) {}

  /// For rooms, on any thread. It calls back on the loop, and fails with LEDGER_UNREACHABLE or LEDGER_BUSY.
  /// Empty if there is no raid service.
  UnlockedLoadouts unlocked_loadouts();
  /// Before the rooms' turns.
  void tick();
  /// After them: starts the lookups that they asked for, which would otherwise wait for `tick`.
  void send();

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
  std::mutex asked_mutex_;
  std::vector<std::pair<std::string, LoadoutsCallback>> asked_;
};

}  // namespace packraid::services
