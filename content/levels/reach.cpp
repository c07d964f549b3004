#include "content/levels/reach.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "content/levels/islands.hpp"
#include "content/levels/placement.hpp"

namespace packraid::content {
namespace {

constexpr std::size_t max_traps = 64;
constexpr std::size_t max_traps_named = 3;

bool has_links(const world::AgentSize& size) {
  return size.drop_m > 0 || size.leap_m > 0 || size.climbs_ladders;
}

std::string coordinates(Vec3 point) {
  return fmt::format("({:.1f}, {:.1f}, {:.1f})", point.x, point.y, point.z);
}

std::string agent_in_words(const world::AgentSize& size) {
  std::string words = fmt::format("an agent of radius {} m and height {} m", size.radius_m, size.height_m);
  if (!has_links(size)) return words;
  return words + fmt::format(" that drops {:.3g} m, leaps {:.3g} m and {} ladders", size.drop_m, size.leap_m,
                             size.climbs_ladders ? "climbs" : "climbs no");
}

/// Judges markers by the ways that lead to and from them.
class MarkerWays {
 public:
  MarkerWays(const std::shared_ptr<const world::Level>& level, Vec3 start)
      : terrain_(level), leader_(leading_agent(*level)), linked_(takes_links(*level)), start_(start) {
    if (!linked_) return;
    const Islands islands(*level, leader_);
    const std::optional<int> own = islands.island_at(start);
    if (!own) return;
    // Players who start on a ledge of their own are met on the floor that they go on to.
    const IslandSet region = islands.region_of(islands.main_island_from(*own));
    main_ =
        islands.point_on(static_cast<int>(std::find(region.begin(), region.end(), true) - region.begin()));
  }

  /// The first agent for which the marker is cut off.
  std::optional<world::Agent> cut_off(std::vector<world::Marker> world::Markers::* list, Vec3 point) const {
    const bool is_pack = list == &world::Markers::pack_spawns;
    if (is_pack || list == &world::Markers::player_spawns) {
      for (world::Agent agent = 0; agent < agents().size(); ++agent) {
        if (is_pack && is_only_players(agent)) continue;
        const bool served = leads(agent, point, start_) || (main_ && leads(agent, point, *main_)) ||
                            (!is_pack && leads(agent, start_, point));
        if (!served) return agent;
      }
      return {};
    }
    const bool for_enemies = list == &world::Markers::waypoints || list == &world::Markers::hold_posts;
    if (leads(leader_, start_, point) || (linked_ && for_enemies && some_enemy_gets_to(point))) return {};
    return leader_;
  }

 private:
  std::span<const world::AgentSize> agents() const { return terrain_.level().agents(); }
  bool is_only_players(world::Agent agent) const { return !agents()[agent].takes_level_links; }

  bool leads(world::Agent agent, Vec3 from, Vec3 to) const {
    // The narrowest agent stands on the marker itself; a wider one may have to stand a little way off.
    const world::Agent narrowest = narrowest_agent(terrain_.level());
    const world::Reach reach{0.1F + 2 * (agents()[agent].radius_m - agents()[narrowest].radius_m) +
                                 (agent == narrowest ? 0 : terrain_.level().cell_size_m()),
                             1};
    const auto first = terrain_.project(agent, from, reach);
    if (first && terrain_.project_reachable(agent, *first, to, reach)) return true;
    // Beside a thin wall, the nearest floor to one end may be on the wrong side.
    const auto last = terrain_.project(agent, to, reach);
    const auto back = last ? terrain_.project_reachable(agent, *last, from, reach) : std::nullopt;
    return back && terrain_.leads_to(agent, *back, *last);
  }

  bool some_enemy_gets_to(Vec3 point) const {
    for (world::Agent agent = 0; agent < agents().size(); ++agent) {
      const auto leads_there = [&](const world::Marker& spawn) {
        return leads(agent, spawn.position, point);
      };
      if (std::ranges::any_of(terrain_.level().markers().pack_spawns, leads_there)) return true;
    }
    return false;
  }

