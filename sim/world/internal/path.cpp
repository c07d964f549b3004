#include <algorithm>

#include "sim/world/internal/geometry.hpp"
#include "sim/world/internal/link_search.hpp"
#include "sim/world/internal/nearby_cover.hpp"
#include "sim/world/internal/walk_search.hpp"
#include "sim/world/terrain.hpp"

namespace packraid::world {
namespace {

struct Workspace {
  Workspace() {
    obstacles.reserve(max_obstacles);
    doorways.reserve(usual_steps);
  }

  WalkSearch walk;
  LinkSearch link_search;
  std::vector<Obstacle> obstacles;
  std::vector<std::uint32_t> doorways;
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

/// Whether a walk is so nearly straight that links could save little, and are not worth a search.
bool is_direct(const Path& walk) {
  constexpr float tolerated_m = 4;
  constexpr float tolerated_share = 0.1F;
  const float straight_m = glm::distance(walk.corners.front(), walk.corners.back());
  return walk.length_m - straight_m < std::max(tolerated_m, tolerated_share * straight_m);
}

void list_doorways(const Geometry& geometry, const NavMesh& mesh, std::span<const PlacedCover> doors,
                   std::vector<std::uint32_t>& doorways) {
  doorways.clear();
  for (const PlacedCover& placed : doors) {
    const std::optional<std::size_t> door = geometry.door_at(placed.cover);
    if (!door) continue;
    const std::span<const std::uint32_t> polygons = mesh.polygons_under_door(*door);
    doorways.insert(doorways.end(), polygons.begin(), polygons.end());
  }
}

}  // namespace

std::string_view name_of(PathOutcome outcome) {
  constexpr std::string_view names[] = {"found", "unreachable", "blocked", "out_of_nodes"};
  return names[static_cast<std::size_t>(outcome)];
}

PathOutcome Terrain::find_path(Agent agent, const NavPoint& from, const NavPoint& to, Path& path,
                               const PathOptions& options) const {
  path.corners.clear();
  path.crossings.clear();
  path.length_m = 0;
  const LinkGraph* links = options.on_foot ? nullptr : level_->geometry().links[agent].get();
  const bool walkable = same_island(agent, from, to);
  if (island(agent, from) < 0 || !(walkable || (links != nullptr && leads_to(agent, from, to))))
    return PathOutcome::unreachable;

  thread_local Workspace workspace;
  auto& [walk, link_search, obstacles, doorways] = workspace;
  const Surface surface(*level_, agent, options.areas);
  const std::size_t opened = surface.size.opens_doors ? unlocked_doors_ : 0;
  obstacles.clear();
  for (const PlacedCover& placed : cover_) {
    Obstacle& obstacle = obstacles.emplace_back(placed, surface.size);
    const auto is_near = [&](Vec3 end) { return may_meet(placed, surface.size.radius_m, end, end); };
    if (is_near(from.position)) obstacle.shrink_to_release(from.position);
    if (obstacles.size() > opened && is_near(to.position) && obstacle.contains(to.position))
      return PathOutcome::blocked;
  }
  if (options.avoid && options.avoid->radius_m > 0)
    obstacles.emplace_back(fitted(*options.avoid, from.position, to.position));
  list_doorways(level_->geometry(), surface.mesh, boxes().subspan(opened, shut_doors_ - opened), doorways);
  // A door's polygons can reach a little past where it stops a body.
  std::erase_if(doorways,
                [&](std::uint32_t polygon) { return polygon == from.polygon || polygon == to.polygon; });

  const PathJob job{surface, options, std::span(obstacles).subspan(opened), doorways};
  const PathOutcome walked = walkable ? walk.run(job, from, to, path) : PathOutcome::unreachable;
  const bool has_walk = walked == PathOutcome::found;
  if (links == nullptr || (has_walk && is_direct(path))) return walked;

  const PathOutcome linked =
      link_search.run({job, *links, obstacles, from, to, has_walk ? path.length_m : INFINITY}, walk,
                      walkable ? walk.choke_points() : std::span<const std::uint32_t>());
  if (linked == PathOutcome::found) {
    path = link_search.path();
    return linked;
  }
  return walked == PathOutcome::unreachable ? linked : walked;
}

}  // namespace packraid::world
