#include "sim/session/internal/interaction.hpp"

#include <algorithm>
#include <utility>

#include "sim/session/internal/doors.hpp"
#include "sim/session/internal/expect.hpp"
#include "sim/session/internal/game/entities.hpp"
#include "sim/session/internal/game/hooks.hpp"
#include "sim/session/internal/harm.hpp"
#include "sim/session/reach.hpp"

namespace packraid::session {
namespace {

/// The core is 0.
std::optional<EntityId> thing_in_reach(const SessionState& state, const Player& player, bool may_use_door) {
  const Stage& stage = *state.stage;
  const auto touches = [&](Vec3 point) {
    return can_touch(stage.terrain, state.rules.player, player, point);
  };
  for (const Player& other : state.players) {
    if (other.down && touches(other.position)) return entity_of(other.seat);
  }
  if (stage.core && touches(*stage.core)) return EntityId{};
  for (const squad::Stash& stash : stage.enemies.stashes()) {
    if (stash.items > 0 && touches(stash.position)) return stash.id;
  }
  if (const std::optional<EntityId> games_own = game_entity_in_reach(state, player)) return games_own;
  const Door* door =
      may_use_door ? door_in_reach(stage.terrain, state.rules.player, player, stage.doors) : nullptr;
  return door != nullptr ? std::optional(door->id) : std::nullopt;
}

void tend(SessionState& state, Player& helper, Player& fallen) {
  if (!fallen.down) return;
  state.avatar(fallen).tended_at = state.now;
  if (++fallen.revive_progress < state.rules.player.revive_time) return;
  const int health = std::min(state.rules.player.revive_health, state.rules.player.health);
  revive_player(state, fallen, scale_points(health, state.avatar(fallen).loadout.health_percent), &helper);
}

void take_core(SessionState& state, const Player& player) {
  std::optional<Vec3>& core = state.stage->core;
  if (!core) return;
  state.cue(CueKind::core, entity_of(player.seat), {}, 0, *core);
  state.core_taken_by = player.seat;
  keep_remains(state, EntityId{});
  core.reset();
}

void loot_stash(SessionState& state, Player& player, squad::Stash stash) {
  state.cue(CueKind::loot, entity_of(player.seat), stash.id, stash.items, stash.position);
  if (stash.corpse) keep_remains(state, stash.id);
  add_to_score(player.score.items, expect(state.stage->enemies.take_items(stash.id)));
  post_event(state, event::Looted{entity_of(player.seat), stash.id, stash.items});
}

}  // namespace

void interact(SessionState& state, Player& player) {
  const Stage& stage = *state.stage;
  // A press that began with something else must not go on to swing a door.
  const bool may_use_door = !std::exchange(state.avatar(player).interacting, !stage.doors.empty());
  const std::optional<EntityId> thing = thing_in_reach(state, player, may_use_door);
  if (!rules_allow_interaction(state, player, thing) || !thing || player.down) return;
  if (const std::optional<Seat> seat = seat_of(*thing)) return tend(state, player, *state.find_player(*seat));
  if (*thing == EntityId{}) return take_core(state, player);
  if (const Door* door = find_by_id(stage.doors, *thing))
    return use_door(state, door->index, !door->open, entity_of(player.seat));
  const std::span<const squad::Stash> stashes = stage.enemies.stashes();
  if (const auto stash = std::ranges::find(stashes, *thing, &squad::Stash::id); stash != stashes.end())
    loot_stash(state, player, *stash);
}

}  // namespace packraid::session
