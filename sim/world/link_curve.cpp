#include "sim/world/link_curve.hpp"

#include <algorithm>
#include <cmath>

#include "sim/world/internal/geometry.hpp"
#include "sim/world/internal/nav_link.hpp"

namespace packraid::world {
namespace {

/// The start, both ends of the level part, and the landing.
std::array<Vec3, 4> joints_of(const LinkCurve& curve) {
  const auto on_top = [&](float share) {
    const Vec3 under = glm::mix(curve.from, curve.to, share);
    return Vec3(under.x, curve.top_y, under.z);
  };
  return {curve.from, on_top(curve.rise_share), on_top(1 - curve.fall_share), curve.to};
}

/// Between a point on top and an end of the link: half a parabola, or a ladder's line.
Vec3 down_from_top(LinkKind kind, Vec3 top, Vec3 end, float share) {
  const float fallen = kind == LinkKind::ladder ? share : share * share;
  return top + (end - top) * Vec3(share, fallen, share);
}

}  // namespace

float LinkCurve::length_m() const {
  const auto [start, up, over, end] = joints_of(*this);
  return glm::distance(start, up) + glm::distance(up, over) + glm::distance(over, end);
}

Vec3 LinkCurve::at(float share) const {
  if (!(share > 0)) return from;
  if (share >= 1) return to;
  const auto [start, up, over, end] = joints_of(*this);
  const float rise_m = glm::distance(start, up);
  const float level_m = glm::distance(up, over);
  const float fall_m = glm::distance(over, end);
  const float gone_m = share * (rise_m + level_m + fall_m);
  if (gone_m < rise_m) return down_from_top(kind, up, start, 1 - gone_m / rise_m);
  if (gone_m - rise_m < level_m) return up + (over - up) * ((gone_m - rise_m) / level_m);
  return fall_m > 0 ? down_from_top(kind, over, end, std::min(1.0F, (gone_m - rise_m - level_m) / fall_m))
                    : to;
}

CurvePoints points_along(const LinkCurve& curve) {
  const auto [start, up, over, end] = joints_of(curve);
  CurvePoints points;
  const std::size_t last = points.size() / 2 - 1;
  for (std::size_t i = 0; i <= last; ++i) {
    const float share = static_cast<float>(i) / last;
    points[last - i] = down_from_top(curve.kind, up, start, share);
    points[last + 1 + i] = down_from_top(curve.kind, over, end, share);
  }
  return points;
}

LinkCurve arc_between(Vec3 from, Vec3 to, float top_y) {
  const float rise_time = std::sqrt(top_y - from.y);
  const float rise_share = rise_time / (rise_time + std::sqrt(top_y - to.y));
  return {LinkKind::leap, from, to, top_y, rise_share, 1 - rise_share};
}

LinkCurve curve_of(const Level& level, Agent agent, LinkKind kind, Vec3 from, Vec3 to) {
  const LinkGraph* graph = level.geometry().links[agent].get();
  if (const NavLink* link = graph != nullptr ? graph->find(kind, from, to) : nullptr) return link->curve;
  constexpr float plain_arc_m = 0.5F;
  const float higher = std::max(from.y, to.y);
  return kind == LinkKind::leap ? arc_between(from, to, higher + plain_arc_m)
                                : LinkCurve{kind, from, to, higher};
}

}  // namespace packraid::world
