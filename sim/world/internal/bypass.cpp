#include "sim/world/internal/bypass.hpp"

#include <algorithm>

#include "sim/world/shapes.hpp"

namespace packraid::world {
namespace {

constexpr int max_corner_stops = 160;
constexpr Reach corner_reach{.sideways_m = 1.5F, .vertical_m = 2};

}  // namespace

Bypass::Bypass(int remembered_stops) : remembered_stops_(remembered_stops) {
  stops_.reserve(usual_steps);
  facts_.reserve(usual_steps);
  step_of_turn_.reserve(usual_steps);
  corners_.reserve(usual_steps);
  uses_.reserve(max_obstacles);
}

bool Bypass::run(const Surface& surface, std::span<const CorridorPoint> steps,
                 std::span<const Obstacle> obstacles, Path& path) {
  uses_.assign(obstacles.size(), Use::unmet);
  add_turns(surface, steps);
  add_facts(surface, obstacles);
  for (int i = 0; i < goal_; ++i) meets_obstacle(surface, i, i + 1, obstacles);

  // Going round one obstacle may lead into another, whose corners are then worth trying too.
  add_corners_of_met(surface, obstacles);
  bool found = connect(surface, obstacles);
  while (add_corners_of_met(surface, obstacles)) found = connect(surface, obstacles);
  if (!found) {
    for (std::size_t i = 0; i < obstacles.size(); ++i) {
      if (uses_[i] == Use::has_stops) add_wall_corners(surface, obstacles[i]);
    }
    if (!connect(surface, obstacles)) return false;
  }

  for (int stop = goal_; stop >= 0; stop = stops_[stop].previous)
    path.corners.push_back(stops_[stop].point.position);
  std::ranges::reverse(path.corners);
  path.length_m = stops_[goal_].cost;
  return true;
}

void Bypass::add_turns(const Surface& surface, std::span<const CorridorPoint> steps) {
  stops_.clear();
  facts_.clear();
  step_of_turn_.clear();
  for (int i = 0; i < std::ssize(steps); ++i) {
    if (!steps[i].turns) continue;
    stops_.push_back({wide_turn(surface, steps, i)});
    step_of_turn_.push_back(i);
  }
  goal_ = static_cast<int>(stops_.size()) - 1;
}

void Bypass::add_facts(const Surface& surface, std::span<const Obstacle> obstacles) {
  for (const Stop& stop : std::span(stops_).subspan(facts_.size()))
    facts_.push_back({surface.inset(stop.point), Outcode(obstacles, stop.point.position)});
}

bool Bypass::add_corners_of_met(const Surface& surface, std::span<const Obstacle> obstacles) {
  const int island = surface.mesh.island(stops_.front().point.polygon);
  const std::size_t before = stops_.size();
  for (std::size_t i = 0; i < obstacles.size() && std::ssize(stops_) < goal_ + max_corner_stops; ++i) {
    if (uses_[i] != Use::met) continue;
    uses_[i] = Use::has_stops;
    for (int side = 0; side < obstacles[i].sides(); ++side) {
      const std::optional<NavPoint> corner = surface.nearest(obstacles[i].corner(side), corner_reach, island);
      if (corner) stops_.push_back({surface.inset(*corner)});
    }
  }
  return stops_.size() > before;
}

/// For gaps between an obstacle and a wall, through which no straight line runs from corner to corner.
void Bypass::add_wall_corners(const Surface& surface, const Obstacle& obstacle) {
  const Bounds bounds = obstacle.bounds();
  surface.wall_corners(centre_of(bounds), centre_of(bounds), glm::distance(bounds.min, bounds.max) + 6,
                       surface.mesh.island(stops_.front().point.polygon), corners_);
  for (const NavPoint& corner : corners_) {
    if (!obstacle.contains(corner.position) && std::ssize(stops_) < goal_ + 2 * max_corner_stops)
      stops_.push_back({corner});
  }
}

bool Bypass::connect(const Surface& surface, std::span<const Obstacle> obstacles) {
  add_facts(surface, obstacles);
  return chain_stops(stops_, goal_, INFINITY, [&](int from, int to) {
    if (to >= remembered_stops_) return can_walk(surface, from, to, obstacles);
    StopFacts& facts = facts_[from];
    if (!facts.tried[to]) {
      facts.tried[to] = true;
      facts.open[to] = can_walk(surface, from, to, obstacles);
    }
    return facts.open.test(to);
  });
}

bool Bypass::can_walk(const Surface& surface, int from, int to, std::span<const Obstacle> obstacles) {
  const bool on_old_path = to == from + 1 && to <= goal_;
  return !meets_obstacle(surface, from, to, obstacles) &&
         (on_old_path || surface.reaches(facts_[from].inset, facts_[to].inset));
}

bool Bypass::meets_obstacle(const Surface& surface, int from, int to, std::span<const Obstacle> obstacles) {
  const auto met = facts_[from].outcode.first_met(facts_[to].outcode, obstacles.size(), [&](std::size_t i) {
    return obstacles[i].blocks(surface, stops_[from].point, stops_[to].point.position);
  });
  if (met) uses_[*met] = std::max(uses_[*met], Use::met);
  return met.has_value();
}

std::optional<std::uint32_t> Bypass::choke_point(const Surface& surface, std::span<const CorridorPoint> steps,
                                                 std::span<const Obstacle> obstacles) const {
  int farthest = 0;
  for (int turn = 0; turn < goal_; ++turn) {
    if (stops_[turn].settled) farthest = step_of_turn_[turn];
  }
  const auto blocked = [&](int leg) {
    return std::ranges::any_of(obstacles, [&](const Obstacle& obstacle) {
      return obstacle.entry(steps[leg].position, steps[leg + 1].position).has_value();
    });
  };
  const int legs = static_cast<int>(steps.size()) - 1;
  int first = farthest;
  while (first + 1 < legs && !blocked(first)) ++first;
  int last = first;
  while (last + 1 < legs && blocked(last + 1)) ++last;

  // The smallest polygon there is the doorway itself; a larger one may be a room that other ways cross too.
  std::optional<std::uint32_t> smallest;
  for (int widen = 0; widen <= 1 && !smallest; ++widen) {
    for (int leg = std::max(first - widen, 0); leg <= std::min(last + widen, legs - 1); ++leg) {
      const std::uint32_t polygon = steps[leg].polygon;
      if (polygon == steps.front().polygon || polygon == steps.back().polygon) continue;
      if (!smallest || surface.mesh.area_m2(polygon) < surface.mesh.area_m2(*smallest)) smallest = polygon;
    }
  }
  return smallest;
}

}  // namespace packraid::world
