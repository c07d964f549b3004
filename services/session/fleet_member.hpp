#pragma once

#include "services/session/inbox.hpp"
#include "services/session/placed_sessions.hpp"
#include "wire/system_random.hpp"

namespace packraid::services {

/// A host's part in a fleet: its reports, and the calls of FleetHostService but Relay. `tick` is for the
/// session loop.
class FleetMember {
 public:
  FleetMember(const HostSettings& settings, Inbox& inbox, const Rooms& rooms, SessionStarter& starter,
              LiveEncounters& encounters, std::function<v1::HostStatus()> status);

  /// They believe whoever calls them: the caller of `router` must check that it is a replica.
  void add_routes(Router& router);
  void tick(Micros now);
  bool reaches_directory() const { return reports_.reach_directory(); }
  /// Whether it is known to be in a fleet, and not only beside a raid server. From any thread.
  bool has_met_a_replica() const { return reports_.has_met_a_replica(); }

 private:
  v1::HostState state() const;
  void place(const v1::PlaceSessionRequest& request, const PlacedSessions::Respond& respond);
  Result<v1::DescribeSessionsReply> describe(const v1::DescribeSessionsRequest& request) const;

  Inbox& inbox_;
  const Rooms& rooms_;
  const SessionStarter& starter_;
  LiveEncounters& encounters_;
  const std::function<v1::HostStatus()> status_;
  const std::string host_id_ = wire::system_random_hex(8);
  const Micros started_at_;
  HostReports reports_;
  PlacedSessions placed_;
  Micros now_{};
};

}  // namespace packraid::services
