#include "sim/session/internal/doors.hpp"

#include "sim/session/internal/moving.hpp"
#include "sim/session/reach.hpp"

namespace packraid::session {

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
  if (const Door* door = door_in_reach(stage.terrain, state.rules.player, player, stage.doors))
    set_door(state, door->index, !door->open, entity_of(player.seat));
}

}  // namespace packraid::session
