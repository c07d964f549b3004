#include "sim/session/reach.hpp"

#include <algorithm>

#include "sim/pack/shapes.hpp"
#include "sim/session/movement.hpp"
#include "sim/world/shapes.hpp"

namespace packraid::session {
namespace {

/// A door is looked at this far in front of its face, so that it does not hide itself.
constexpr float door_handle_gap_m = 0.05F;

Vec3 nearest_point_of_box(const world::Cover& box, Vec3 point) {
  const Vec2 along = world::x_axis_of(box);
  const Vec2 across{-along.y, along.x};
  const Vec2 offset = flat(point - box.position);
  const Vec2 within = along * std::clamp(glm::dot(offset, along), -box.size.x / 2, box.size.x / 2) +
                      across * std::clamp(glm::dot(offset, across), -box.size.z / 2, box.size.z / 2);
  return box.position + Vec3{within.x, std::clamp(point.y - box.position.y, 0.0F, box.size.y), within.y};
}

}  // namespace

bool can_touch(const world::Terrain& terrain, const PlayerRules& rules, const Player& player, Vec3 point) {
  return glm::distance(player.position, point) <= rules.interact_reach &&
         terrain.line_of_sight(eye_of(rules, player), pack::raised(point, rules.height / 2));
}

const Door* door_in_reach(const world::Terrain& terrain, const PlayerRules& rules, const Player& player,
                          std::span<const Door> doors) {
  const Vec3 eye = eye_of(rules, player);
  const Door* nearest = nullptr;
  float least = rules.interact_reach;
  for (const Door& door : doors) {
    const Vec3 touched = nearest_point_of_box(door.box, eye);
    const float distance = glm::distance(eye, touched);
    if (distance > least) continue;
    const Vec3 handle = touched + pack::direction_or(eye - touched, Vec3{}) * door_handle_gap_m;
    if (!terrain.line_of_sight(eye, handle)) continue;
    nearest = &door;
    least = distance;
  }
  return nearest;
}

}  // namespace packraid::session
