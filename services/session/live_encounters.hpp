#pragma once

#include <list>
#include <map>
#include <memory>

#include "packraid/v1/raid.pb.h"
#include "services/session/host_content.hpp"
#include "services/session/raid_connection.hpp"
#include "services/session/rooms.hpp"

namespace packraid::services {

/// Raid encounters that are being played here. For each it takes a lease from the ledger, opens a room,
/// renews the lease, and reports the outcome until the ledger has answered. For the session loop alone.
///
/// Players and the ledger never differ: a game is played only while its lease is safe, and its outcome is
/// shown only once the ledger has it.
class LiveEncounters {
 public:
  LiveEncounters(Rooms& rooms, const HostContent& content, RaidConnection& raids);
  ~LiveEncounters();

  /// A host that is `draining` only answers requests that were made before.
  void play(const v1::PlayEncounterRequest& request, const std::string& player,
            const std::string& placed_code, bool draining, Responder<v1::CreateSessionReply> respond);
  /// Ends the fight in this room through no fault of its players, so that the backup window resumes. Returns
  /// false, and does nothing, unless the room has an encounter that is not decided yet.
  bool interrupt(const Room& room, const std::string& farewell);
  /// From now on, another host that is sent the same request is not given the same lease.
  void take_leases_as(const std::string& host_id) { lease_salt_ = host_id; }
  void tick();
  /// Whether no lease is being taken, held or reported on.
  bool idle() const { return attempts_.empty(); }
  int about_to_open() const;

 private:
  struct Attempt;
  Status check_new(const v1::PlayEncounterRequest& request, const std::string& limited_player) const;
  std::string lease_request_id(const std::string& request_id) const;
  void await_lease(Attempt& attempt);
  void keep_lease(const std::shared_ptr<Attempt>& attempt);
  void prepare_room(const std::shared_ptr<Attempt>& attempt);
  void check_outcome(Attempt& attempt);
  void set_outcome(Attempt& attempt, v1::LiveOutcome outcome);
  void report(Attempt& attempt);

  Rooms& rooms_;
  const HostContent& content_;
  RaidConnection& raids_;
  std::string lease_salt_;  ///< Empty on a host that is in no fleet.
  /// By request id, how often another host had the lease. The ledger remembers a refusal, so each try after
  /// one needs another id.
  std::map<std::string, int> times_taken_;
  std::list<std::shared_ptr<Attempt>> attempts_;
};

}  // namespace packraid::services
