#pragma once

#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

namespace packraid {

/// Metres, right-handed, Y up.
using Vec3 = glm::vec3;
/// On the ground plane: `x` is the world's X and `y` the world's Z.
using Vec2 = glm::vec2;

inline Vec2 flat(Vec3 v) { return {v.x, v.z}; }
inline float flat_distance(Vec3 a, Vec3 b) { return glm::distance(flat(a), flat(b)); }
inline bool is_finite(Vec3 v) { return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z); }

}  // namespace packraid
