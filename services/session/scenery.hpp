#pragma once

#include "packraid/v1/console.pb.h"

namespace packraid::world {
class Level;
}
namespace packraid::session {
class Session;
}

namespace packraid::services {

/// With its storeys and links. Slow for a large level: keep it off the session loop.
v1::Scenery scenery_of(const world::Level& level);

/// With neither, and with its roofs on.
v1::Scenery city_scenery_of(const world::Level& level);

/// All but the scenery.
v1::StageLayout layout_of(const session::Session& session, std::size_t stage);

}  // namespace packraid::services
