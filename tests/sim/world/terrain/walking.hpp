#pragma once

#include "sim/world/terrain.hpp"

namespace packraid::testing {

/// Throws if there is no floor there.
inline world::NavPoint stand(const world::Terrain& terrain, Vec3 point, world::Agent agent = 0) {
  return terrain.project(agent, point).value();
}

/// Follows a path as a member would, and returns where that ends.
inline world::NavPoint follow(const world::Terrain& terrain, world::NavPoint at, const world::Path& path) {
  for (const Vec3 corner : path.corners) {
    const int max_steps = static_cast<int>(flat_distance(at.position, corner) / 0.2F) + 5;
    for (int step = 0; step < max_steps && flat_distance(at.position, corner) > 0.01F; ++step) {
      const Vec2 rest = flat(corner - at.position);
      at = terrain.move(0, at, rest * std::min(1.0F, 0.2F / glm::length(rest)));
    }
  }
  return at;
}

}  // namespace packraid::testing
