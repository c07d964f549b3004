#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"
#include "sim/session/internal/doors.hpp"
#include "sim/session/internal/game/arguments.hpp"
#include "sim/session/movement.hpp"

// How a game's rules find paths and work doors.
namespace packraid::session {

Result<const world::Path*> GameControls::find_path(Vec3 from, Vec3 to,
                                                   std::optional<std::size_t> enemy_type) {
  TRY(check_point("the start of a path", from));
  TRY(check_point("the end of a path", to));
  if (enemy_type && *enemy_type >= rules().enemies.size())
    return fail("BAD_ARGUMENT", "there is no enemy type {}", *enemy_type);
  GameState& game = *state_.game;
  pack::Enemies& enemies = state_.stage->enemies;
  // The other half is the enemies' whatever the rules do, so that none can keep them from moving.
  if (game.tick.path_queries >= rules().tactics.queries_per_tick / 2 || !enemies.spend_path_query())
    return fail("PATH_BUDGET_SPENT", "this tick's budget of path queries is spent");
  ++game.tick.path_queries;
  state_.audit.path_queries = enemies.audit().path_queries;

  const world::Agent agent =
      enemy_type ? terrain().level().agent_of(agent_size(rules().enemies[*enemy_type])).value()
                 : player_agent;
  const auto start = terrain().project(agent, from);
  const auto end = start ? terrain().project_reachable(agent, *start, to) : std::nullopt;
  if (!end || terrain().find_path(agent, *start, *end, game.found_path) != world::PathOutcome::found)
    return fail("NO_PATH", "there is no path");
  return &game.found_path;
}

Result<bool> GameControls::set_door_open(EntityId door, bool open) {
  TRY(existing_entity(state_, door, {EntityKind::door}));
  TRY(check_cue_room(state_));
  const Door& moved = *find_by_id(state_.stage->doors, door);
  move_door(state_, moved.index, open, {});
  return moved.open == open;
}

Status GameControls::set_door_locked(EntityId door, bool locked) {
  TRY(existing_entity(state_, door, {EntityKind::door}));
  Door& changed = *find_by_id(state_.stage->doors, door);
  changed.locked = locked;
  state_.stage->terrain.set_door_locked(changed.index, locked);
  return {};
}

}  // namespace packraid::session
