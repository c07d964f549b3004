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
};

/// Links stops by `previous` into the shortest chain from the first to `goal`, if there is one shorter than
/// `limit_m`. `can_walk(from, to)` says whether a straight walk joins two of them.
template <class CanWalk>
bool chain_stops(std::vector<Stop>& stops, int goal, float limit_m, CanWalk can_walk) {
  for (Stop& stop : stops) stop = {stop.point, INFINITY};
  stops.front().cost = 0;
  const auto to_goal = [&](const Stop& stop) {
    return glm::distance(stop.point.position, stops[goal].point.position);
  };
  const auto estimate = [&](const Stop& stop) { return stop.settled ? INFINITY : stop.cost + to_goal(stop); };
  while (true) {
    const int at = static_cast<int>(std::ranges::min_element(stops, {}, estimate) - stops.begin());
    Stop& here = stops[at];
    if (estimate(here) >= limit_m) return false;
    if (at == goal) return true;
    here.settled = true;
    for (int to = 0; to < std::ssize(stops); ++to) {
      Stop& next = stops[to];
      const float cost = here.cost + glm::distance(here.point.position, next.point.position);
      if (next.settled || cost >= next.cost || cost + to_goal(next) >= limit_m || !can_walk(at, to)) continue;
      next.cost = cost;
      next.previous = at;
    }
  }
}

}  // namespace packraid::world
