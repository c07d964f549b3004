#include "sim/session/internal/game/course.hpp"

#include <utility>

#include "sim/session/internal/game/areas.hpp"
#include "sim/session/internal/game/entities.hpp"
#include "sim/session/internal/game/fields.hpp"
#include "sim/session/internal/game/flight.hpp"
#include "sim/session/internal/game/hooks.hpp"
#include "sim/session/internal/game/packs.hpp"

namespace packraid::session {
namespace {

/// Tells the rules the last of each entity that has gone, and then forgets it.
void bury_remains(SessionState& state) {
  std::vector<Remains>& remains = state.game->remains;
  for (tell_rules(state); !remains.empty();) {
    const std::size_t count = remains.size();  // The rules may add to them.
    for (std::size_t i = 0; i < count; ++i) leave_areas(state, remains[i].view.id);
    tell_rules(state);
    for (std::size_t i = 0; i < count; ++i) {
      if (!view_of_entity(state, remains[i].view.id).value().exists)
        post_event(state, event::Gone{remains[i].view.id});
    }
    tell_rules(state);
    remains.erase(remains.begin(), remains.begin() + count);
  }
}

/// Leavers come first, since a newcomer may have the seat of one.
void announce_seats(SessionState& state) {
  for (const Remains& leaver : state.game->remains) post_event(state, event::Left{leaver.view.id});
  bury_remains(state);
  for (const Player& player : state.players) {
    GameAvatar& avatar = state.avatar(player).game;
    if (std::exchange(avatar.announced, true)) continue;
    for (const FieldValue& kept : std::exchange(avatar.kept_fields, {}))
      store_field(*state.game, {entity_of(player.seat), kept.field, kept.value});
    post_event(state, event::Joined{entity_of(player.seat), avatar.has_left});
  }
  tell_rules(state);
}

}  // namespace

void start_game_run(SessionState& state) {
  if (!state.rules.game_rules) return;
  GameState& game = state.game ? *state.game : state.game.emplace();
  stop_rules(game);
  game = {.goals_revision = game.goals_revision, .earlier_cost = game.earlier_cost};
  state.ids.next();  // That of the session itself.
}

void open_game_stage(SessionState& state) {
  if (!state.game) return;
  GameState& game = *state.game;
  const StagePlan& plan = state.plan.stages[state.stage_index];
  game.stage = {.goal = plan.goal};
  ++game.goals_revision;
  std::erase_if(game.fields, [](const FieldValue& field) { return field.entity > session_entity; });
  for (std::size_t pack = 0; pack < plan.packs.size(); ++pack)
    record_pack(state, pack, plan.packs[pack].name);
}

void begin_game_play(SessionState& state) {
  if (!state.game) return;
  start_rules(state);
  post_event(state, event::RunStarted{});
  announce_seats(state);
}

void announce_stage(SessionState& state) {
  if (!state.game) return;
  post_event(state, event::StageStarted{state.stage_index});
  announce_new_enemies(state);
  tell_rules(state);
}

void announce_cleared_stage(SessionState& state) {
  post_event(state, event::StageCleared{state.stage_index});
  tell_rules(state);
}

void close_game_stage(SessionState& state) {
  if (!state.game) return;
  bury_remains(state);
  std::vector<EntityId> ids;
  for (const EntityKind kind : {EntityKind::enemy, EntityKind::door, EntityKind::container,
                                EntityKind::corpse, EntityKind::core, EntityKind::game}) {
    GameControls(state).list(kind, ids);
    for (const EntityId id : ids) post_event(state, event::Gone{id});
  }
  tell_rules(state);
}

void announce_outcome(SessionState& state, bool victory) {
  post_event(state, event::RunEnded{victory});
  tell_rules(state);
}

void note_leaver(SessionState& state, const Player& player) {
  GameAvatar& avatar = state.avatar(player).game;
  if (!avatar.announced) return;
  const EntityId id = entity_of(player.seat);
  keep_remains(state, id);
  avatar = {.has_left = true,
            .bonus = avatar.bonus,
            .queued_movement = avatar.queued_movement,
            .kept_fields = state.game->remains.back().fields};
  // Whoever takes the seat must not be shown its owner's fields, nor earn its kills.
  for (GameEntity& entity : state.game->stage.entities) {
    if (entity.source == id) entity.source = {};
  }
}

void begin_game_tick(SessionState& state) {
  if (!state.game) return;
  state.game->tick = {};
  state.game->lines.clear();
  if (!are_rules_running(state)) return;
  state.game->rules->begin_tick();
  announce_seats(state);
  for (const Player& player : state.players) {
    if (!is_standing(player)) report_buttons(state, player, 0);
  }
}

void before_enemies(SessionState& state) {
  post_event(state, event::Ticked{});
  tell_rules(state);
}

void after_enemies(SessionState& state) {
  if (!are_rules_running(state)) return;
  tell_rules(state);
  announce_contacts_and_intents(state);
  fly_game_entities(state);
  announce_crossings(state);
  tell_rules(state);
}

void end_game_tick(SessionState& state) {
  if (!state.game) return;
  if (are_rules_running(state)) announce_new_enemies(state);
  bury_remains(state);
  // What is left of them may differ from one process to another, as after running out of memory.
  if (state.game->fault) stop_rules(*state.game);
}

}  // namespace packraid::session
