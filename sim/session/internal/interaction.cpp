#include "sim/session/internal/interaction.hpp"

#include <algorithm>
#include <utility>

#include "sim/session/internal/doors.hpp"
#include "sim/session/internal/expect.hpp"
#include "sim/session/reach.hpp"

namespace packraid::session {
namespace {

void tend(SessionState& state, Player& helper, Player& fallen) {
  state.avatar(fallen).tended_at = state.now;
  if (++fallen.revive_progress < state.rules.player.revive_time) return;
  fallen.down = false;
  fallen.revive_progress = {};
  const int health = std::min(state.rules.player.revive_health, state.rules.player.health);
  fallen.health = scale_points(health, state.avatar(fallen).loadout.health_percent);
  state.avatar(fallen).hurt_at = state.now;
  ++helper.score.revives;
  state.update_targets();  // It may shoot later in this very tick.
  state.cue(CueKind::revive, entity_of(helper.seat), entity_of(fallen.seat), fallen.health, fallen.position);
}

}  // namespace

void interact(SessionState& state, Player& player) {
  Stage& stage = *state.stage;
  const auto touches = [&](Vec3 point) {
    return can_touch(stage.terrain, state.rules.player, player, point);
  };
  // A press that began with something else must not go on to swing a door.
  const bool may_use_door = !std::exchange(state.avatar(player).interacting, !stage.doors.empty());
  for (Player& other : state.players) {
    if (other.down && touches(other.position)) return tend(state, player, other);
  }
  if (stage.core && touches(*stage.core)) {
    state.cue(CueKind::core, entity_of(player.seat), {}, 0, *stage.core);
    state.core_taken_by = player.seat;
    stage.core.reset();
    return;
  }
  const std::span<const squad::Stash> stashes = stage.enemies.stashes();
  const auto stash = std::ranges::find_if(stashes, [&](const squad::Stash& candidate) {
    return candidate.items > 0 && touches(candidate.position);
  });
  if (stash == stashes.end()) {
    if (may_use_door) use_door(state, player);
    return;
  }
  state.cue(CueKind::loot, entity_of(player.seat), stash->id, stash->items, stash->position);
  add_to_score(player.score.items, expect(stage.enemies.take_items(stash->id)));
}

}  // namespace packraid::session
