#include "sim/session/internal/tick.hpp"

#include <array>
#include <utility>

#include "sim/session/internal/absence.hpp"
#include "sim/session/internal/cover.hpp"
#include "sim/session/internal/doors.hpp"
#include "sim/session/internal/expect.hpp"
#include "sim/session/internal/game/course.hpp"
#include "sim/session/internal/game/entities.hpp"
#include "sim/session/internal/game/hooks.hpp"
#include "sim/session/internal/harm.hpp"
#include "sim/session/internal/moving.hpp"
#include "sim/session/internal/players.hpp"
#include "sim/session/internal/run.hpp"

namespace packraid::session {
namespace {

void report_footsteps(SessionState& state) {
  for (const pack::Target& player : state.targets) {
    if (!std::exchange(state.avatars[player.seat.value].walked, false)) continue;
    const float range = step_noise_of(state.rules.player, *state.find_player(player.seat));
    expect(state.stage->enemies.noise(player.seat, player.body.feet, range));
  }
}

void apply_event(SessionState& state, const pack::Event& event) {
  constexpr std::array cue_of{CueKind::windup, CueKind::cancel, CueKind::launch, CueKind::strike,
                              CueKind::impact};
  if (event.kind == pack::EventKind::hit) {
    hurt_player(state, *state.find_player(*event.player), event);
  } else if (event.kind == pack::EventKind::open_door) {
    use_door(state, event.amount, true, event.source);
  } else if (event.kind != pack::EventKind::lost_sight) {
    const bool is_blow = event.kind == pack::EventKind::strike;
    state.cue(cue_of.at(static_cast<std::size_t>(event.kind)), event.source,
              event.player ? entity_of(*event.player) : EntityId{},
              is_blow ? enemy_damage(state, event.amount) : event.amount, event.position, event.attack);
  }
}

void report_looting(SessionState& state, const pack::Looting& looting) {
  const auto& [member, stash, items, position] = looting;
  state.cue(CueKind::loot, member, stash, items, position);
  if (state.game && !view_of_entity(state, stash))
    keep_remains(state, {.id = stash, .kind = EntityKind::corpse, .position = position, .items = items});
  post_event(state, event::Looted{member, stash, items});
}

void play_enemies(SessionState& state) {
  pack::Enemies& enemies = state.stage->enemies;
  if (pack::is_decision_tick(state.now)) {
    topple_sealing_cover(state);
    report_footsteps(state);
  }
  enemies.step();
  const std::span<const pack::Event> events = enemies.events();
  state.events.assign(events.begin(), events.end());
  state.audit = enemies.audit();
  for (const pack::Looting& looting : enemies.lootings()) report_looting(state, looting);
  for (const pack::Event& event : state.events) apply_event(state, event);
}

void begin_tick(SessionState& state) {
  ++state.now;
  state.stage->enemies.begin_tick();
  state.cues.clear();
  state.events.clear();
  clear(state.audit);
}

}  // namespace

void run_tick(SessionState& state) {
  begin_tick(state);
  begin_game_tick(state);
  if (state.phase == Phase::waiting) begin_play_when_ready(state);
  track_absences(state);
  apply_inputs(state);
  if (state.phase == Phase::playing) {
    before_enemies(state);
    play_enemies(state);
    after_enemies(state);
    recharge_shields(state);
    judge_run(state);
  }
  if (state.phase == Phase::playing) state.stage->enemies.respawn_due();
  end_game_tick(state);
  state.stage->history.record(state.now, state.stage->enemies.bodies());
  state.publish_enemies();
}

}  // namespace packraid::session
