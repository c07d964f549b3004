#pragma once

#include <cstddef>

#include "sim/pack/horde.hpp"

namespace packraid::pack {

Enemy view_of(const Horde& horde, std::size_t index, Ticks now);

Explanation explain(const Horde& horde, std::size_t index, std::span<const Quarry> players, Ticks now);

}  // namespace packraid::pack