  world::Terrain terrain_;
  world::Agent leader_;
  bool linked_;
  Vec3 start_;
  std::optional<Vec3> main_;
};

}  // namespace

bool takes_links(const world::Level& level) { return std::ranges::any_of(level.agents(), has_links); }

world::Agent leading_agent(const world::Level& level) {
  return takes_links(level) && !level.island_areas_m2(0).empty() ? 0 : narrowest_agent(level);
}

int starting_island(const world::Level& level, world::Agent agent) {
  const world::Markers& markers = level.markers();
  const std::vector<world::Marker>& starts =
      markers.player_spawns.empty() ? markers.places : markers.player_spawns;
  const world::Terrain terrain(level.with_markers({}));
  const auto start = starts.empty() ? std::nullopt : terrain.project(agent, starts.front().position);
  return start ? terrain.island(agent, *start) : 0;
}

std::vector<world::FloorPolygon> reachable_floor(const world::Level& level, world::Agent agent) {
  const Islands islands(level, agent);
  if (islands.count() == 0) return {};
  return islands.floor_of(islands.reached_from(starting_island(level, agent)));
}

std::vector<StrandedMarker> stranded_markers(const std::shared_ptr<const world::Level>& level) {
  const world::Markers& markers = level->markers();
  const bool has_players = !markers.player_spawns.empty();
  if (!has_players && markers.places.empty()) return {};
  const MarkerWays ways(level, (has_players ? markers.player_spawns : markers.places).front().position);
  const char* start = has_players ? "player spawn" : "place";

  std::vector<StrandedMarker> stranded;
  for (std::size_t kind = 0; kind < world::marker_lists.size(); ++kind) {
    const auto list = world::marker_lists[kind];
    for (std::size_t index = 0; index < (markers.*list).size(); ++index) {
      const Vec3 point = (markers.*list)[index].position;
      const std::optional<world::Agent> agent = ways.cut_off(list, point);
      if (!agent) continue;
      const world::AgentSize& size = level->agents()[*agent];
      std::string message = fmt::format("{} cannot be reached from the first {} by {}", coordinates(point),
                                        start, agent_in_words(size));
      if (list == &world::Markers::pack_spawns && has_links(size)) {
        message = fmt::format("from {} the first {} cannot be reached by {}", coordinates(point), start,
                              agent_in_words(size));
      }
      stranded.push_back({kind, index, std::move(message)});
    }
  }
  return stranded;
}

std::vector<Trap> find_traps(const world::Level& level) {
  const world::Markers& markers = level.markers();
  if (!has_links(level.agents().front()) || markers.player_spawns.empty()) return {};
  const Islands islands(level, 0);
  IslandSet trapped = islands.reached_from(markers.player_spawns);
  std::vector<world::Marker> ways_out = markers.player_spawns;
  ways_out.insert(ways_out.end(), markers.cores.begin(), markers.cores.end());
  for (const int way_out : islands.islands_of(ways_out)) {
    for (int island = 0; island < islands.count(); ++island)
      trapped[island] = trapped[island] && !islands.leads(island, way_out);
  }
  std::vector<Trap> traps;
  for (int island = 0; island < islands.count() && traps.size() < max_traps; ++island) {
    if (!trapped[island]) continue;
    const IslandSet region = islands.region_of(island);
    traps.push_back({islands.point_on(island), islands.area_m2(region)});
    for (int other = island; other < islands.count(); ++other)
      trapped[other] = trapped[other] && !region[other];
  }
  std::ranges::stable_sort(traps, std::greater(), &Trap::area_m2);
  return traps;
}

std::optional<std::string> warning_of(std::span<const Trap> traps) {
  if (traps.empty()) return {};
  std::string places;
  for (const Trap& trap : traps.first(std::min(traps.size(), max_traps_named)))
    places += fmt::format("{}{:.1f} m² at {}", places.empty() ? "" : ", ", trap.area_m2,
                          coordinates(trap.position));
  if (traps.size() > max_traps_named) places += fmt::format(" and {} more", traps.size() - max_traps_named);
  return fmt::format(
      "players can fall into floor that they cannot leave: {}; add a ramp or a ladder, or wall it off",
      places);
}

}  // namespace packraid::content
