#pragma once

#include "sim/pack/internal/state.hpp"

namespace packraid::pack {

/// Applies the order to the living member at `index`, which then plans anew.
Status obey(EnemiesState& state, std::size_t index, const Order& order);

}  // namespace packraid::pack
