#pragma once

#include <algorithm>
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
  constexpr float shortest = 1e-5F;  // Below this, rounding in positions decides the direction.
  const float length = glm::length(v);
  return length > shortest ? v / length : fallback;
}

/// `v` turned by the angle whose cosine and sine are `turn`. A positive angle gives a positive `cross`.
inline Vec2 turned(Vec2 v, Vec2 turn) { return {v.x * turn.x - v.y * turn.y, v.x * turn.y + v.y * turn.x}; }
Vec2 turn_of(float degrees);
/// The same turn, to the other side.
inline Vec2 mirrored(Vec2 turn) { return {turn.x, -turn.y}; }

/// Places that are each turned this much further than the last spread evenly about a centre.
constexpr float golden_angle_degrees = 137.5078F;

/// A body, for shots: an upright cylinder.
struct Cylinder {
  Vec3 feet{};
  float radius = 0;
  float height = 0;
};

/// How far a ray goes before it meets the body, if within `range`. `direction` has length 1.
inline std::optional<float> ray_distance(Vec3 from, Vec3 direction, float range, const Cylinder& body) {
  constexpr float parallel = 1e-8F;  // A squared component below this is too small to divide by.
  float enter = 0;
  float leave = range;

  const Vec2 offset = flat(from - body.feet);
  const Vec2 along = flat(direction);
  if (const float a = glm::dot(along, along); a > parallel) {
    const float slack = a * squared(body.radius) - squared(cross(offset, along));
    if (slack < 0) return std::nullopt;
    enter = std::max(enter, (-glm::dot(offset, along) - std::sqrt(slack)) / a);
    leave = std::min(leave, (-glm::dot(offset, along) + std::sqrt(slack)) / a);
  } else if (glm::length(offset) > body.radius) {
    return std::nullopt;
  }

  const float above = from.y - body.feet.y;
  if (squared(direction.y) > parallel) {
    const float base = -above / direction.y;
    const float top = (body.height - above) / direction.y;
    enter = std::max(enter, std::min(base, top));
    leave = std::min(leave, std::max(base, top));
  } else if (above < 0 || above > body.height) {
    return std::nullopt;
  }
  return enter <= leave ? std::optional(enter) : std::nullopt;
}

}  // namespace packraid::pack
