#pragma once

#include <optional>

#include "sim/core/vec.hpp"

namespace packraid::pack {

inline Vec3 raised(Vec3 point, float height) { return {point.x, point.y + height, point.z}; }
inline Vec3 moved(Vec3 point, Vec2 step) { return {point.x + step.x, point.y, point.z + step.y}; }
inline float squared(float value) { return value * value; }
inline float cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }

/// `v` at length 1, or `fallback` if it is too short to have a direction.
template <class Vec>
Vec direction_or(Vec v, Vec fallback) {
  const float length = glm::length(v);
  return length > 1e-5F ? v / length : fallback;
}

/// `v` turned by the angle whose cosine and sine are `turn`. A positive angle gives a positive `cross`.
inline Vec2 turned(Vec2 v, Vec2 turn) { return {v.x * turn.x - v.y * turn.y, v.x * turn.y + v.y * turn.x}; }
Vec2 turn_of(float degrees);

/// A body, for shots: an upright cylinder.
struct Cylinder {
  Vec3 feet{};
  float radius = 0;
  float height = 0;
};

/// How far a ray goes before it meets the body, if within `range`. `direction` has length 1.
std::optional<float> ray_distance(Vec3 from, Vec3 direction, float range, const Cylinder& body);

}  // namespace packraid::pack
