#pragma once

#include "sim/core/entity.hpp"
#include "wire/frames/snapshot.hpp"

namespace packraid::wire {

/// How much a player needs news of an entity, from 1 to 32. When a frame cannot hold all, each waits about
/// inversely as long. `viewer` is that player's own row.
float importance_of(const EntityRow& entity, const EntityRow& viewer);

}  // namespace packraid::wire
