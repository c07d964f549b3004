#pragma once

#include "sim/pack/internal/state.hpp"

// Containers and corpses, which squads and players loot.
namespace packraid::pack {

std::vector<squad::Stash> containers_of(const world::Level& level, EntityIds& ids);

void leave_corpse(EnemiesState& state, Vec3 position, int items);

/// Empties a container, or clears away a corpse. Returns how many items it held, if there is such a stash.
std::optional<int> empty_stash(EnemiesState& state, EntityId stash);

}  // namespace packraid::pack
