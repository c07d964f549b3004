#include "netsim/scenario/level_storeys.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <tuple>

#include "content/levels/reach.hpp"
#include "sim/session/movement.hpp"

namespace packraid::netsim {

using session::player_agent;

const std::vector<content::Storey>& storeys_of(const world::Level& level) {
  thread_local std::optional<std::pair<std::uint64_t, world::AgentSize>> found_for;
  thread_local std::vector<content::Storey> storeys;
  const std::pair key{level.hash(), level.agents()[player_agent]};
  if (std::exchange(found_for, key) != key)
    storeys = content::find_storeys(level, content::reachable_floor(level, player_agent));
  return storeys;
}

std::vector<Vec3> places_on_each_storey(const std::shared_ptr<const world::Level>& level) {
  struct Place {
    bool leads_back = false;
    float island_m2 = 0;
    float polygon_m2 = 0;
    Vec3 position{};

    auto merit() const { return std::tie(leads_back, island_m2, polygon_m2); }
  };
  const world::Terrain terrain(level);
  const std::vector<world::Marker>& spawns = level->markers().player_spawns;
  const auto start = spawns.empty() ? std::nullopt : terrain.project(player_agent, spawns.front().position);
  std::map<std::size_t, Place> best;
  for (const world::FloorPolygon& polygon : content::reachable_floor(*level, player_agent)) {
    const std::optional<world::NavPoint> there = terrain.project(player_agent, polygon.centre);
    if (!there) continue;
    const Place place{start && terrain.leads_to(player_agent, *there, *start),
                      level->island_areas_m2(player_agent)[polygon.island], polygon.area_m2, there->position};
    Place& held = best[content::storey_at(storeys_of(*level), place.position.y)];
    if (place.merit() > held.merit()) held = place;
  }
  std::vector<Vec3> places;
  for (const auto& [storey, place] : best) {
    if (place.leads_back) places.push_back(place.position);
  }
  // From the top, since it is a drop that cannot be undone.
  for (const auto& [storey, place] : std::views::reverse(best)) {
    if (!place.leads_back) places.push_back(place.position);
  }
  return places;
}

}  // namespace packraid::netsim
