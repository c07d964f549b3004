#include "sim/pack/shapes.hpp"

#include <algorithm>
#include <numbers>

namespace packraid::pack {

Vec2 turn_of(float degrees) {
  const double radians = degrees * std::numbers::pi / 180;
  return {std::cos(radians), std::sin(radians)};
}

std::optional<float> ray_distance(Vec3 from, Vec3 direction, float range, const Cylinder& body) {
  constexpr float parallel = 1e-8F;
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
