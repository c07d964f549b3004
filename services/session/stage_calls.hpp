#pragma once

#include <memory>

#include "services/common/router.hpp"
#include "services/session/inbox.hpp"
#include "services/session/rooms.hpp"

namespace packraid::services {

/// Adds GetStageInfo and GetCollisionMesh. The session loop only finds the ticket's game: the answer is made
/// by `HostSettings::in_background`, and touches no session. All three must outlive the router's calls.
void add_stage_routes(Router& router, const HostSettings& settings, Inbox& inbox, const Rooms& rooms);

}  // namespace packraid::services
