#include "sim/session/internal/doors.hpp"

#include <algorithm>

#include "sim/session/internal/moving.hpp"
#include "sim/session/movement.hpp"
#include "sim/world/shapes.hpp"

namespace packraid::session {
namespace {

/// A door is looked at this far in front of its face, so that it does not hide itself.
constexpr float handle_gap_m = 0.05F;

/// The point of a box that is nearest to another.
Vec3 nearest_on_box(const world::Cover& box, Vec3 point) {
  const Vec2 along = world::x_axis_of(box);
  const Vec2 across{-along.y, along.x};
  const Vec2 offset = flat(point - box.position);
  const Vec2 within = along * std::clamp(glm::dot(offset, along), -box.size.x / 2, box.size.x / 2) +
                      across * std::clamp(glm::dot(offset, across), -box.size.z / 2, box.size.z / 2);
  return box.position + Vec3{within.x, std::clamp(point.y - box.position.y, 0.0F, box.size.y), within.y};
}

}  // namespace

void set_door(SessionState& state, std::size_t door, bool open, EntityId by) {
  Stage& stage = *state.stage;
  Door& shown = stage.doors.at(door);
  if (shown.open == open || (!open && would_hit_someone(state, shown.box))) return;
  shown.open = open;
  stage.terrain.set_door_open(door, open);
  state.cue(open ? CueKind::door_opened : CueKind::door_shut, by, shown.id, 0, shown.box.position);
}

void use_door(SessionState& state, const Player& player) {
  const Stage& stage = *state.stage;
  const Vec3 eye = eye_of(state.rules.player, player);
  const Door* nearest = nullptr;
  float least = state.rules.player.interact_reach;
  for (const Door& door : stage.doors) {
    const Vec3 touched = nearest_on_box(door.box, eye);
    const float distance = glm::distance(eye, touched);
    if (distance > least) continue;
    const Vec3 handle = touched + pack::direction_or(eye - touched, Vec3{}) * handle_gap_m;
    if (!stage.terrain.line_of_sight(eye, handle)) continue;
    nearest = &door;
    least = distance;
  }
  if (nearest != nullptr) set_door(state, nearest->index, !nearest->open, entity_of(player.seat));
}

}  // namespace packraid::session
