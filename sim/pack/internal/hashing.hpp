#pragma once

#include "sim/pack/internal/state.hpp"

namespace packraid::pack {

/// Recordings and the pinned hashes of scenarios hold what this gives, so its order must not change.
void add_part(StateHash& hash, const EnemiesState& state, HashPart part);

/// Of everything that can change.
std::uint64_t hash_of(const EnemiesState& state);

}  // namespace packraid::pack
