#include <algorithm>

#include "sim/world/internal/bypass.hpp"
#include "sim/world/internal/corridor.hpp"
#include "sim/world/internal/nearby_cover.hpp"
#include "sim/world/internal/outcode.hpp"
#include "sim/world/terrain.hpp"

namespace packraid::world {
namespace {

constexpr std::size_t max_reroutes = 8;

struct Workspace {
  Workspace() {
    obstacles.reserve(max_obstacles);
    closed.reserve(max_reroutes + 1);
  }

  CorridorSearch search;
  Bypass bypass;
  std::vector<Obstacle> obstacles;
  std::vector<std::uint32_t> closed;
};

/// A zone small enough that its octagon holds neither end.
Zone fitted(Zone zone, Vec3 from, Vec3 to) {
  constexpr float sides_to_corners = 0.92F;
  for (const Vec3 end : {from, to}) {
    if (Obstacle(zone).contains(end))
      zone.radius_m = std::min(zone.radius_m, sides_to_corners * flat_distance(zone.centre, end));
  }
  return zone;
}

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

}  // namespace

std::string_view name_of(PathOutcome outcome) {
  constexpr std::string_view names[] = {"found", "unreachable", "blocked", "out_of_nodes"};
  return names[static_cast<std::size_t>(outcome)];
}

PathOutcome Terrain::find_path(Agent agent, const NavPoint& from, const NavPoint& to, Path& path,
                               const PathOptions& options) const {
  path.corners.clear();
  path.length_m = 0;
  if (island(agent, from) < 0 || !same_island(agent, from, to)) return PathOutcome::unreachable;

  thread_local Workspace workspace;
  auto& [search, bypass, obstacles, closed] = workspace;
  const Surface surface(*level_, agent, options.areas);
  obstacles.clear();
  for (const PlacedCover& placed : cover_) {
    Obstacle& obstacle = obstacles.emplace_back(placed, surface.size);
    const auto is_near = [&](Vec3 end) { return may_meet(placed, surface.size.radius_m, end, end); };
    if (is_near(from.position)) obstacle.shrink_to_release(from.position);
    if (is_near(to.position) && obstacle.contains(to.position)) return PathOutcome::blocked;
  }
  if (options.avoid && options.avoid->radius_m > 0)
    obstacles.emplace_back(fitted(*options.avoid, from.position, to.position));

  for (closed.clear(); closed.size() <= max_reroutes;) {
    const PathOutcome outcome = search.run(surface, from, to, options, closed);
    if (outcome == PathOutcome::unreachable && !closed.empty()) break;
    if (outcome != PathOutcome::found) return outcome;
    if (is_clear(search.steps(), obstacles)) {
      for (std::size_t i = 0; i < search.steps().size(); ++i) {
        if (!search.steps()[i].turns) continue;
        const Vec3 wide = wide_turn(surface, search.steps(), i).position;
        const bool has_room = std::ranges::none_of(
            obstacles, [&](const Obstacle& obstacle) { return obstacle.contains(wide); });
        path.corners.push_back(has_room ? wide : search.steps()[i].position);
      }
      path.length_m = search.length_m();
      return PathOutcome::found;
    }
    if (bypass.run(surface, search.steps(), obstacles, path)) return PathOutcome::found;
    const std::optional<std::uint32_t> choke = bypass.choke_point(surface, search.steps(), obstacles);
    if (!choke) break;
    closed.push_back(*choke);
  }
  return PathOutcome::blocked;
}

}  // namespace packraid::world
