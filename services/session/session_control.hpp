#pragma once

#include "services/session/live_encounters.hpp"
#include "services/session/recent_replies.hpp"
#include "services/session/rooms.hpp"

namespace packraid::services {

/// The calls with which a backend acts on a session. For the session loop alone, by way of `Rooms::act_on`.
class SessionControl {
 public:
  SessionControl(const Rooms& rooms, LiveEncounters& encounters) : rooms_(rooms), encounters_(encounters) {}

  Result<v1::KickPlayerReply> kick(const v1::KickPlayerRequest& request, Micros now);
  Result<v1::EndSessionReply> end(const v1::EndSessionRequest& request, Micros now);

 private:
  Result<v1::KickPlayerReply> kick_now(const v1::KickPlayerRequest& request);
  Result<v1::EndSessionReply> end_now(const v1::EndSessionRequest& request);

  const Rooms& rooms_;
  LiveEncounters& encounters_;
  RecentReplies replies_;
};

}  // namespace packraid::services
