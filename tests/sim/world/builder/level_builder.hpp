#pragma once

#include <memory>
#include <vector>

#include "sim/world/level.hpp"

namespace packraid::testing {

/// Makes small levels from boxes and ramps:
/// `LevelBuilder().floor({-20, -20}, {20, 20}).box({-3, 0, 0}, {3, 3, 1}).bake()`.
class LevelBuilder {
 public:
  /// A level rectangle between two (x, z) corners.
  LevelBuilder& floor(Vec2 min, Vec2 max, float y = 0);
  /// A solid: a wall, pillar, ledge or upper floor.
  LevelBuilder& box(Vec3 min, Vec3 max);
  /// A solid wedge that rises from the middle of its low edge to the middle of its high edge.
  LevelBuilder& ramp(Vec3 low, Vec3 high, float width_m);
  /// Throws if the bake fails.
  std::shared_ptr<const world::Level> bake(const std::vector<world::AgentSize>& agents = {{}}) const;

  /// Markers, areas and settings are written here directly.
  world::LevelSource source{.name = "test", .cell_size_m = 0.2F};

 private:
  void quad(Vec3 a, Vec3 b, Vec3 c, Vec3 d);
};

}  // namespace packraid::testing
