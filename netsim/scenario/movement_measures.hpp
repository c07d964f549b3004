#pragma once

#include <vector>

#include "netsim/scenario/measures.hpp"

namespace packraid::netsim {

/// Of heights, jumps, links and stances. They are among `all_measures`.
std::vector<Measure> movement_measures();

}  // namespace packraid::netsim
