#pragma once

#include "sim/core/result.hpp"
#include "sim/world/level.hpp"

namespace packraid::squad {

/// Fails with BAD_CATALOG if a level has points for squads to go to and they all lie at the origin, as after
/// an export that lost them.
Status check_spread(const world::Markers& markers);

}  // namespace packraid::squad
