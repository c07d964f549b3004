#include "sim/session/internal/game/entities.hpp"

#include <utility>

#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"
#include "sim/session/internal/game/arguments.hpp"
#include "sim/session/internal/game/fields.hpp"
#include "sim/session/internal/moving.hpp"
#include "sim/session/movement.hpp"
#include "sim/session/reach.hpp"

namespace packraid::session {

void keep_remains(SessionState& state, EntityId id) {
  if (state.game) keep_remains(state, view_of_entity(state, id).value());
}

void keep_remains(SessionState& state, EntityView last) {
  last.exists = false;
  std::vector<FieldValue> fields = take_fields(*state.game, last.id);
  state.game->remains.push_back({std::move(last), std::move(fields)});
}

Result<EntityId> add_game_entity(SessionState& state, GameEntity entity) {
  std::vector<GameEntity>& entities = state.game->stage.entities;
  if (entity.kind >= state.rules.declared.kinds.size())
    return fail("BAD_ARGUMENT", "the game declares no kind {}", entity.kind);
  TRY(check_point("the position", entity.position));
  TRY(check_room("entities of the game's own kinds", entities.size(), max_game_entities));
  entity.id = state.ids.next();
  entities.push_back(entity);
  return entity.id;
}

void remove_game_entity(SessionState& state, EntityId id) {
  keep_remains(state, id);
  std::erase_if(state.game->stage.entities, [&](const GameEntity& entity) { return entity.id == id; });
}

std::optional<EntityId> game_entity_in_reach(const SessionState& state, const Player& player) {
  if (!state.game) return std::nullopt;
  std::optional<EntityId> nearest;
  float least = HUGE_VALF;
  for (const GameEntity& entity : state.game->stage.entities) {
    const float distance = glm::distance(entity.position, player.position);
    if (!state.rules.declared.kinds[entity.kind].interactive || distance >= least ||
        !can_touch(state.stage->terrain, state.rules.player, player, entity.position))
      continue;
    nearest = entity.id;
    least = distance;
  }
  return nearest;
}

Result<EntityId> GameControls::spawn(std::size_t kind, Vec3 position, EntityId owner) {
  if (owner != EntityId{}) TRY(existing_player(state_, owner));
  return add_game_entity(state_, {.kind = kind, .position = position, .source = owner});
}

Status GameControls::place(EntityId id, Vec3 position) {
  TRY(check_point("the position", position));
  if (TRY(existing_entity(state_, id, {EntityKind::player, EntityKind::game})).kind == EntityKind::game) {
    GameEntity& entity = *find_by_id(state_.game->stage.entities, id);
    if (entity.source != EntityId{} && !seat_of(entity.source))
      return fail("BAD_ARGUMENT", "what an enemy has launched only flies, and cannot be placed");
    entity.facing = pack::direction_or(flat(position - entity.position), entity.facing);
    entity.position = position;
    return {};
  }
  const std::optional<world::NavPoint> floor = terrain().project(player_agent, position);
  if (!floor) {
    return fail("NO_FLOOR", "there is no floor for a player within {} m of [{}, {}, {}]",
                world::Reach{}.sideways_m, position.x, position.y, position.z);
  }
  Player& player = *state_.find_player(*seat_of(id));
  stand_player_at(state_, player, state_.avatar(player), *floor);
  state_.game->tick.placed.set(player.seat.value);
  state_.update_targets();
  return {};
}

Status GameControls::remove(EntityId id) {
  if (TRY(existing_entity(state_, id, {EntityKind::enemy, EntityKind::game})).kind == EntityKind::game) {
    remove_game_entity(state_, id);
    return {};
  }
  keep_remains(state_, id);
  return state_.stage->enemies.remove(id);
}

}  // namespace packraid::session
