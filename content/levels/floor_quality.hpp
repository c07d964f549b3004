#pragma once

#include <memory>

#include "sim/world/level.hpp"

namespace packraid::content {

/// How much a level's floor looks like a place that was built to be played in.
struct FloorQuality {
  /// The largest connected floor, less the part from which one sees the backs of faces.
  float sound_m2 = 0;
  /// The same, counting little for what any solid gives whichever way it is wound and turned: its bare
  /// outside, and its empty inside.
  float merit_m2 = 0;
  /// The largest floor is bare, and lies over many walls, as a roof does.
  bool is_lid = false;
};

/// Casts a few thousand rays at most.
FloorQuality judge_floor(const std::shared_ptr<const world::Level>& level, world::Agent agent);

}  // namespace packraid::content
