#pragma once

#include "sim/pack/rules.hpp"
#include "sim/pack/shapes.hpp"

namespace packraid::pack {

/// Bodies with a gap under this between them touch.
constexpr float touching_gap_m = 0.1F;

/// Whether the type's own body keeps the player from coming within its `reach`.
inline bool is_too_wide_to_reach(const EnemyType& type, const Cylinder& player, const Tactics& tactics) {
  return tactics.breaks_stalls && type.attack.reach < type.radius + player.radius + touching_gap_m;
}

/// Whether a member at `feet` has the player in reach, with `margin_m` to spare. Reach counts from feet to
/// feet, but a type that is too wide for that reaches whoever it touches, on any slope.
inline bool reaches(const EnemyType& type, Vec3 feet, const Cylinder& player, const Tactics& tactics,
                    float margin_m = 0) {
  if (glm::distance(feet, player.feet) <= type.attack.reach - margin_m) return true;
  const float touching = type.radius + player.radius + touching_gap_m - margin_m;
  return is_too_wide_to_reach(type, player, tactics) && flat_distance(feet, player.feet) <= touching &&
         std::abs(feet.y - player.feet.y) <= touching;
}

}  // namespace packraid::pack
