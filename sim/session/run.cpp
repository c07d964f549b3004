#include "sim/session/run.hpp"

#include <algorithm>

#include "sim/session/players.hpp"

namespace packraid::session {
namespace {

/// Cues and events that a busy tick raises for each enemy or seat.
constexpr std::size_t usual_cues_each = 4;

void open_stage(Game& game, std::size_t index) {
  game.stage_index = index;
  game.core_taken_by.reset();
  game.stage.emplace(game.rules, game.plan.stages[index], game.now, game.ids, game.random);
  const std::size_t members = game.stage->horde.members.size();
  game.cues.reserve(usual_cues_each * (members + max_seats));
  game.events.reserve(usual_cues_each * members);
  game.audit.attacks.reserve(members);
}

void start_stage(Game& game) {
  game.stage->start(game.now, game.rules.tactics);
  game.cue(CueKind::stage, {}, {}, static_cast<int>(game.stage_index),
           game.stage->player_spawns.front().position);
}

bool is_goal_met(const Game& game) {
  if (game.plan.stages[game.stage_index].goal != Goal::cleared) return game.core_taken_by.has_value();
  return std::ranges::none_of(game.stage->horde.members, &pack::Member::alive);
}

void pay_rewards(Game& game) {
  const int reward = game.plan.stages[game.stage_index].reward;
  for (Player& player : game.players) {
    player.score.rewards += reward;
    game.cue(CueKind::reward, {}, entity_of(player.seat), reward, player.position);
  }
}

void enter_stage(Game& game, Player& player, Avatar& avatar) {
  player.down = false;
  player.revive_progress = {};
  player.health = game.rules.player.health;
  avatar.cover.clear();
  avatar.acts_from = {};
  if (avatar.absence) avatar.absence.emplace();
  place_at_spawn(game, player, avatar);
}

void travel(Game& game) {
  open_stage(game, game.stage_index + 1);
  for (Player& player : game.players) enter_stage(game, player, game.avatar(player));
  for (Leaver& leaver : game.leavers) {
    enter_stage(game, leaver.player, leaver.avatar);
    leaver.unreplaced = false;
  }
  game.muster_quarry();
  start_stage(game);
}

}  // namespace

void start_run(Game& game) {
  game.random = Random(game.seed + game.epoch++);
  game.phase = Phase::waiting;
  game.results.reset();
  game.ids = {};
  game.last_cue = 0;
  game.cues.clear();
  game.audit = {};
  game.leavers.clear();
  open_stage(game, 0);
  for (Player& player : game.players) seat_afresh(game, player);
  game.muster_quarry();
  game.publish_enemies();
}

void seat_afresh(Game& game, Player& player) {
  player = {.seat = player.seat, .connected = player.connected, .health = game.rules.player.health};
  Avatar& avatar = game.avatar(player);
  avatar = {.participant = avatar.participant};
  if (!player.connected) avatar.absence.emplace();
  avatar.waiting.reserve(game.rules.player.step_credit.count() + ticks_per_second);
  avatar.cover.reserve(game.rules.cover.per_player);
  place_at_spawn(game, player, avatar);
}

void begin_play_when_ready(Game& game) {
  if (std::ranges::count_if(game.players, &Player::connected) < game.plan.start_players) return;
  game.phase = Phase::playing;
  game.started_at = game.now;
  start_stage(game);
}

void judge_run(Game& game) {
  if (is_goal_met(game)) {
    pay_rewards(game);
    if (game.stage_index + 1 < game.plan.stages.size()) return travel(game);
    game.cue(CueKind::victory, {}, {}, 0, {});
    finish_run(game, Phase::victory);
  } else if (!game.players.empty() && std::ranges::all_of(game.players, &Player::down)) {
    game.cue(CueKind::defeat, {}, {}, 0, {});
    finish_run(game, Phase::defeat);
  }
}

void finish_run(Game& game, Phase outcome) {
  const int cleared = static_cast<int>(game.stage_index) + (outcome == Phase::victory ? 1 : 0);
  game.results =
      Results{outcome, cleared, game.phase == Phase::playing ? game.now - game.started_at : Ticks{}};
  for (const Player& player : game.players)
    game.results->players.push_back({player.seat, player.score, game.avatar(player).participant});
  for (const Leaver& leaver : game.leavers)
    game.results->players.push_back(
        {leaver.player.seat, leaver.player.score, leaver.avatar.participant, true});
  game.phase = outcome;
}

}  // namespace packraid::session
