#include "content/levels/solids.hpp"

#include <cmath>
#include <glm/trigonometric.hpp>

#include "sim/core/try.hpp"
#include "sim/session/movement.hpp"
#include "sim/world/shapes.hpp"

namespace packraid::content {
namespace {

constexpr float rounding_margin_m = 0.02F;

/// The height of a triangle that is not upright, if it lies over or under the point.
std::optional<float> height_over(const world::Triangle& t, Vec3 point) {
  constexpr float on_the_edge = -1e-4F;
  const Vec2 ab = flat(t.b - t.a);
  const Vec2 ac = flat(t.c - t.a);
  const Vec2 ap = flat(point - t.a);
  const float b = world::cross(ap, ac) / world::cross(ab, ac);
  const float c = world::cross(ab, ap) / world::cross(ab, ac);
  if (!(b >= on_the_edge && c >= on_the_edge && 1 - b - c >= on_the_edge)) return std::nullopt;
  return t.a.y + b * (t.b.y - t.a.y) + c * (t.c.y - t.a.y);
}

}  // namespace

Result<Solids> Solids::of(const world::LevelSource& source) {
  const Vec3 corner = source.triangles.front().a;
  const world::AgentSize anyone;
  auto level = TRY(world::Level::bake(
      {.triangles = source.triangles, .bounds = world::grown({corner, corner}, Vec3(1)), .cell_size_m = 1},
      {&anyone, 1}));
  return Solids(world::Terrain(std::move(level)), std::cos(glm::radians(source.max_slope_deg)));
}

std::optional<Vec3> Solids::floor_at(Vec3 point) const {
  const Vec3 farthest = glm::abs(point);
  if (!(std::max({farthest.x, farthest.y, farthest.z}) < world::farthest_coordinate_m)) return std::nullopt;
  terrain_.level().triangles_in(
      world::grown({point, point}, {rounding_margin_m, floor_reach_m, rounding_margin_m}), found_);
  // The triangles come in no order, so of two floors that are equally near the lower wins.
  std::optional<std::pair<float, float>> gap_and_height;
  for (const world::Triangle* triangle : found_) {
    const Vec3 normal = world::area_vector(*triangle);
    const auto height =
        normal.y > min_rise_ * glm::length(normal) ? height_over(*triangle, point) : std::nullopt;
    if (!height) continue;
    const std::pair here(std::abs(*height - point.y), *height);
    if (here.first <= floor_reach_m && (!gap_and_height || here < *gap_and_height)) gap_and_height = here;
  }
  if (!gap_and_height) return std::nullopt;
  return Vec3(point.x, gap_and_height->second + 0.0F, point.z);
}

void Solids::add_triangles_in(movement::Point min, movement::Point max,
                              std::vector<movement::Triangle>& out) const {
  terrain_.level().triangles_in(
      world::grown({session::to_metres(min), session::to_metres(max)}, Vec3(rounding_margin_m)), found_);
  for (const world::Triangle* triangle : found_) out.push_back(session::to_millimetres(*triangle));
}

}  // namespace packraid::content
