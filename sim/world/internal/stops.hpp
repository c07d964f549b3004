#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "sim/world/terrain.hpp"

namespace packraid::world {

/// A corner at which a path may turn.
struct Stop {
  NavPoint point;
  float cost = 0;  ///< From the first stop.
  int previous = -1;
  bool settled = false;
  float to_goal_m = 0;  ///< As the crow flies.
};

/// Links stops by `previous` into the shortest chain from the first to `goal`, if there is one shorter than
/// `limit_m`. `can_walk(from, to)` says whether a straight walk joins two of them.
template <class CanWalk>
bool chain_stops(std::vector<Stop>& stops, int goal, float limit_m, CanWalk can_walk) {
  const Vec3 end = stops[goal].point.position;
  for (Stop& stop : stops)
    stop = {.point = stop.point, .cost = INFINITY, .to_goal_m = glm::distance(stop.point.position, end)};
  stops.front().cost = 0;
  int at = 0;
  for (float least = stops.front().to_goal_m; least < limit_m;) {
    if (at == goal) return true;
    const int from = at;
    Stop& here = stops[from];
    here.settled = true;
    least = INFINITY;
    for (int to = 0; to < std::ssize(stops); ++to) {
      Stop& next = stops[to];
      if (next.settled) continue;
      const float cost = here.cost + glm::distance(here.point.position, next.point.position);
      if (cost < next.cost && cost + next.to_goal_m < limit_m && can_walk(from, to)) {
        next.cost = cost;
        next.previous = from;
      }
      const float estimate = next.cost + next.to_goal_m;
      at = estimate < least ? to : at;
      least = std::min(least, estimate);
    }
  }
  return false;
}

}  // namespace packraid::world
