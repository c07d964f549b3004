#include "sim/world/internal/body_sweep.hpp"

#include <algorithm>

#include "sim/world/shapes.hpp"

namespace packraid::world {
namespace {

/// A navmesh lets a body stand about this much nearer to a wall or ceiling than it should.
constexpr float sweep_tolerance_m = 0.02F;
constexpr float sole_m = 0.05F;
constexpr float min_knee_m = 0.15F;  // More than a navmesh's heights are off by.
/// Triangles are looked up in a ball, which round a long fall would hold much of the level.
constexpr float lookup_height_m = 5;

// Below, X runs along the link from its start and Z across it.

/// The room that a body takes between two points of its curve: a box with round ends, seen from above.
struct Stretch {
  float begin, end;
  float low, high;
};

/// A triangle, cut by two planes at most.
struct CutTriangle {
  std::array<Vec3, 5> corners;
  std::size_t size = 0;

  Vec3 after(std::size_t i) const { return corners[i + 1 == size ? 0 : i + 1]; }
};

/// The part that is above a height, if `side` is 1, or below it, if -1.
CutTriangle cut_at(const CutTriangle& whole, float y, float side) {
  CutTriangle kept;
  for (std::size_t i = 0; i < whole.size && kept.size < kept.corners.size(); ++i) {
    const Vec3 a = whole.corners[i];
    const Vec3 b = whole.after(i);
    const bool keeps_a = (a.y - y) * side > 0;
    if (keeps_a) kept.corners[kept.size++] = a;
    if (keeps_a != ((b.y - y) * side > 0) && kept.size < kept.corners.size())
      kept.corners[kept.size++] = a + (b - a) * ((y - a.y) / (b.y - a.y));
  }
  return kept;
}

float squared_distance_to_edge(Vec2 point, Vec2 a, Vec2 b) {
  const Vec2 edge = b - a;
  const float squared_length = glm::dot(edge, edge);
  const float share =
      squared_length > 0 ? std::clamp(glm::dot(point - a, edge) / squared_length, 0.0F, 1.0F) : 0;
  const Vec2 gap = a + edge * share - point;
  return glm::dot(gap, gap);
}

bool reaches_into(const Triangle& triangle, const Stretch& stretch, float radius_m) {
  const CutTriangle part =
      cut_at(cut_at({{triangle.a, triangle.b, triangle.c}, 3}, stretch.low, 1), stretch.high, -1);
  const Vec2 begin{stretch.begin, 0};
  const Vec2 end{stretch.end, 0};
  float first_on_axis = INFINITY;
  float last_on_axis = -INFINITY;
  for (std::size_t i = 0; i < part.size; ++i) {
    const Vec2 a = flat(part.corners[i]);
    const Vec2 b = flat(part.after(i));
    if (std::min({squared_distance_to_edge(a, begin, end), squared_distance_to_edge(begin, a, b),
                  squared_distance_to_edge(end, a, b)}) < radius_m * radius_m)
      return true;
    if ((a.y > 0) == (b.y > 0)) continue;
    const float on_axis = a.x + (b.x - a.x) * (a.y / (a.y - b.y));
    first_on_axis = std::min(first_on_axis, on_axis);
    last_on_axis = std::max(last_on_axis, on_axis);
  }
  return first_on_axis <= stretch.end && last_on_axis >= stretch.begin;
}

bool reaches_into_any(const Triangle& triangle, std::span<const Stretch> stretches, float radius_m) {
  const Bounds bounds = bounds_of(triangle);
  return std::ranges::any_of(stretches, [&](const Stretch& stretch) {
    const Bounds room{{stretch.begin - radius_m, stretch.low, -radius_m},
                      {stretch.end + radius_m, stretch.high, radius_m}};
    return overlap(bounds, room) && reaches_into(triangle, stretch, radius_m);
  });
}

}  // namespace

BodySweep::BodySweep(const SightScene& scene, const AgentSize& size)
    : scene_(scene),
      radius_m_(std::max(size.radius_m - sweep_tolerance_m, size.radius_m / 2)),
      height_m_(size.height_m - sweep_tolerance_m),
      knee_m_(std::min(std::max(size.climb_m, min_knee_m), size.height_m / 2)) {}

/// These rule out most curves at little cost, and keep a leap's feet out of the corner of a ledge.
bool BodySweep::rays_pass(const LinkCurve& curve, const CurvePoints& points) const {
  const auto passes = [&](std::size_t from, std::size_t to, float lift_m) {
    const Vec3 lift{0, lift_m, 0};
    return points[from] == points[to] || !scene_.blocks(points[from] + lift, points[to] + lift);
  };
  const float feet_m = curve.kind == LinkKind::leap ? sole_m : knee_m_;
  return passes(4, 5, feet_m) && passes(5, 7, feet_m) && passes(2, 4, feet_m) && passes(7, 9, knee_m_) &&
         passes(0, 2, knee_m_);
}

bool BodySweep::is_clear(const LinkCurve& curve, ExtraRoom extra) {
  const CurvePoints points = points_along(curve);
  if (!rays_pass(curve, points)) return false;

  const Vec2 way = flat(curve.to - curve.from);
  const Vec2 along = way == Vec2() ? Vec2(1, 0) : glm::normalize(way);
  const auto local = [&](Vec3 point) {
    const Vec2 offset = flat(point - curve.from);
    return Vec3(glm::dot(offset, along), point.y, cross(along, offset));
  };
  std::array<Stretch, CurvePoints().size() - 1> stretches;
  Bounds all{glm::min(curve.from, curve.to), glm::max(curve.from, curve.to)};
  const float higher_floor_y = all.max.y;
  for (std::size_t i = 0; i < stretches.size(); ++i) {
    const auto [low, high] = std::minmax(points[i].y, points[i + 1].y);
    // In the air over both floors there is nothing to step up from, so the legs count too.
    const float underside = std::max(low + sole_m, std::min(low, higher_floor_y) + knee_m_);
    stretches[i] = {local(points[i]).x, local(points[i + 1]).x, std::min(underside, extra.down_to_y),
                    std::max(high + height_m_, extra.up_to_y)};
    all.max.y = std::max(all.max.y, stretches[i].high);
  }

  const float radius_m = radius_m_ + extra.sideways_m;
  all = grown(all, {radius_m, 0, radius_m});
  for (int layer = 0; all.min.y + layer * lookup_height_m < all.max.y; ++layer) {
    Bounds part = all;
    part.min.y += layer * lookup_height_m;
    part.max.y = std::min(part.min.y + lookup_height_m, all.max.y);
    scene_.triangles_in(part, near_);
    const auto is_in_the_way = [&](const Triangle* t) {
      return reaches_into_any({local(t->a), local(t->b), local(t->c)}, stretches, radius_m);
    };
    if (std::ranges::any_of(near_, is_in_the_way)) return false;
  }
  return true;
}

}  // namespace packraid::world
