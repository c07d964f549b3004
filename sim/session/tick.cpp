#include "sim/session/tick.hpp"

#include <array>
#include <utility>

#include "sim/pack/attacks.hpp"
#include "sim/pack/destination.hpp"
#include "sim/pack/intent.hpp"
#include "sim/pack/knowledge.hpp"
#include "sim/pack/paths.hpp"
#include "sim/pack/projectiles.hpp"
#include "sim/pack/walking.hpp"
#include "sim/session/absence.hpp"
#include "sim/session/cover.hpp"
#include "sim/session/patrols.hpp"
#include "sim/session/players.hpp"
#include "sim/session/run.hpp"

namespace packraid::session {
namespace {

void respawn_members(Game& game) {
  Stage& stage = *game.stage;
  for (std::size_t i = 0; i < stage.berths.size(); ++i) {
    const std::optional<Ticks> due = stage.berths[i].respawn_at;
    if (due && game.now >= *due) stage.spawn(i, game.now, game.ids);
  }
}

void hear_footsteps(Game& game, const pack::Field& field) {
  for (const pack::Quarry& player : field.players) {
    if (std::exchange(game.avatars[player.seat.value].walked, false)) {
      pack::hear(game.stage->horde, field, player.seat, player.body.feet, game.rules.player.step_noise);
    }
  }
}

void carry_out(Game& game, const pack::Event& event) {
  constexpr std::array cue_of{CueKind::windup, CueKind::cancel, CueKind::launch, CueKind::strike,
                              CueKind::impact};
  const EntityId player = event.player ? entity_of(*event.player) : EntityId{};
  if (event.kind == pack::EventKind::hit) {
    hurt_player(game, *game.find_player(*event.player), event);
  } else if (event.kind == pack::EventKind::lost_sight) {
    game.stage->catalog.add_hunt(player, event.position);
  } else {
    game.cue(cue_of.at(static_cast<std::size_t>(event.kind)), event.source, player, event.amount,
             event.position, event.attack);
  }
}

void play_enemies(Game& game) {
  pack::Horde& horde = game.stage->horde;
  const pack::Field field = game.field();
  const bool deciding = pack::is_decision_tick(game.now);
  if (deciding) topple_sealing_cover(game);
  if (deciding) pack::sample_sight(horde, field);  // Every member looks before any acts.
  if (deciding) hear_footsteps(game, field);
  pack::resolve_intents(horde, field);
  if (deciding) direct_squads(game);
  pack::choose_destinations(horde, field);
  pack::plan_paths(horde, field);
  pack::move_members(horde, field);
  pack::attack(horde, field);
  pack::fly_projectiles(horde, field);
  for (const pack::Event& event : game.events) carry_out(game, event);
}

void clear_last_tick(Game& game) {
  game.cues.clear();
  game.events.clear();
  game.audit.attacks.clear();
  game.audit.path_queries = game.audit.most_queries_in_a_call = 0;
}

}  // namespace

void run_tick(Game& game) {
  ++game.now;
  clear_last_tick(game);
  if (game.phase == Phase::waiting) begin_play_when_ready(game);
  track_absences(game);
  apply_inputs(game);
  if (game.phase == Phase::playing) {
    play_enemies(game);
    recharge_shields(game);
    judge_run(game);
  }
  if (game.phase == Phase::playing) respawn_members(game);
  game.stage->history.record(game.now, game.stage->horde.members);
  game.publish_enemies();
}

}  // namespace packraid::session
