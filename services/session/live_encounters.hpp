#pragma once

#include <functional>
#include <list>
#include <memory>

#include "packraid/v1/raid.pb.h"
#include "services/session/rooms.hpp"

namespace packraid::services {

using GameCallback = std::function<void(const Result<std::shared_ptr<const content::Game>>&)>;
/// Hands the game for a setup to the callback at a later tick.
using GamePreparer = std::function<void(const std::string& setup, const GameCallback&)>;

/// Raid encounters that are being played here. For each it takes a lease from the ledger, opens a room,
/// renews the lease, and reports the outcome until the ledger has answered. For the ticking thread alone.
///
/// Players and the ledger never differ: a game is played only while its lease is safe, and its outcome is
/// shown only once the ledger has it.
class LiveEncounters {
 public:
  LiveEncounters(Rooms& rooms, const content::GameLibrary& library, const HostSettings& settings,
                 GamePreparer prepare);
  ~LiveEncounters();

  /// A host that is `draining` only answers requests that were made before.
  void play(const v1::PlayEncounterRequest& request, const std::string& player, bool draining,
            Responder<v1::CreateSessionReply> respond);
  void tick();
  /// Whether no lease is being taken, held or reported on.
  bool idle() const { return attempts_.empty(); }

 private:
  struct Attempt;
  Status check_new(const std::string& player) const;
  void await_lease(Attempt& attempt);
  void keep_lease(const std::shared_ptr<Attempt>& attempt);
  void prepare_room(const std::shared_ptr<Attempt>& attempt);
  void check_outcome(Attempt& attempt);
  void set_outcome(Attempt& attempt, v1::LiveOutcome outcome);
  void report(Attempt& attempt);

  Rooms& rooms_;
  const content::GameLibrary& library_;
  const HostSettings& settings_;
  GamePreparer prepare_;
  std::shared_ptr<client::Channel> raids_;
  std::list<std::shared_ptr<Attempt>> attempts_;
};

}  // namespace packraid::services
