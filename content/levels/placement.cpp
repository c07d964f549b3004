#include "content/levels/placement.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "content/levels/survey.hpp"
#include "sim/core/fail.hpp"
#include "sim/world/shapes.hpp"
#include "sim/world/terrain.hpp"

namespace packraid::content {
namespace {

using world::Agent;
using world::FloorPolygon;
using world::Marker;
using world::NavPoint;
using world::Terrain;

constexpr std::size_t player_count = 4;
constexpr std::size_t pack_count = 4;
constexpr std::size_t waypoint_count = 8;
constexpr float player_spacing_m = 1.5F;
constexpr float nearest_pack_m = 15;
constexpr float farthest_pack_m = 40;
constexpr float play_radius_m = 50;
constexpr float wanted_spots = 1500;

/// A candidate for a marker.
struct Spot {
  NavPoint point;
  bool roomy = false;
  float walk_m = 0;  ///< From the first player spawn.
};

/// Roofs are often the largest floor of a building, but not where its author meant play to be.
bool is_roof(const Terrain& terrain, Agent agent, const FloorPolygon& polygon) {
  const Vec3 eye = polygon.centre + Vec3(0, 1.5F, 0);
  for (const Vec3 direction : {Vec3(0, 1, 0), Vec3(1, 0, 0), Vec3(-1, 0, 0), Vec3(0, 0, 1), Vec3(0, 0, -1)}) {
    if (terrain.ray_distance(eye, direction, 40)) return false;
  }
  return terrain.project(agent, polygon.centre - Vec3(0, 31, 0), {1, 30}).has_value();
}

/// A point near the middle of the largest floor of the played part.
NavPoint heart_of(const Terrain& terrain, Agent agent, const std::vector<FloorPolygon>& floor) {
  const world::Bounds played = played_part(terrain.level());
  std::vector<double> scores(terrain.level().island_areas_m2(agent).size());
  for (const FloorPolygon& polygon : floor) {
    if (world::contains(played, polygon.centre))
      scores[polygon.island] += polygon.area_m2 * (is_roof(terrain, agent, polygon) ? 0.1 : 1);
  }
  const auto island = std::ranges::max_element(scores) - scores.begin();
  const auto remoteness = [&](const FloorPolygon& polygon) {
    return polygon.island == island ? flat_distance(polygon.centre, world::centre_of(played)) : INFINITY;
  };
  const Terrain bare(terrain.level().with_markers({}));
  return bare.project(agent, std::ranges::min(floor, {}, remoteness).centre, {2, 50}).value_or(NavPoint{});
}

/// Points spread evenly over the floor that is joined to `heart` and near it.
std::vector<NavPoint> scatter(const Terrain& terrain, Agent agent, const std::vector<FloorPolygon>& floor,
                              const NavPoint& heart) {
  const int island = terrain.island(agent, heart);
  std::vector<const FloorPolygon*> near;
  float area_m2 = 0;
  for (const FloorPolygon& polygon : floor) {
    const float reach = play_radius_m + std::sqrt(polygon.area_m2);
    if (polygon.island != island || flat_distance(polygon.centre, heart.position) > reach) continue;
    near.push_back(&polygon);
    area_m2 += polygon.area_m2;
  }
  const float spacing = std::max(0.25F, std::sqrt(area_m2 / wanted_spots));
  std::vector<NavPoint> points;
  const auto add = [&](Vec3 at) {
    const auto point = terrain.project_reachable(agent, heart, at, {0.01F, 2});
    if (point && flat_distance(at, heart.position) <= play_radius_m) points.push_back(*point);
  };
  for (const FloorPolygon* polygon : near) {
    world::Bounds box{polygon->centre, polygon->centre};
    for (const Vec3 corner : polygon->corners) box = world::merged(box, {corner, corner});
    const glm::ivec3 first = glm::ceil(box.min / spacing);
    const glm::ivec3 last = glm::floor(box.max / spacing);
    for (int z = first.z; z <= last.z; ++z) {
      for (int x = first.x; x <= last.x; ++x) add({x * spacing, polygon->centre.y, z * spacing});
    }
  }
  if (points.empty()) points.push_back(heart);
  return points;
}

/// The largest set of the points among which as many agent sizes as possible can walk.
std::vector<NavPoint> common_ground(const Terrain& terrain, const std::vector<NavPoint>& points) {
  std::map<std::vector<int>, std::vector<NavPoint>> by_islands;
  for (const NavPoint& point : points) {
    std::vector<int> islands;
    for (Agent agent = 0; agent < terrain.level().agents().size(); ++agent) {
      const auto there = terrain.project(agent, point.position, {0.01F, 0.5F});
      islands.push_back(there ? terrain.island(agent, *there) : -1);
    }
    by_islands[islands].push_back(point);
  }
  const auto merit = [](const auto& entry) {
    return std::pair(-std::ranges::count(entry.first, -1), entry.second.size());
  };
  return std::ranges::max_element(by_islands, {}, merit)->second;
}

std::vector<Spot> spots_around(const Terrain& terrain, Agent agent, const std::vector<FloorPolygon>& floor,
                               const NavPoint& heart) {
  std::vector<Spot> spots;
  for (const NavPoint& point : common_ground(terrain, scatter(terrain, agent, floor, heart))) {
    const auto is_free = [&](Vec2 step) {
      return flat_distance(terrain.move(agent, point, step).position, point.position) > 1.45F;
    };
    spots.push_back(
        {point, is_free({1.5F, 0}) && is_free({-1.5F, 0}) && is_free({0, 1.5F}) && is_free({0, -1.5F})});
  }
  return spots;
}

/// Fills in how far each spot is on foot, drops those that cannot be walked to, and puts the nearest first.
void measure_walks(const Terrain& terrain, Agent agent, const NavPoint& start, std::vector<Spot>& spots) {
  world::Path path;
  for (Spot& spot : spots) {
    const bool found =
        terrain.find_path(agent, start, spot.point, path, {.most_nodes = 2048}) == world::PathOutcome::found;
    spot.walk_m = found ? path.length_m : INFINITY;
  }
  std::erase_if(spots, [](const Spot& spot) { return spot.walk_m == INFINITY; });
  std::ranges::stable_sort(spots, {}, &Spot::walk_m);
  if (spots.empty()) spots.push_back({start});
}

/// In the middle; or at one end, if the level is too small to keep packs at a distance from the middle.
NavPoint party_start(const std::vector<Spot>& spots, Vec3 middle) {
  const auto from_middle = [&](const Spot& spot) { return glm::distance(spot.point.position, middle); };
  const bool small = from_middle(std::ranges::max(spots, {}, from_middle)) < 1.3F * nearest_pack_m;
  return std::ranges::min(spots, {},
                          [&](const Spot& spot) {
                            return (small ? -from_middle(spot) : from_middle(spot)) + (spot.roomy ? 0.0F
                                                                                       : small    ? 3.0F
                                                                                                  : 20.0F);
                          })
      .point;
}

float gap_to(const std::vector<Marker>& markers, Vec3 point) {
  float gap = INFINITY;
  for (const Marker& marker : markers) gap = std::min(gap, glm::distance(marker.position, point));
  return gap;
}

std::vector<Marker> place_players(const std::vector<Spot>& nearest_first) {
  std::vector<Marker> players;
  for (const float spacing : {player_spacing_m, player_spacing_m / 2}) {
    players.clear();
    for (const Spot& spot : nearest_first) {
      if (players.size() < player_count && gap_to(players, spot.point.position) >= spacing)
        players.push_back({spot.point.position});
    }
    // In a small room the party huddles, to leave the far side to the pack.
    if (players.size() == player_count && nearest_first.back().walk_m > 4 * player_spacing_m) break;
  }
  return players;
}

/// Up to `count` of the spots, each as far as can be from those before it and from `others`.
std::vector<Marker> spread_out(const std::vector<Spot>& spots, std::size_t count,
                               std::vector<Marker> others) {
  std::vector<Marker> chosen;
  const auto merit = [&](const Spot& spot) {
    return gap_to(others, spot.point.position) * (spot.roomy ? 1 : 0.6F);
  };
  while (chosen.size() < count) {
    const Vec3 best = std::ranges::max(spots, {}, merit).point.position;
    if (gap_to(chosen, best) < 1) break;
    chosen.push_back({best});
    others.push_back({best});
  }
  return chosen;
}

std::vector<Marker> place_packs(const std::vector<Spot>& nearest_first, const std::vector<Marker>& players) {
  const float longest_walk = std::min(nearest_first.back().walk_m, farthest_pack_m - 8);
  std::vector<Spot> apart;
  std::vector<Spot> round_a_corner;
  for (const Spot& spot : nearest_first) {
    if (spot.walk_m > longest_walk) break;
    if (gap_to(players, spot.point.position) >= nearest_pack_m) apart.push_back(spot);
    if (spot.walk_m >= 0.75F * longest_walk) round_a_corner.push_back(spot);
  }
  if (round_a_corner.empty()) round_a_corner.push_back(nearest_first.back());
  return spread_out(apart.empty() ? round_a_corner : apart, pack_count, players);
}

}  // namespace

Agent narrowest_agent(const world::Level& level) {
  return std::ranges::min_element(level.agents(), {}, &world::AgentSize::radius_m) - level.agents().begin();
}

world::Bounds played_part(const world::Level& level) {
  const world::Bounds all = level.bounds();
  if (world::width_of(all) < 150) return all;
  world::Bounds part = built_up_part(level.triangles());
  const float margin = std::max(5.0F, 30 - world::width_of(part) / 2);
  part = world::grown(part, {margin, 1, margin});
  return world::overlap(part, all) && world::width_of(part) < world::width_of(all) / 2
             ? world::shared(part, world::grown(all, {0, 1, 0}))
             : all;
}

Result<Placement> place_markers(const std::shared_ptr<const world::Level>& level, std::optional<Vec3> start) {
  world::Markers markers = level->markers();
  if (start && markers.player_spawns.empty()) {
    const auto floor = Terrain(level).project(narrowest_agent(*level), *start);
    if (!floor) return fail("BAD_LEVEL", "there is no floor within 2 m of the start");
    markers.player_spawns.push_back({floor->position});
  }
  return Placement{place_missing_markers(level->with_markers(std::move(markers)))};
}

world::Markers place_missing_markers(const std::shared_ptr<const world::Level>& level) {
  world::Markers markers = level->markers();
  auto& [players, packs, waypoints, containers, hold_posts, cores, places, cover, doors] = markers;
  if (!players.empty() && !packs.empty() && !waypoints.empty() && !cores.empty()) return markers;

  const Terrain terrain(level);
  const Agent agent = narrowest_agent(*level);
  const std::vector<FloorPolygon> floor = level->floor(agent);
  const std::vector<Marker>& given = players.empty() ? packs : players;
  const auto anchor = given.empty() ? std::nullopt : terrain.project(agent, given.front().position);
  const NavPoint heart = anchor ? *anchor : heart_of(terrain, agent, floor);
  std::vector<Spot> spots = spots_around(terrain, agent, floor, heart);

  NavPoint start = heart;
  if (players.empty()) {
    const auto by_distance = [&](const Spot& spot) {
      return std::abs(gap_to(packs, spot.point.position) - 2 * nearest_pack_m);
    };
    start =
        packs.empty() ? party_start(spots, heart.position) : std::ranges::min(spots, {}, by_distance).point;
  }
  measure_walks(terrain, agent, start, spots);
  if (players.empty()) players = place_players(spots);
  if (packs.empty()) packs = place_packs(spots, players);
  std::erase_if(spots, [&, nearest = spots.front().walk_m](const Spot& spot) {
    return spot.walk_m > nearest + 1.5F * play_radius_m;
  });
  if (waypoints.empty()) waypoints = spread_out(spots, waypoint_count, players);
  if (cores.empty()) cores = spread_out(spots, 1, players);
  return markers;
}

}  // namespace packraid::content
