#pragma once

#include "sim/pack/internal/state.hpp"

// How members come and go.
namespace packraid::pack {

/// Sets aside what this many members need, so that a steady tick allocates nothing.
void reserve_for(EnemiesState& state, std::size_t members);

Result<SpawnedPack> spawn_pack(EnemiesState& state, const PackSpawn& request);

/// Whether any member of the pack lives, or waits to respawn.
bool has_remaining(const EnemiesState& state, const Pack& pack);

/// Makes squads of a pack that is to patrol.
void form_squads(EnemiesState& state, std::uint16_t number);

/// Gives the member a new life at its spawn slot.
void begin_life(EnemiesState& state, std::size_t index);

/// The member stands for as long as its spawn slot says.
void start_script(EnemiesState& state, std::size_t index);

/// The member is gone, with no corpse and no respawn.
void end_life(EnemiesState& state, std::size_t index);

/// The member is gone until its respawn, if it has one, and leaves a corpse if it carried anything.
void kill(EnemiesState& state, std::size_t index);

}  // namespace packraid::pack
