#include "content/levels/placement.hpp"

#include <algorithm>
#include <cmath>

#include "content/levels/reach.hpp"
#include "content/levels/spots.hpp"
#include "content/levels/start_choice.hpp"
#include "content/levels/storeys.hpp"
#include "content/levels/survey.hpp"
#include "sim/core/fail.hpp"
#include "sim/world/shapes.hpp"

namespace packraid::content {
namespace {

using world::Agent;
using world::FloorPolygon;
using world::Marker;
using world::NavPoint;
using world::Terrain;
using Spots = std::vector<Spot>;

constexpr std::size_t player_count = 4;
constexpr std::size_t pack_count = 4;
constexpr std::size_t waypoint_count = 8;
constexpr float player_spacing_m = 1.5F;
constexpr float nearest_pack_m = 15;
constexpr float farthest_pack_m = 40;
/// Members gather round their spawn, and players round the first of theirs.
constexpr float longest_pack_walk_m = farthest_pack_m - 8;
/// A smaller island that some agent cannot get to is the top of a crate or a wall.
constexpr float min_marked_island_m2 = 12;

template <class Test>
Spots those(Spots spots, Test test) {
  std::erase_if(spots, [&](const Spot& spot) { return !test(spot); });
  return spots;
}

/// Those that pass, or all if none does.
template <class Test>
Spots preferring(const Spots& spots, Test test) {
  Spots passed = those(spots, test);
  return passed.empty() ? spots : passed;
}

bool is_common(const Spot& spot) { return spot.common; }

/// In the middle; or at one end, if the level is too small to keep packs at a distance from the middle.
NavPoint party_start(const Spots& spots, Vec3 middle) {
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

std::vector<Marker> place_players(const Spots& nearest_first) {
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

/// Adds spots until there are `count`, each as far as can be from those before it and from the players.
void spread_out(const Spots& spots, std::size_t count, const std::vector<Marker>& players,
                std::vector<Marker>& chosen) {
  const auto merit = [&](const Spot& spot) {
    const float gap = std::min(gap_to(players, spot.point.position), gap_to(chosen, spot.point.position));
    return gap * (spot.roomy ? 1 : 0.6F) * (spot.common ? 1 : 0.7F);
  };
  while (chosen.size() < count && !spots.empty()) {
    const Vec3 best = std::ranges::max(spots, {}, merit).point.position;
    if (gap_to(chosen, best) < 1) break;
    chosen.push_back({best});
  }
}

/// Adds one of the spots on each storey that has no marker yet: within `walk_m`, or else among its nearest.
void cover_storeys(const Spots& nearest_first, std::span<const Storey> storeys, float walk_m,
                   const std::vector<Marker>& players, std::vector<Marker>& chosen) {
  for (std::size_t index = 0; index < storeys.size(); ++index) {
    const auto is_here = [&](Vec3 point) { return storey_at(storeys, point.y) == index; };
    if (std::ranges::any_of(chosen, is_here, &Marker::position)) continue;
    const Spots here = preferring(
        those(nearest_first, [&](const Spot& spot) { return is_here(spot.point.position); }),
        [&](const Spot& spot) { return std::abs(spot.point.position.y - storeys[index].floor_m) < 0.5F; });
    const auto is_near = [&](const Spot& spot) {
      return spot.walk_m <= std::max(walk_m, here.front().walk_m + 10);
    };
    spread_out(those(here, is_near), chosen.size() + 1, players, chosen);
  }
}

std::vector<Marker> place_packs(const Spots& nearest_first, std::span<const Storey> storeys,
                                const std::vector<Marker>& players) {
  const float longest_walk = std::min(nearest_first.back().walk_m, longest_pack_walk_m);
  Spots apart;
  Spots round_a_corner;
  for (const Spot& spot : nearest_first) {
    if (spot.walk_m > longest_walk) break;
    if (gap_to(players, spot.point.position) >= nearest_pack_m) apart.push_back(spot);
    if (spot.walk_m >= 0.75F * longest_walk) round_a_corner.push_back(spot);
  }
  if (round_a_corner.empty()) round_a_corner.push_back(nearest_first.back());
  const Spots& near = apart.empty() ? round_a_corner : apart;

  std::vector<Marker> packs;
  spread_out(near, 1, players, packs);
  const auto is_clear_of_players = [&](const Spot& spot) {
    return spot.walk_m >= nearest_pack_m + 2 * player_spacing_m &&
           gap_to(players, spot.point.position) >= nearest_pack_m / 2;
  };
  cover_storeys(those(nearest_first, is_clear_of_players), storeys, longest_walk, players, packs);
  spread_out(near, pack_count, players, packs);
  return packs;
}

/// Where every enemy has a way to the players; if there is room, a way with no door that stops it.
Spots spots_for_packs(const Terrain& terrain, const Spots& spots, const std::vector<Marker>& players) {
  const Vec3 start = players.front().position;
  Spots leading = spots_leading_to(terrain, start, spots, false);
  if (leading.empty()) return preferring(spots, is_common);
  if (std::ranges::all_of(terrain.level().markers().doors, &world::Door::open)) return leading;
  const Spots unbarred = spots_leading_to(terrain, start, leading, true);
  const auto is_apart = [&](const Spot& spot) {
    return gap_to(players, spot.point.position) >= nearest_pack_m;
  };
  return std::ranges::any_of(unbarred, is_apart) ? unbarred : leading;
}

void place_goals(const Spots& nearest_first, std::span<const Storey> storeys, world::Markers& markers) {
  const std::vector<Marker>& players = markers.player_spawns;
  const float longest_walk = nearest_first.front().walk_m + 1.5F * play_radius_m;
  const Spots near = those(nearest_first, [&](const Spot& spot) { return spot.walk_m <= longest_walk; });
  if (markers.waypoints.empty()) {
    spread_out(near, 1, players, markers.waypoints);
    cover_storeys(nearest_first, storeys, longest_walk, players, markers.waypoints);
    spread_out(near, waypoint_count, players, markers.waypoints);
  }
  if (!markers.cores.empty()) return;
  const auto is_on_another_storey = [&](const Spot& spot) {
    return storey_at(storeys, spot.point.position.y) != storey_at(storeys, players.front().position.y) &&
           spot.walk_m >= near.back().walk_m / 2;
  };
  spread_out(preferring(near, is_on_another_storey), 1, players, markers.cores);
}

Terrain with_all_doors(const std::shared_ptr<const world::Level>& level, bool open) {
  Terrain terrain(level);
  for (std::size_t door = 0; door < level->markers().doors.size(); ++door) terrain.set_door_open(door, open);
  return terrain;
}

/// The floor that markers go on.
struct PlayArea {
  IslandSet region;
  NavPoint heart;
  /// If not, markers are only kept far apart. Clients and recordings know such a level by its hash, so that
  /// stays as it is for agents that only walk, on the largest floor.
  bool by_storey = false;
};

PlayArea area_around(const Islands& islands, const NavPoint& anchor) {
  const int own = islands.terrain().island(islands.agent(), anchor);
  const int main = islands.main_island_from(own);
  const auto heart =
      main == own ? anchor : islands.terrain().project(islands.agent(), islands.point_on(main));
  return {islands.region_of(main), heart.value_or(anchor)};
}

PlayArea chosen_area(const Islands& islands, std::vector<std::string>& warnings) {
  const world::Bounds played = played_part(islands.terrain().level());
  const StartChoice choice = choose_start(islands, played);
  if (choice.doubt) warnings.push_back(*choice.doubt);
  const auto remoteness = [&](const FloorPolygon& polygon) {
    return choice.region[polygon.island] ? flat_distance(polygon.centre, world::centre_of(played)) : INFINITY;
  };
  const Vec3 middle = std::ranges::min_element(islands.floor(), {}, remoteness)->centre;
  return {choice.region, islands.terrain().project(islands.agent(), middle, {2, 50}).value_or(NavPoint{}),
          !choice.is_largest};
}

/// Where the first player stands, if nothing says.
NavPoint start_among(const Spots& common, Vec3 heart, const std::vector<Marker>& packs) {
  const auto by_distance = [&](const Spot& spot) {
    return std::abs(gap_to(packs, spot.point.position) - 2 * nearest_pack_m);
  };
  return packs.empty() ? party_start(common, heart) : std::ranges::min(common, {}, by_distance).point;
}

void place_missing(const std::shared_ptr<const world::Level>& level, std::optional<NavPoint> wanted_start,
                   Placement& placement) {
  std::vector<Marker>& players = placement.markers.player_spawns;
  std::vector<Marker>& packs = placement.markers.pack_spawns;
  const Terrain shut = with_all_doors(level, false);
  const Agent agent = leading_agent(*level);
  const Islands islands(*level, agent);
  const std::vector<Marker>& given = players.empty() ? packs : players;
  std::optional<NavPoint> anchor = wanted_start;
  if (!anchor && !given.empty()) anchor = shut.project(agent, given.front().position);
  const PlayArea area = anchor ? area_around(islands, *anchor) : chosen_area(islands, placement.warnings);
  const bool linked = takes_links(*level);
  const bool by_storey = area.by_storey || linked || wanted_start;

  Spots spots =
      those(spots_around(shut, islands, area.region, area.heart, wanted_start), [&](const Spot& spot) {
        return spot.common || (linked && level->island_areas_m2(agent)[shut.island(agent, spot.point)] >=
                                             min_marked_island_m2);
      });
  const NavPoint start = players.empty() && !wanted_start
                             ? start_among(those(spots, is_common), area.heart.position, packs)
                             : anchor.value_or(area.heart);
  measure_walks(with_all_doors(level, true), agent, start, by_storey ? 8192 : 2048, spots);
  const std::vector<Storey> storeys =
      by_storey ? find_storeys(*level, islands.floor_of(area.region)) : std::vector<Storey>(1);
  if (players.empty()) players = place_players(preferring(spots, is_common));
  if (packs.empty())
    packs = place_packs(linked ? spots_for_packs(Terrain(level), spots, players) : spots, storeys, players);
  place_goals(spots, storeys, placement.markers);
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
  Placement placement{level->markers()};
  const world::Markers& markers = placement.markers;
  std::optional<NavPoint> wanted_start;
  if (start && markers.player_spawns.empty()) {
    const Terrain terrain(level);
    wanted_start = terrain.project(leading_agent(*level), *start);
    if (!wanted_start) wanted_start = terrain.project(leading_agent(*level), *start, {2, 10});
    if (!wanted_start) {
      return fail("BAD_LEVEL", "there is no floor for a player near the start, ({:.1f}, {:.1f}, {:.1f})",
                  start->x, start->y, start->z);
    }
  } else if (start) {
    placement.warnings.emplace_back("`start` is not used, since the level has player spawns");
  }
  if (markers.player_spawns.empty() || markers.pack_spawns.empty() || markers.waypoints.empty() ||
      markers.cores.empty()) {
    place_missing(level, wanted_start, placement);
  }
  if (const auto warning = warning_of(find_traps(*level->with_markers(markers))))
    placement.warnings.push_back(*warning);
  return placement;
}

}  // namespace packraid::content
