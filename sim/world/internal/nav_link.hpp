#pragma once

#include <array>
#include <cstdint>

#include "sim/world/link_curve.hpp"
#include "sim/world/terrain.hpp"

namespace packraid::world {

/// One direction of a link, between two polygons of an agent's navmesh.
struct NavLink {
  LinkCurve curve;
  std::uint32_t from_polygon = 0;
  std::uint32_t to_polygon = 0;
  const Link* written = nullptr;  ///< The level's own link that it was made from, if any.

  NavPoint start() const { return {curve.from, from_polygon}; }
  NavPoint landing() const { return {curve.to, to_polygon}; }
};

/// The walk that is as good as taking a link. It is longer than the link, so that nobody leaps to save a
/// step.
inline float cost_m(const LinkCurve& curve) { return 1.2F * curve.length_m() + 2; }

/// Five points of the way up and five of the way down. The curve stays in the box of each one and the next.
using CurvePoints = std::array<Vec3, 10>;
CurvePoints points_along(const LinkCurve& curve);

/// A leap that is one parabola. Its top is above both ends.
LinkCurve arc_between(Vec3 from, Vec3 to, float top_y);

}  // namespace packraid::world
