#pragma once

#include "sim/pack/internal/state.hpp"

// How members come and go.
namespace packraid::pack {

/// Sets aside what this many members need, so that a steady tick allocates nothing.
void reserve_for(EnemiesState& state, std::size_t members);

Result<SpawnedPack> spawn_pack(EnemiesState& state, const PackSpawn& request);

/// Gives the member a new life at its spawn slot.
void begin_life(EnemiesState& state, std::size_t index);

/// The member stands for as long as its spawn slot says.
void start_script(EnemiesState& state, std::size_t index);

/// The member is gone, with no corpse and no respawn.
void end_life(EnemiesState& state, std::size_t index);

/// The member is gone until its respawn, if it has one, and leaves a corpse if it carried anything.
void kill(EnemiesState& state, std::size_t index);

}  // namespace packraid::pack
