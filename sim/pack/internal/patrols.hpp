#pragma once

#include "sim/pack/internal/state.hpp"

// The go-between of packs and squads, which know nothing of each other.
namespace packraid::pack {

/// Tells each squad how its members fare, and passes its wishes to the cascade.
void direct_squads(EnemiesState& state);

/// Where a pack lost sight of a player in this step, squads may hunt from the next.
void add_hunts(EnemiesState& state);

/// The player is no longer a target.
void call_off_hunt(EnemiesState& state, Seat seat);

bool hunts(const squad::Squad& squad, Seat seat);

squad::Report report_squads(const EnemiesState& state);

}  // namespace packraid::pack
