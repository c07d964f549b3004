#include "sim/session/internal/doors.hpp"

#include "sim/session/internal/game/hooks.hpp"
#include "sim/session/internal/moving.hpp"

namespace packraid::session {

void move_door(SessionState& state, std::size_t door, bool open, EntityId by) {
  Stage& stage = *state.stage;
  Door& shown = stage.doors.at(door);
  if (shown.open == open || (!open && would_hit_someone(state, shown.box))) return;
  shown.open = open;
  stage.terrain.set_door_open(door, open);
  stage.terrain.set_door_locked(door, shown.locked);
  state.cue(open ? CueKind::door_opened : CueKind::door_shut, by, shown.id, 0, shown.box.position);
  post_event(state, event::DoorMoved{shown.id, by, open});
}

void use_door(SessionState& state, std::size_t door, bool open, EntityId by) {
  if (!state.stage->doors.at(door).locked) move_door(state, door, open, by);
}

}  // namespace packraid::session
