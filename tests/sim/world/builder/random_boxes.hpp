#pragma once

#include <cstdint>
#include <vector>

#include "tests/sim/world/builder/level_builder.hpp"

namespace packraid::testing {

/// A yard of 24 by 24 m with ledges, balconies, railings and walls, which may run into each other.
struct RandomBoxes {
  static constexpr float half_width_m = 12;

  explicit RandomBoxes(std::uint64_t seed);

  std::vector<world::Bounds> boxes;
  LevelBuilder builder;
};

}  // namespace packraid::testing
