#pragma once

#include "sim/pack/internal/state.hpp"

namespace packraid::pack {

/// The enemies' share of the hash that recordings of format 1 hold. What it takes in must never change.
void add_format1(StateHash& hash, const EnemiesState& state);

}  // namespace packraid::pack
