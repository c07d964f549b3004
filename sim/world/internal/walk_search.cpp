#include "sim/world/internal/walk_search.hpp"

#include <algorithm>

#include "sim/world/internal/outcode.hpp"

namespace packraid::world {
namespace {

constexpr std::size_t max_reroutes = 8;

bool is_clear(std::span<const CorridorPoint> steps, std::span<const Obstacle> obstacles) {
  Outcode last(obstacles, steps.front().position);
  for (std::size_t i = 1; i < steps.size(); ++i) {
    const Outcode next(obstacles, steps[i].position);
    const auto is_entered = [&](std::size_t index) {
      return obstacles[index].entry(steps[i - 1].position, steps[i].position).has_value();
    };
    if (last.first_met(next, obstacles.size(), is_entered)) return false;
    last = next;
  }
  return true;
}

void add_corners(const PathJob& job, std::span<const CorridorPoint> steps, Path& path) {
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (!steps[i].turns) continue;
    const Vec3 wide = wide_turn(job.surface, steps, i).position;
    const bool has_room = std::ranges::none_of(
        job.obstacles, [&](const Obstacle& obstacle) { return obstacle.contains(wide); });
    path.corners.push_back(has_room ? wide : steps[i].position);
  }
}

}  // namespace

WalkSearch::WalkSearch() { closed_.reserve(usual_steps); }

PathOutcome WalkSearch::run(const PathJob& job, const NavPoint& from, const NavPoint& to, Path& path) {
  closed_.assign(job.doorways.begin(), job.doorways.end());
  doorways_ = closed_.size();
  while (choke_points().size() <= max_reroutes) {
    const PathOutcome outcome =
        search_.run(job.surface, from, to, job.options, closed_, !choke_points().empty());
    if (outcome == PathOutcome::unreachable && !closed_.empty()) break;
    if (outcome != PathOutcome::found) return outcome;
    if (is_clear(search_.steps(), job.obstacles)) {
      add_corners(job, search_.steps(), path);
      path.length_m = search_.length_m();
      return PathOutcome::found;
    }
    if (bypass_.run(job.surface, search_.steps(), job.obstacles, path)) return PathOutcome::found;
    const std::optional<std::uint32_t> choke =
        bypass_.choke_point(job.surface, search_.steps(), job.obstacles);
    if (!choke) break;
    closed_.push_back(*choke);
  }
  return PathOutcome::blocked;
}

}  // namespace packraid::world
