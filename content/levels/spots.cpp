#include "content/levels/spots.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "sim/world/shapes.hpp"

namespace packraid::content {
namespace {

constexpr float wanted_spots = 1500;
constexpr world::Reach on_the_spot{0.01F, 0.5F};
constexpr float near_start_m = 3;

std::vector<world::NavPoint> scatter(const world::Terrain& terrain, const Islands& islands,
                                     const IslandSet& region, const world::NavPoint& heart) {
  std::vector<const world::FloorPolygon*> near;
  float area_m2 = 0;
  for (const world::FloorPolygon& polygon : islands.floor()) {
    const float reach = play_radius_m + std::sqrt(polygon.area_m2);
    if (!region[polygon.island] || flat_distance(polygon.centre, heart.position) > reach) continue;
    near.push_back(&polygon);
    area_m2 += polygon.area_m2;
  }
  const float spacing = std::max(0.25F, std::sqrt(area_m2 / wanted_spots));
  std::vector<world::NavPoint> points;
  const auto add = [&](Vec3 at) {
    const auto point = terrain.project_reachable(islands.agent(), heart, at, {0.01F, 2});
    if (point && region[terrain.island(islands.agent(), *point)] &&
        flat_distance(at, heart.position) <= play_radius_m) {
      points.push_back(*point);
    }
  };
  for (const world::FloorPolygon* polygon : near) {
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

/// Gives points the same number if one agent can go back and forth between them, and -1 if it cannot stand.
class RegionNumbers {
 public:
  RegionNumbers(const world::Terrain& terrain, world::Agent agent) : terrain_(terrain), agent_(agent) {}

  int at(Vec3 position) {
    const auto there = terrain_.project(agent_, position, on_the_spot);
    if (!there) return -1;
    const auto known = std::ranges::find_if(firsts_, [&](const world::NavPoint& first) {
      return terrain_.leads_to(agent_, first, *there) && terrain_.leads_to(agent_, *there, first);
    });
    return terrain_.island(agent_, known == firsts_.end() ? firsts_.emplace_back(*there) : *known);
  }

 private:
  const world::Terrain& terrain_;
  world::Agent agent_;
  std::vector<world::NavPoint> firsts_;
};

void mark_common_ground(const world::Terrain& terrain, std::optional<world::NavPoint> start,
                        std::vector<Spot>& spots) {
  std::vector<RegionNumbers> numbers;
  numbers.reserve(terrain.level().agents().size());
  for (world::Agent agent = 0; agent < terrain.level().agents().size(); ++agent)
    numbers.emplace_back(terrain, agent);
  std::map<std::vector<int>, std::vector<Spot*>> by_regions;
  for (Spot& spot : spots) {
    std::vector<int> regions;
    regions.reserve(numbers.size());
    for (RegionNumbers& of_agent : numbers) regions.push_back(of_agent.at(spot.point.position));
    by_regions[regions].push_back(&spot);
  }
  const auto is_near_start = [&](const Spot* spot) {
    const Vec3 offset = start ? spot->point.position - start->position : Vec3(0);
    return glm::length(offset) <= near_start_m && std::abs(offset.y) <= on_the_spot.vertical_m;
  };
  const auto merit = [&](const auto& entry) {
    return std::tuple(std::ranges::any_of(entry.second, is_near_start), -std::ranges::count(entry.first, -1),
                      entry.second.size());
  };
  for (Spot* spot : std::ranges::max_element(by_regions, {}, merit)->second) spot->common = true;
}

}  // namespace

std::vector<Spot> spots_around(const world::Terrain& terrain, const Islands& islands, const IslandSet& region,
                               const world::NavPoint& heart, std::optional<world::NavPoint> start) {
  std::vector<world::NavPoint> points = scatter(terrain, islands, region, heart);
  if (start) points.push_back(*start);
  std::vector<Spot> spots;
  for (const world::NavPoint& point : points) {
    const auto is_free = [&](Vec2 step) {
      return flat_distance(terrain.move(islands.agent(), point, step).position, point.position) > 1.45F;
    };
    spots.push_back(
        {point, is_free({1.5F, 0}) && is_free({-1.5F, 0}) && is_free({0, 1.5F}) && is_free({0, -1.5F})});
  }
  mark_common_ground(terrain, start, spots);
  return spots;
}

void measure_walks(const world::Terrain& terrain, world::Agent agent, const world::NavPoint& start,
                   int max_nodes, std::vector<Spot>& spots) {
  world::Path path;
  for (Spot& spot : spots) {
    const bool found = terrain.find_path(agent, start, spot.point, path, {.most_nodes = max_nodes}) ==
                       world::PathOutcome::found;
    spot.walk_m = found ? path.length_m : INFINITY;
  }
  std::erase_if(spots, [](const Spot& spot) { return spot.walk_m == INFINITY; });
  std::ranges::stable_sort(spots, {}, &Spot::walk_m);
  if (spots.empty()) spots.push_back({.point = start, .common = true});
}

std::vector<Spot> spots_leading_to(const world::Terrain& terrain, Vec3 start, std::vector<Spot> spots,
                                   bool past_doors) {
  world::Path path;
  for (world::Agent agent = 0; agent < terrain.level().agents().size(); ++agent) {
    const auto goal = terrain.project(agent, start, {1, 1});
    const bool try_path = past_doors && !terrain.level().agents()[agent].opens_doors;
    std::erase_if(spots, [&](const Spot& spot) {
      const auto from = terrain.project(agent, spot.point.position, on_the_spot);
      return !from || !goal || !terrain.leads_to(agent, *from, *goal) ||
             (try_path && terrain.find_path(agent, *from, *goal, path) != world::PathOutcome::found);
    });
  }
  return spots;
}

}  // namespace packraid::content
