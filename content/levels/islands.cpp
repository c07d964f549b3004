#include "content/levels/islands.hpp"

#include <algorithm>

namespace packraid::content {
namespace {

constexpr double max_drop_in_m2 = 150;

}  // namespace

Islands::Islands(const world::Level& level, world::Agent agent)
    : terrain_(level.with_markers({})),
      agent_(agent),
      floor_(level.floor(agent)),
      points_(level.island_areas_m2(agent).size()) {
  std::vector<float> largest_m2(points_.size(), -1);
  for (const world::FloorPolygon& polygon : floor_) {
    if (polygon.area_m2 <= largest_m2[polygon.island]) continue;
    world::NavPoint& known = points_[polygon.island];
    const auto point = terrain_.project(agent, polygon.centre, {0.05F, 2});
    if (point && terrain_.island(agent, *point) == polygon.island) {
      known = *point;
      largest_m2[polygon.island] = polygon.area_m2;
    } else if (known.polygon == 0) {
      known.position = polygon.centre;
    }
  }
}

std::optional<int> Islands::island_at(Vec3 point, world::Reach reach) const {
  const auto floor = terrain_.project(agent_, point, reach);
  return floor ? std::optional(terrain_.island(agent_, *floor)) : std::nullopt;
}

std::vector<int> Islands::islands_of(std::span<const world::Marker> markers) const {
  std::vector<int> found;
  for (const world::Marker& marker : markers) {
    const std::optional<int> island = island_at(marker.position);
    if (island && std::ranges::count(found, *island) == 0) found.push_back(*island);
  }
  return found;
}

bool Islands::leads(int from, int to) const {
  return from == to || (points_[from].polygon != 0 && points_[to].polygon != 0 &&
                        terrain_.leads_to(agent_, points_[from], points_[to]));
}

IslandSet Islands::reached_from(int island) const {
  IslandSet reached(points_.size());
  for (int other = 0; other < count(); ++other) reached[other] = leads(island, other);
  return reached;
}

IslandSet Islands::reached_from(std::span<const world::Marker> markers) const {
  IslandSet reached(points_.size());
  for (const int island : islands_of(markers)) {
    for (int other = 0; other < count(); ++other) reached[other] = reached[other] || leads(island, other);
  }
  return reached;
}

IslandSet Islands::region_of(int island) const {
  IslandSet region = reached_from(island);
  for (int other = 0; other < count(); ++other) region[other] = region[other] && leads(other, island);
  return region;
}

int Islands::main_island_from(int island) const {
  const double own_m2 = area_m2(region_of(island));
  if (own_m2 > max_drop_in_m2) return island;
  const IslandSet reached = reached_from(island);
  const int largest = static_cast<int>(std::find(reached.begin(), reached.end(), true) - reached.begin());
  return area_m2(region_of(largest)) > 4 * own_m2 ? largest : island;
}

double Islands::area_m2(const IslandSet& set) const {
  const std::span<const float> areas = terrain_.level().island_areas_m2(agent_);
  double sum = 0;
  for (int island = 0; island < count(); ++island) sum += set[island] ? areas[island] : 0;
  return sum;
}

std::vector<world::FloorPolygon> Islands::floor_of(const IslandSet& set) const {
  std::vector<world::FloorPolygon> part;
  std::ranges::copy_if(floor_, std::back_inserter(part),
                       [&](const world::FloorPolygon& polygon) { return set[polygon.island]; });
  return part;
}

}  // namespace packraid::content
