#pragma once

#include "sim/pack/internal/state.hpp"

namespace packraid::pack {

/// See `Enemies::check_invariants`. It makes one pass over the state, and asks nothing of the level.
Status check_invariants_of(const EnemiesState& state);

}  // namespace packraid::pack
