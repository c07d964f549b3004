#pragma once

#include <glm/common.hpp>
#include <span>

#include "sim/world/level.hpp"

namespace packraid::world {

/// Twice the signed area of the triangle between two ground vectors.
inline float cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }

/// Points out of a triangle's front, and is as long as the triangle is large.
inline Vec3 area_vector(const Triangle& t) { return glm::cross(t.b - t.a, t.c - t.a) * 0.5F; }
inline Vec3 centre_of(const Triangle& t) { return (t.a + t.b + t.c) / 3.0F; }
inline Vec3 centre_of(const Bounds& b) { return (b.min + b.max) / 2.0F; }

inline Bounds bounds_of(const Triangle& t) {
  return {glm::min(t.a, glm::min(t.b, t.c)), glm::max(t.a, glm::max(t.b, t.c))};
}
inline Bounds merged(const Bounds& a, const Bounds& b) {
  return {glm::min(a.min, b.min), glm::max(a.max, b.max)};
}
inline Bounds grown(const Bounds& b, Vec3 margin) { return {b.min - margin, b.max + margin}; }
/// Inside out if they do not overlap.
inline Bounds shared(const Bounds& a, const Bounds& b) {
  return {glm::max(a.min, b.min), glm::min(a.max, b.max)};
}

/// Of one triangle or more.
inline Bounds bounds_of(std::span<const Triangle> triangles) {
  Bounds all = bounds_of(triangles.front());
  for (const Triangle& triangle : triangles) all = merged(all, bounds_of(triangle));
  return all;
}

inline bool overlap(const Bounds& a, const Bounds& b) {
  return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y &&
         a.min.z <= b.max.z && b.min.z <= a.max.z;
}
inline bool contains(const Bounds& b, Vec3 point) { return overlap(b, {point, point}); }

/// Where a piece of cover's yaw turns its X to. Rounding from double hides the differences between maths
/// libraries.
inline Vec2 x_axis_of(const Cover& cover) {
  return {std::cos(double{cover.yaw_rad}), -std::sin(double{cover.yaw_rad})};
}

/// The longer side, seen from above.
inline float width_of(const Bounds& b) { return glm::max(b.max.x - b.min.x, b.max.z - b.min.z); }

}  // namespace packraid::world
