#include "content/levels/enclosure.hpp"

#include "sim/world/shapes.hpp"

namespace packraid::content {
namespace {

constexpr float wall_range_m = 60;
constexpr float max_ceiling_m = 200;
constexpr float min_sky_box_m = 12;
constexpr float touching_m = 0.02F;
constexpr Vec3 overhead{0, 1, 0};
/// A room may have windows.
constexpr int max_open_sides = 2;

/// Turned off the axes, along which the seams of most levels run.
constexpr Vec2 side_directions[] = {{0.92388F, 0.38268F},  {0.38268F, 0.92388F},   {-0.38268F, 0.92388F},
                                    {-0.92388F, 0.38268F}, {-0.92388F, -0.38268F}, {-0.38268F, -0.92388F},
                                    {0.38268F, -0.92388F}, {0.92388F, -0.38268F}};

bool touches(const world::Triangle& t, Vec3 point) {
  const Vec3 normal = glm::normalize(world::area_vector(t));
  const auto is_within = [&](Vec3 from, Vec3 to) {
    return glm::dot(glm::cross(glm::normalize(to - from), point - from), normal) > -touching_m;
  };
  return std::abs(glm::dot(point - t.a, normal)) < touching_m && is_within(t.a, t.b) && is_within(t.b, t.c) &&
         is_within(t.c, t.a);
}

/// 1 if a ray meets the front of a face there, -1 its back, and 0 both, as where two blocks touch.
int facing_at(const world::Level& level, Vec3 point, Vec3 direction) {
  std::vector<const world::Triangle*> near;
  level.triangles_in(world::grown({point, point}, Vec3(touching_m)), near);
  bool front = false;
  bool back = false;
  for (const world::Triangle* triangle : near) {
    if (touches(*triangle, point))
      (glm::dot(world::area_vector(*triangle), direction) < 0 ? front : back) = true;
  }
  return static_cast<int>(front) - static_cast<int>(back);
}

bool is_under_sky_box(const world::Terrain& terrain, Vec3 point) {
  const std::optional<float> height = terrain.ray_distance(point, overhead, max_ceiling_m);
  return height && *height > min_sky_box_m && point.y + *height > terrain.level().bounds().max.y - 1;
}

}  // namespace

Setting Enclosure::setting() const {
  if (!has_ceiling) return Setting::outdoors;
  if (open_sides > max_open_sides) return under_sky_box ? Setting::outdoors : Setting::underside;
  if (back_sides > 0 && back_sides + static_cast<int>(ceiling_is_back) >= 2 * front_sides)
    return Setting::inside_block;
  return under_sky_box ? Setting::outdoors : Setting::room;
}

Enclosure enclosure_at(const world::Terrain& terrain, Vec3 eye) {
  Enclosure found{.under_sky_box = is_under_sky_box(terrain, eye)};
  const world::Bounds within_edges = world::grown(terrain.level().bounds(), Vec3(-1, 0, -1));
  for (const Vec2 side : side_directions) {
    const Vec3 direction{side.x, 0, side.y};
    const std::optional<float> distance = terrain.ray_distance(eye, direction, wall_range_m);
    const Vec3 hit = eye + direction * distance.value_or(0);
    const int facing = distance ? facing_at(terrain.level(), hit, direction) : 0;
    const bool is_sky = facing > 0 && !world::contains(within_edges, hit) &&
                        is_under_sky_box(terrain, hit - direction / 2.0F);
    if (!distance || is_sky) {
      ++found.open_sides;
    } else if (facing != 0) {
      ++(facing > 0 ? found.front_sides : found.back_sides);
    }
  }
  if (const std::optional<float> height = terrain.ray_distance(eye, overhead, max_ceiling_m)) {
    found.has_ceiling = true;
    found.ceiling_is_back = facing_at(terrain.level(), eye + overhead * *height, overhead) < 0;
  }
  return found;
}

}  // namespace packraid::content
