#include <algorithm>
#include <array>

#include "sim/session/internal/game/entities.hpp"
#include "sim/session/movement.hpp"

namespace packraid::session {
namespace {

EntityView view_of_player(const SessionState& state, const Player& player) {
  const Avatar& avatar = state.avatar(player);
  const PlayerRules& rules = state.rules.player;
  return {.id = entity_of(player.seat),
          .kind = EntityKind::player,
          .type = player.weapon,
          .name = avatar.loadout.id,
          .position = player.position,
          .eye = eye_of(rules, player),
          .facing = player.aim,
          .health = player.health,
          .max_health = max_health(rules, avatar.loadout),
          .items = player.score.items,
          .participant = avatar.participant,
          .shield = player.shield,
          .max_shield = max_shield(rules, avatar.loadout),
          .down = player.down,
          .connected = player.connected,
          .buttons = player.down ? 0 : avatar.game.buttons,
          .stance = player.stance,
          .score = player.score};
}

EntityView view_of_enemy(const SessionState& state, const pack::Enemy& enemy) {
  const pack::EnemyType& type = state.rules.enemies[enemy.type];
  return {.id = enemy.id,
          .kind = EntityKind::enemy,
          .type = enemy.type,
          .position = enemy.position,
          .eye = pack::raised(enemy.position, type.eye_height),
          .facing = {enemy.facing.x, 0, enemy.facing.y},
          .health = enemy.health,
          .max_health = type.health,
          .pack = state.game->stage.packs[enemy.pack].id,
          .intent = enemy.intent,
          .action = enemy.action,
          .target = enemy.target ? entity_of(*enemy.target) : EntityId{},
          .contacts = enemy.contacts};
}

EntityView view_at(EntityId id, EntityKind kind, Vec3 position) {
  return {.id = id, .kind = kind, .position = position, .eye = position, .facing = {0, 0, 1}};
}

EntityView view_of_game_entity(const GameEntity& entity) {
  EntityView view = view_at(entity.id, EntityKind::game, entity.position);
  view.type = entity.kind;
  view.facing = {entity.facing.x, 0, entity.facing.y};
  view.source = entity.source;
  view.velocity = entity.velocity;
  return view;
}

EntityView view_of_door(const Stage& stage, const Door& door) {
  EntityView view = view_at(door.id, EntityKind::door, door.box.position);
  view.name = stage.terrain.level().markers().doors[door.index].name;
  view.open = door.open;
  view.locked = door.locked;
  return view;
}

EntityKind kind_of_stash(const squad::Stash& stash) {
  return stash.corpse ? EntityKind::corpse : EntityKind::container;
}

std::optional<EntityView> view_in_stage(const SessionState& state, EntityId id) {
  const Stage& stage = *state.stage;
  if (id == EntityId{})
    return stage.core ? std::optional(view_at(id, EntityKind::core, *stage.core)) : std::nullopt;
  if (const GameEntity* entity = find_by_id(state.game->stage.entities, id))
    return view_of_game_entity(*entity);
  if (const auto enemy = stage.enemies.find(id)) return view_of_enemy(state, *enemy);
  if (const Door* door = find_by_id(stage.doors, id)) return view_of_door(stage, *door);
  for (const squad::Stash& stash : stage.enemies.stashes()) {
    if (stash.id != id) continue;
    EntityView view = view_at(id, kind_of_stash(stash), stash.position);
    view.items = stash.items;
    return view;
  }
  return std::nullopt;
}

/// Calls `visit` with the id, kind and position of each player, enemy and game entity.
template <class Visit>
void visit_movers(const SessionState& state, Visit visit) {
  for (const Player& player : state.players) {
    const EntityId id = entity_of(player.seat);
    // One who returns has no fields until it is announced, and may not yet have been seen to leave.
    const GameAvatar& avatar = state.avatar(player).game;
    if (avatar.has_left && !avatar.announced) continue;
    if (find_remains(state, id) == nullptr) visit(id, EntityKind::player, player.position);
  }
  for (const pack::Body& body : state.stage->enemies.bodies()) {
    if (body.alive) visit(body.id, EntityKind::enemy, body.shape.feet);
  }
  for (const GameEntity& entity : state.game->stage.entities)
    visit(entity.id, EntityKind::game, entity.position);
}

}  // namespace

std::string_view name_of(EntityKind kind) {
  return std::array{"session",   "player", "enemy", "door",
                    "container", "corpse", "core",  "one of the game's own"}
      .at(static_cast<std::size_t>(kind));
}

std::string_view kind_name(const EntityView& view, const Declarations& declared) {
  return view.kind == EntityKind::game ? declared.kinds.at(view.type).name : name_of(view.kind);
}

const Remains* find_remains(const SessionState& state, EntityId id) {
  if (!state.game) return nullptr;
  const std::vector<Remains>& remains = state.game->remains;
  const auto found = std::ranges::find(remains, id, [](const Remains& one) { return one.view.id; });
  return found == remains.end() ? nullptr : &*found;
}

std::optional<EntityView> view_of_entity(const SessionState& state, EntityId id) {
  const bool is_core_in_place =
      id == EntityId{} && state.stage->core;  // Each new core has the id of the last.
  if (const Remains* remains = is_core_in_place ? nullptr : find_remains(state, id)) return remains->view;
  if (id == session_entity) return view_at(id, EntityKind::session, {});
  const std::optional<Seat> seat = seat_of(id);
  if (!seat) return view_in_stage(state, id);
  const auto player = std::ranges::find(state.players, *seat, &Player::seat);
  return player == state.players.end() ? std::nullopt : std::optional(view_of_player(state, *player));
}

std::optional<EntityView> GameControls::view(EntityId id) const { return view_of_entity(state_, id); }

void GameControls::list(EntityKind kind, std::vector<EntityId>& ids) const {
  ids.clear();
  const auto add = [&](EntityId id, EntityKind its_kind, Vec3 /*position*/ = {}) {
    if (its_kind == kind) ids.push_back(id);
  };
  const Stage& stage = *state_.stage;
  visit_movers(state_, add);
  add(session_entity, EntityKind::session);
  if (stage.core) add({}, EntityKind::core);
  for (const Door& door : stage.doors) add(door.id, EntityKind::door);
  for (const squad::Stash& stash : stage.enemies.stashes()) add(stash.id, kind_of_stash(stash));
  std::ranges::sort(ids);
}

void GameControls::list_near(Vec3 point, float radius, std::vector<EntityId>& ids) const {
  thread_local std::vector<std::pair<float, EntityId>> near;
  near.clear();
  visit_movers(state_, [&](EntityId id, EntityKind /*kind*/, Vec3 position) {
    if (const float distance = glm::distance(position, point); distance <= radius)
      near.emplace_back(distance, id);
  });
  std::ranges::sort(near);
  ids.clear();
  for (const auto& [distance, id] : near) ids.push_back(id);
}

}  // namespace packraid::session
