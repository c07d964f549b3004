#include "sim/session/internal/run.hpp"

#include <algorithm>
#include <utility>

#include "sim/session/internal/game/course.hpp"
#include "sim/session/internal/players.hpp"

namespace packraid::session {
namespace {

/// Cues and events that a busy tick raises for each enemy or seat.
constexpr std::size_t usual_cues_each = 4;

void open_stage(SessionState& state, std::size_t index) {
  state.stage_index = index;
  state.core_taken_by.reset();
  state.stage.emplace(state.rules, state.plan.stages[index], state.now, state.ids, state.random);
  const std::size_t members = state.stage->enemies.bodies().size();
  state.cues.reserve(usual_cues_each * (members + max_seats));
  state.events.reserve(usual_cues_each * members);
  state.audit.attacks.reserve(members);
  open_game_stage(state);
}

void start_stage(SessionState& state) {
  state.stage->party_size = state.players.size();
  state.stage->enemies.start_clocks();
  state.cue(CueKind::stage, {}, {}, static_cast<int>(state.stage_index),
            state.stage->player_spawns.front().position);
}

bool is_goal_met(const SessionState& state) {
  if (state.game && state.game->stage.completed) return true;
  if (state.stage_goal() != Goal::cleared) return state.core_taken_by.has_value();
  return std::ranges::none_of(state.stage->enemies.bodies(), &pack::Body::alive);
}

void pay_rewards(SessionState& state) {
  for (Player& player : state.players) {
    const int reward =
        state.plan.stages[state.stage_index].reward + std::exchange(state.avatar(player).game.bonus, 0);
    player.score.rewards += reward;
    state.cue(CueKind::reward, {}, entity_of(player.seat), reward, player.position);
  }
}

void enter_stage(SessionState& state, Player& player, Avatar& avatar) {
  player.down = false;
  player.revive_progress = {};
  player.health = max_health(state.rules.player, avatar.loadout);
  avatar.cover.clear();
  avatar.acts_from = {};
  avatar.game.bonus = 0;
  if (avatar.absence) avatar.absence.emplace();
  place_at_spawn(state, player, avatar);
}

void travel(SessionState& state) {
  close_game_stage(state);
  open_stage(state, state.stage_index + 1);
  for (Player& player : state.players) enter_stage(state, player, state.avatar(player));
  for (Leaver& leaver : state.leavers) {
    enter_stage(state, leaver.player, leaver.avatar);
    leaver.unreplaced = false;
  }
  state.update_targets();
  start_stage(state);
  announce_stage(state);
}

void decide_run(SessionState& state, bool victory) {
  announce_outcome(state, victory);
  state.cue(victory ? CueKind::victory : CueKind::defeat, {}, {}, 0, {});
  finish_run(state, victory ? Phase::victory : Phase::defeat);
}

}  // namespace

void start_run(SessionState& state) {
  state.random = Random(state.seed + state.epoch++);
  state.phase = Phase::waiting;
  state.results.reset();
  state.ids = {};
  state.last_cue = 0;
  state.cues.clear();
  state.audit = {};
  state.leavers.clear();
  start_game_run(state);
  open_stage(state, 0);
  for (Player& player : state.players) seat_afresh(state, player);
  state.update_targets();
  state.publish_enemies();
}

void seat_afresh(SessionState& state, Player& player) {
  player = {.seat = player.seat, .connected = player.connected};
  Avatar& avatar = state.avatar(player);
  const Loadout loadout = avatar.loadout;
  avatar = {.participant = avatar.participant};
  equip(state, player, loadout);
  if (!player.connected) avatar.absence.emplace();
  avatar.waiting.reserve(state.rules.player.step_credit.count() + ticks_per_second);
  avatar.cover.reserve(state.rules.cover.per_player);
  place_at_spawn(state, player, avatar);
}

void begin_play_when_ready(SessionState& state) {
  if (state.start_held) return;
  if (std::ranges::count_if(state.players, &Player::connected) < state.plan.start_players) return;
  state.phase = Phase::playing;
  state.started_at = state.now;
  start_stage(state);
  begin_game_play(state);
  announce_stage(state);
}

void judge_run(SessionState& state) {
  const auto rules_say = [&](bool victory) { return state.game && state.game->victory == victory; };
  if (rules_say(false)) return decide_run(state, false);
  if (rules_say(true) || is_goal_met(state)) {
    announce_cleared_stage(state);
    if (rules_say(false)) return decide_run(state, false);
    pay_rewards(state);
    if (rules_say(true) || state.stage_index + 1 == state.plan.stages.size()) return decide_run(state, true);
    travel(state);
  } else if (!state.players.empty() && std::ranges::all_of(state.players, &Player::down)) {
    decide_run(state, false);
  }
}

Results results_of(const SessionState& state, Phase outcome) {
  const int cleared = static_cast<int>(state.stage_index) + (outcome == Phase::victory ? 1 : 0);
  Results results{outcome, cleared, state.phase == Phase::playing ? state.now - state.started_at : Ticks{}};
  for (const Player& player : state.players)
    results.players.push_back({player.seat, player.score, state.avatar(player).participant});
  for (const Leaver& leaver : state.leavers)
    results.players.push_back({leaver.player.seat, leaver.player.score, leaver.avatar.participant, true});
  return results;
}

void finish_run(SessionState& state, Phase outcome) {
  state.results = results_of(state, outcome);
  state.phase = outcome;
}

}  // namespace packraid::session
