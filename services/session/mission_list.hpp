#pragma once

#include "content/sessions/game_library.hpp"
#include "packraid/v1/session.pb.h"

namespace packraid::services {

/// The reply to ListMissions. It blocks while levels bake, unless the library has baked them all.
Result<v1::ListMissionsReply> list_missions(content::GameLibrary& library);

}  // namespace packraid::services
