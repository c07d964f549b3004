#pragma once

#include <gtest/gtest.h>

#include "sim/world/terrain.hpp"
#include "tests/sim/world/terrain/walking.hpp"

namespace packraid::testing {

/// Follows a path as a member would: it walks, opens the doors in its way, and is put down at the far end of
/// each link that it has got to. Returns where that ends.
inline world::NavPoint travel(world::Terrain terrain, world::NavPoint at, const world::Path& path) {
  auto crossing = path.crossings.begin();
  for (std::size_t i = 0; i < path.corners.size(); ++i) {
    while (const auto door = terrain.door_in_the_way(0, at.position, path.corners[i])) {
      if (!terrain.level().agents()[0].opens_doors) break;
      terrain.set_door_open(*door, true);
    }
    at = follow(terrain, at, {.corners = {path.corners[i]}});
    if (crossing == path.crossings.end() || crossing->corner != i) continue;
    if (glm::distance(at.position, path.corners[i]) > 0.2F) return at;
    at = (crossing++)->landing;
  }
  return at;
}

/// A path of agent 0 between two points. If there is one, it is also travelled.
struct Trip {
  Trip(const world::Terrain& terrain, Vec3 from, Vec3 to, const world::PathOptions& options = {}) {
    const world::NavPoint start = stand(terrain, from);
    const world::NavPoint goal = stand(terrain, to);
    outcome = terrain.find_path(0, start, goal, path, options);
    for (const world::Crossing& crossing : path.crossings) kinds.push_back(crossing.kind);
    if (found()) {
      EXPECT_LT(glm::distance(travel(terrain, start, path).position, goal.position), 0.2F);
    }
  }

  bool found() const { return outcome == world::PathOutcome::found; }

  world::PathOutcome outcome;
  world::Path path;
  std::vector<world::LinkKind> kinds;
};

}  // namespace packraid::testing
