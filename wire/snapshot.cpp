#include "wire/snapshot.hpp"

#include <algorithm>
#include <cmath>

#include "sim/session/session.hpp"
#include "wire/frames/entity_fields.hpp"
#include "wire/frames/game_messages.hpp"

namespace packraid::wire {
namespace {

using E = v1::Entity;
using Fields = decltype(EntityRow::fields);

std::int32_t yaw_toward(Vec2 facing) { return to_yaw(std::atan2(facing.x, facing.y)); }

std::int32_t entity_number(std::optional<Seat> seat) { return seat ? seat->value + 1 : 0; }

Fields& add_row(Snapshot& snapshot, EntityId id, std::int32_t kind, Vec3 position) {
  Fields& f = snapshot.entities.emplace_back(EntityRow{id.value}).fields;
  f[E::KIND] = kind;
  f[E::X] = to_centimetres(position.x);
  f[E::Y] = to_centimetres(position.y);
  f[E::Z] = to_centimetres(position.z);
  return f;
}

void add_player(Snapshot& snapshot, const session::Player& player) {
  Fields& f = add_row(snapshot, entity_of(player.seat), E::PLAYER, player.position);
  f[E::YAW] = yaw_toward(flat(player.aim));
  f[E::PITCH] = to_steps(std::atan2(player.aim.y, glm::length(flat(player.aim))));
  f[E::HEALTH] = player.health;
  f[E::SHIELD] = player.shield;
  const auto& [crouched, airborne, sprinting, dashing, climbing] = player.stance;
  f[E::FLAGS] = (player.down ? E::DOWN : 0) | (player.connected ? 0 : E::DISCONNECTED) |
                (crouched ? E::CROUCHED : 0) | (airborne ? E::AIRBORNE : 0) | (sprinting ? E::SPRINTING : 0) |
                (dashing ? E::DASHING : 0) | (climbing ? E::ON_LADDER : 0);
  f[E::REVIVE] = player.revive_progress.count();
  f[E::TYPE] = player.weapon;
  f[E::ITEMS] = player.score.items;
  f[E::REWARDS] = player.score.rewards;
}

void add_enemy(Snapshot& snapshot, const pack::Enemy& enemy) {
  Fields& f = add_row(snapshot, enemy.id, E::ENEMY, enemy.position);
  f[E::YAW] = yaw_toward(enemy.facing);
  f[E::ACTION] = static_cast<std::int32_t>(enemy.action);
  f[E::INTENT] = static_cast<std::int32_t>(enemy.intent);
  f[E::CONTACTS] = enemy.contacts;
  f[E::HEALTH] = enemy.health;
  f[E::TARGET] = entity_number(enemy.target);
  f[E::TYPE] = enemy.type;
  f[E::PACK] = enemy.pack;
  f[E::INDEX] = enemy.index;
}

Fields& add_box(Snapshot& snapshot, EntityId id, E::Kind kind, const world::Cover& box) {
  Fields& f = add_row(snapshot, id, kind, box.position);
  f[E::YAW] = to_yaw(box.yaw_rad);
  f[E::WIDTH] = to_centimetres(box.size.x);
  f[E::HEIGHT] = to_centimetres(box.size.y);
  f[E::DEPTH] = to_centimetres(box.size.z);
  return f;
}

void add_door(Snapshot& snapshot, const session::Door& door) {
  Fields& f = add_box(snapshot, door.id, E::DOOR, door.box);
  f[E::INDEX] = static_cast<std::int32_t>(door.index);
  f[E::FLAGS] = (door.open ? E::OPEN : 0) | (door.locked ? E::LOCKED : 0);
}

void add_games_own(Snapshot& snapshot, const session::Session& session) {
  add_row(snapshot, session::session_entity, E::SESSION, {});
  for (const session::GameEntity& entity : session.game_entities()) {
    Fields& f =
        add_row(snapshot, entity.id, first_game_kind + static_cast<int>(entity.kind), entity.position);
    f[E::YAW] = yaw_toward(entity.facing);
    f[E::SOURCE] = static_cast<std::int32_t>(entity.source.value);
  }
  snapshot.fields.assign(session.fields().begin(), session.fields().end());
}

}  // namespace

Snapshot snapshot_of(const session::Session& session) {
  Snapshot snapshot{session.now(), session.epoch(), session.phase(),
                    static_cast<std::uint32_t>(session.stage())};
  snapshot.entities.reserve(2 + session.game_entities().size() + session.players().size() +
                            session.enemies().size() + session.projectiles().size() + session.cover().size() +
                            session.doors().size() + session.stashes().size());
  if (const std::optional<Vec3> core = session.core()) add_row(snapshot, {}, E::CORE, *core);
  for (const session::Player& player : session.players()) add_player(snapshot, player);
  for (const pack::Enemy& enemy : session.enemies()) add_enemy(snapshot, enemy);
  for (const session::Cover& cover : session.cover())
    add_box(snapshot, cover.id, E::COVER, cover.box)[E::SOURCE] = entity_number(cover.owner);
  for (const session::Door& door : session.doors()) add_door(snapshot, door);
  for (const squad::Stash& stash : session.stashes()) {
    add_row(snapshot, stash.id, stash.corpse ? E::CORPSE : E::CONTAINER, stash.position)[E::ITEMS] =
        stash.items;
  }
  for (const pack::Projectile& projectile : session.projectiles()) {
    Fields& f = add_row(snapshot, projectile.id, E::PROJECTILE, projectile.position);
    f[E::TYPE] = static_cast<std::int32_t>(projectile.kind);
    f[E::SOURCE] = static_cast<std::int32_t>(projectile.source.value);
  }
  if (session.rules().game_rules) add_games_own(snapshot, session);
  std::ranges::sort(snapshot.entities, {}, &EntityRow::id);
  // A frame that had a field of no entity would be refused.
  std::erase_if(snapshot.fields, [&](const session::FieldValue& one) {
    return !std::ranges::binary_search(snapshot.entities, one.entity.value, {}, &EntityRow::id);
  });
  return snapshot;
}

}  // namespace packraid::wire
