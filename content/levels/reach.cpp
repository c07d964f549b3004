#include "content/levels/reach.hpp"

#include <fmt/core.h>

#include "content/levels/islands.hpp"
#include "content/levels/placement.hpp"
#include "sim/world/terrain.hpp"

namespace packraid::content {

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
  const Vec3 start = (has_players ? markers.player_spawns : markers.places).front().position;
  const world::Terrain terrain(level);
  const world::Agent narrowest = narrowest_agent(*level);
  const auto joined = [&](world::Agent agent, Vec3 point) {
    // The narrowest agent stands on the marker itself; a wider one may have to stand a little way off.
    const world::Reach reach{0.1F +
                                 2 * (level->agents()[agent].radius_m - level->agents()[narrowest].radius_m) +
                                 (agent == narrowest ? 0 : level->cell_size_m()),
                             1};
    const auto from = terrain.project(agent, start, reach);
    return from && terrain.project_reachable(agent, *from, point, reach);
  };

  std::vector<StrandedMarker> stranded;
  for (std::size_t kind = 0; kind < world::marker_lists.size(); ++kind) {
    const auto list = world::marker_lists[kind];
    const bool for_all = list == &world::Markers::player_spawns || list == &world::Markers::pack_spawns;
    for (std::size_t index = 0; index < (markers.*list).size(); ++index) {
      const Vec3 point = (markers.*list)[index].position;
      for (world::Agent agent = 0; agent < level->agents().size(); ++agent) {
        if ((!for_all && agent != narrowest) || joined(agent, point)) continue;
        const world::AgentSize& size = level->agents()[agent];
        stranded.push_back({kind, index,
                            fmt::format("({:.1f}, {:.1f}, {:.1f}) cannot be reached from the first {} by an "
                                        "agent of radius {} m and height {} m",
                                        point.x, point.y, point.z, has_players ? "player spawn" : "place",
                                        size.radius_m, size.height_m)});
        break;
      }
    }
  }
  return stranded;
}

}  // namespace packraid::content
