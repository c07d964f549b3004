#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "services/session/host_reports.hpp"
#include "services/session/session_starter.hpp"

namespace packraid::services {

/// Starts the sessions that replicas place here. Two replicas may send the same claim at once, and the first
/// to be refused goes on to another host. So a claim is tried once, and its refusal stands even if there is
/// room a moment later. For the session loop alone.
class PlacedSessions {
 public:
  using Respond = Responder<v1::PlaceSessionReply>;

  PlacedSessions(const Rooms& rooms, SessionStarter& starter, LiveEncounters& encounters,
                 HostReports& reports)
      : rooms_(rooms), starter_(starter), encounters_(encounters), reports_(reports) {}

  void place(const Caller& caller, const v1::PlaceSessionRequest& request, const Respond& respond,
             Micros now);

 private:
  struct Refusal {
    std::string request_hash;  ///< Another request under the same id may deserve another answer.
    Error why;
  };

  /// Whether the request has a session here. If so, it is answered.
  bool answer_repeat(const Caller& caller, const v1::PlaceSessionRequest& request, const Respond& respond);
  void start(const Caller& caller, const v1::PlaceSessionRequest& request, const Respond& respond);
  void answer(const Result<v1::CreateSessionReply>& outcome, bool repeated, const Respond& respond);
  void forget_old_claims(Micros now);

  const Rooms& rooms_;
  SessionStarter& starter_;
  LiveEncounters& encounters_;
  HostReports& reports_;
  /// By request key: the calls that wait for one that is being started.
  std::map<std::string, std::vector<std::function<void()>>> starting_;
  std::map<std::string, std::optional<Refusal>> refusals_;  ///< Of every claim that was tried, by its id.
  std::deque<std::pair<Micros, std::string>> claims_by_age_;
};

}  // namespace packraid::services
