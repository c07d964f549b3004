#include "content/levels/floor_quality.hpp"

#include <algorithm>
#include <array>

#include "sim/world/shapes.hpp"
#include "sim/world/terrain.hpp"

namespace packraid::content {
namespace {

constexpr std::size_t max_judged_islands = 12;
constexpr int samples_of_an_island = 40;
constexpr float look_height_m = 0.7F;
constexpr float look_range_m = 40;
constexpr float merit_of_any_solid = 0.1F;

enum class Face : std::uint8_t { none, front, back };
enum class Outlook : std::uint8_t { bare, walled, inside_out };

/// Where two faces lie back to back, the front wins.
Face face_seen(const world::Terrain& terrain, Vec3 from, Vec3 direction) {
  constexpr float on_face_m = 0.01F;
  const std::optional<float> distance = terrain.ray_distance(from, direction, look_range_m);
  if (!distance) return Face::none;
  const Vec3 hit = from + direction * *distance;
  std::vector<const world::Triangle*> near;
  terrain.level().triangles_in(world::grown({hit, hit}, Vec3(on_face_m)), near);
  const auto faces_the_ray = [&](const world::Triangle* triangle) {
    const Vec3 normal = world::area_vector(*triangle);
    return glm::dot(normal, direction) < 0 &&
           std::abs(glm::dot(normal, hit - triangle->a)) <= on_face_m * glm::length(normal);
  };
  return std::ranges::any_of(near, faces_the_ray) ? Face::front : Face::back;
}

Outlook outlook_from(const world::Terrain& terrain, Vec3 eye) {
  // Off the axes, along which rays would run into seams.
  constexpr std::array<Vec3, 5> directions{
      {{0, 1, 0}, {0.96F, 0, 0.28F}, {-0.28F, 0, 0.96F}, {-0.96F, 0, -0.28F}, {0.28F, 0, -0.96F}}};
  if (face_seen(terrain, eye, {0, -1, 0}) == Face::back) return Outlook::inside_out;
  int fronts = 0;
  int backs = 0;
  for (const Vec3 direction : directions) {
    const Face face = face_seen(terrain, eye, direction);
    fronts += face == Face::front ? 1 : 0;
    backs += face == Face::back ? 1 : 0;
  }
  if (backs > fronts + 1) return Outlook::inside_out;
  return fronts > backs ? Outlook::walled : Outlook::bare;
}

/// Points over the island, as many for each square metre.
std::vector<Vec3> eyes_over(std::span<const world::FloorPolygon> floor, int island, float area_m2) {
  std::vector<Vec3> eyes;
  const float each_m2 = area_m2 / samples_of_an_island;
  float owed_m2 = each_m2 / 2;
  for (const world::FloorPolygon& polygon : floor) {
    if (polygon.island != island) continue;
    for (owed_m2 += polygon.area_m2; owed_m2 >= each_m2; owed_m2 -= each_m2) {
      const Vec3 corner = polygon.corners[eyes.size() % polygon.corners.size()];
      eyes.push_back((polygon.centre + corner) / 2.0F + Vec3(0, look_height_m, 0));
    }
  }
  return eyes;
}

bool is_empty_and_level(const world::Terrain& terrain, std::span<const Vec3> eyes) {
  for (std::size_t index = 0; index < eyes.size(); ++index) {
    for (const std::size_t apart : {eyes.size() / 2, eyes.size() / 3, eyes.size() / 7}) {
      const Vec3 other = eyes[(index + apart) % eyes.size()];
      if (std::abs(other.y - eyes[index].y) > 0.2F || !terrain.line_of_sight(eyes[index], other))
        return false;
    }
  }
  return true;
}

float wall_area_below(const world::Level& level, float height) {
  float area_m2 = 0;
  for (const world::Triangle& triangle : level.triangles()) {
    if (world::centre_of(triangle).y < height) area_m2 += glm::length(flat(world::area_vector(triangle)));
  }
  return area_m2;
}

}  // namespace

FloorQuality judge_floor(const std::shared_ptr<const world::Level>& level, world::Agent agent) {
  const world::Terrain terrain(level);
  const std::vector<world::FloorPolygon> floor = level->floor(agent);
  const std::span<const float> areas = level->island_areas_m2(agent);
  FloorQuality quality;
  for (std::size_t island = 0; island < std::min(areas.size(), max_judged_islands); ++island) {
    if (areas[island] <= quality.merit_m2) break;
    const std::vector<Vec3> eyes = eyes_over(floor, static_cast<int>(island), areas[island]);
    float bare_m2 = 0;
    float walled_m2 = 0;
    for (const Vec3 eye : eyes) {
      const Outlook outlook = outlook_from(terrain, eye);
      if (outlook != Outlook::inside_out)
        (outlook == Outlook::bare ? bare_m2 : walled_m2) += areas[island] / eyes.size();
    }
    const float merit_m2 = merit_of_any_solid * bare_m2 +
                           (is_empty_and_level(terrain, eyes) ? merit_of_any_solid : 1) * walled_m2;
    quality.sound_m2 = std::max(quality.sound_m2, bare_m2 + walled_m2);
    quality.merit_m2 = std::max(quality.merit_m2, merit_m2);
    if (island == 0 && !eyes.empty() && walled_m2 < areas[0] / 4) {
      const float height = std::ranges::min(eyes, {}, [](Vec3 eye) { return eye.y; }).y - look_height_m;
      quality.is_lid = wall_area_below(*level, height) > areas[0] / 4;
    }
  }
  return quality;
}

}  // namespace packraid::content
