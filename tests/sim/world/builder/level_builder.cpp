#include "tests/sim/world/builder/level_builder.hpp"

#include "tests/support/results.hpp"

namespace packraid::testing {

void LevelBuilder::quad(Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
  source.triangles.push_back({a, b, c});
  source.triangles.push_back({a, c, d});
}

LevelBuilder& LevelBuilder::floor(Vec2 min, Vec2 max, float y) {
  quad({min.x, y, min.y}, {min.x, y, max.y}, {max.x, y, max.y}, {max.x, y, min.y});
  return *this;
}

LevelBuilder& LevelBuilder::box(Vec3 min, Vec3 max) {
  const Vec2 around[] = {flat(min), {min.x, max.z}, flat(max), {max.x, min.z}};
  const auto at = [&](int corner, float y) { return Vec3(around[corner % 4].x, y, around[corner % 4].y); };
  for (int i = 0; i < 4; ++i) quad(at(i, min.y), at(i + 1, min.y), at(i + 1, max.y), at(i, max.y));
  quad(at(3, min.y), at(2, min.y), at(1, min.y), at(0, min.y));
  return floor(flat(min), flat(max), max.y);
}

LevelBuilder& LevelBuilder::ramp(Vec3 low, Vec3 high, float width_m) {
  const Vec3 foot{high.x, low.y, high.z};
  const Vec3 side = glm::normalize(glm::cross(Vec3(0, 1, 0), foot - low)) * (width_m / 2);
  quad(low - side, high - side, high + side, low + side);
  quad(foot - side, foot + side, high + side, high - side);
  source.triangles.push_back({low - side, foot - side, high - side});
  source.triangles.push_back({low + side, high + side, foot + side});
  return *this;
}

std::shared_ptr<const world::Level> LevelBuilder::bake(const std::vector<world::AgentSize>& agents) const {
  return must(world::Level::bake(source, agents));
}

}  // namespace packraid::testing
