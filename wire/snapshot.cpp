#include "wire/snapshot.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "packraid/v1/session.pb.h"
#include "sim/session/session.hpp"
#include "wire/known_value.hpp"

namespace packraid::wire {
namespace {

using E = v1::Entity;

static_assert(E::Field_ARRAYSIZE == entity_field_count);
static_assert(E::Intent_MAX == static_cast<int>(pack::Intent::cover_grace));
static_assert(E::Action_MAX == static_cast<int>(pack::Action::disabled));

constexpr float steps_per_radian = steps_per_turn / (2 * std::numbers::pi_v<float>);
constexpr int down_flag = 1;
constexpr int disconnected_flag = 2;

using Fields = decltype(EntityRow::fields);

std::int32_t to_steps(float radians) {
  return static_cast<std::int32_t>(std::lrint(radians * steps_per_radian));
}
std::int32_t to_yaw(float radians) { return to_steps(radians) & (steps_per_turn - 1); }
std::int32_t to_yaw(Vec2 facing) { return to_yaw(std::atan2(facing.x, facing.y)); }
float to_radians(std::int32_t steps) { return static_cast<float>(steps) / steps_per_radian; }
Vec2 to_facing(std::int32_t yaw) { return {std::sin(to_radians(yaw)), std::cos(to_radians(yaw))}; }

std::int32_t entity_number(std::optional<Seat> seat) { return seat ? seat->value + 1 : 0; }
EntityId entity_id(std::int32_t number) { return {static_cast<std::uint32_t>(number)}; }

Fields& add_row(Snapshot& snapshot, EntityId id, E::Kind kind, Vec3 position) {
  Fields& f = snapshot.entities.emplace_back(EntityRow{id.value}).fields;
  f[E::KIND] = kind;
  f[E::X] = to_centimetres(position.x);
  f[E::Y] = to_centimetres(position.y);
  f[E::Z] = to_centimetres(position.z);
  return f;
}

void add_player(Snapshot& snapshot, const session::Player& player) {
  Fields& f = add_row(snapshot, entity_of(player.seat), E::PLAYER, player.position);
  f[E::YAW] = to_yaw(flat(player.aim));
  f[E::PITCH] = to_steps(std::atan2(player.aim.y, glm::length(flat(player.aim))));
  f[E::HEALTH] = player.health;
  f[E::SHIELD] = player.shield;
  f[E::FLAGS] = (player.down ? down_flag : 0) | (player.connected ? 0 : disconnected_flag);
  f[E::REVIVE] = player.revive_progress.count();
  f[E::TYPE] = player.weapon;
  f[E::ITEMS] = player.score.items;
  f[E::REWARDS] = player.score.rewards;
}

session::Player player_from(Seat seat, Vec3 position, const Fields& f) {
  const float pitch = to_radians(f[E::PITCH]);
  const Vec2 level = to_facing(f[E::YAW]) * std::cos(pitch);
  return {.seat = seat,
          .connected = (f[E::FLAGS] & disconnected_flag) == 0,
          .down = (f[E::FLAGS] & down_flag) != 0,
          .position = position,
          .aim = {level.x, std::sin(pitch), level.y},
          .shield = f[E::SHIELD],
          .health = f[E::HEALTH],
          .weapon = static_cast<std::uint8_t>(f[E::TYPE]),
          .revive_progress = Ticks(f[E::REVIVE]),
          .score = {.rewards = f[E::REWARDS], .items = f[E::ITEMS]}};
}

void add_enemy(Snapshot& snapshot, const pack::Enemy& enemy) {
  Fields& f = add_row(snapshot, enemy.id, E::ENEMY, enemy.position);
  f[E::YAW] = to_yaw(enemy.facing);
  f[E::ACTION] = static_cast<std::int32_t>(enemy.action);
  f[E::INTENT] = static_cast<std::int32_t>(enemy.intent);
  f[E::CONTACTS] = enemy.contacts;
  f[E::HEALTH] = enemy.health;
  f[E::TARGET] = entity_number(enemy.target);
  f[E::TYPE] = enemy.type;
  f[E::PACK] = enemy.pack;
  f[E::INDEX] = enemy.index;
}

pack::Enemy enemy_from(EntityId id, Vec3 position, const Fields& f) {
  return {.id = id,
          .type = static_cast<std::uint16_t>(f[E::TYPE]),
          .pack = static_cast<std::uint16_t>(f[E::PACK]),
          .index = static_cast<std::uint16_t>(f[E::INDEX]),
          .position = position,
          .facing = to_facing(f[E::YAW]),
          .health = f[E::HEALTH],
          .intent = known_value(f[E::INTENT], pack::Intent::cover_grace),
          .action = known_value(f[E::ACTION], pack::Action::disabled),
          .target = seat_of(entity_id(f[E::TARGET])),
          .contacts = static_cast<std::uint16_t>(f[E::CONTACTS])};
}

void add_cover(Snapshot& snapshot, const session::Cover& cover) {
  Fields& f = add_row(snapshot, cover.id, E::COVER, cover.box.position);
  f[E::YAW] = to_yaw(cover.box.yaw_rad);
  f[E::SOURCE] = entity_number(cover.owner);
  f[E::WIDTH] = to_centimetres(cover.box.size.x);
  f[E::HEIGHT] = to_centimetres(cover.box.size.y);
  f[E::DEPTH] = to_centimetres(cover.box.size.z);
}

session::Cover cover_from(EntityId id, Vec3 position, const Fields& f) {
  return {id,
          seat_of(entity_id(f[E::SOURCE])),
          {position, from_centimetres(f[E::WIDTH], f[E::HEIGHT], f[E::DEPTH]), to_radians(f[E::YAW])}};
}

}  // namespace

std::int32_t to_centimetres(float metres) { return static_cast<std::int32_t>(std::lrint(metres * 100)); }

Vec3 from_centimetres(std::int32_t x, std::int32_t y, std::int32_t z) { return Vec3(x, y, z) / 100.0F; }

Snapshot snapshot_of(const session::Session& session) {
  Snapshot snapshot{session.now(), session.epoch(), session.phase(),
                    static_cast<std::uint32_t>(session.stage())};
  snapshot.entities.reserve(1 + session.players().size() + session.enemies().size() +
                            session.projectiles().size() + session.cover().size() + session.stashes().size());
  if (const std::optional<Vec3> core = session.core()) add_row(snapshot, {}, E::CORE, *core);
  for (const session::Player& player : session.players()) add_player(snapshot, player);
  for (const pack::Enemy& enemy : session.enemies()) add_enemy(snapshot, enemy);
  for (const session::Cover& cover : session.cover()) add_cover(snapshot, cover);
  for (const squad::Stash& stash : session.stashes()) {
    add_row(snapshot, stash.id, stash.corpse ? E::CORPSE : E::CONTAINER, stash.position)[E::ITEMS] =
        stash.items;
  }
  for (const pack::Projectile& projectile : session.projectiles()) {
    Fields& f = add_row(snapshot, projectile.id, E::PROJECTILE, projectile.position);
    f[E::TYPE] = static_cast<std::int32_t>(projectile.kind);
    f[E::SOURCE] = static_cast<std::int32_t>(projectile.source.value);
  }
  std::ranges::sort(snapshot.entities, {}, &EntityRow::id);
  return snapshot;
}

const session::Player* View::player(Seat seat) const {
  const auto found = std::ranges::find(players, seat, &session::Player::seat);
  return found == players.end() ? nullptr : &*found;
}

View view_of(const Snapshot& snapshot) {
  View view{snapshot.tick, snapshot.epoch, snapshot.phase, snapshot.stage};
  for (const auto& [number, f] : snapshot.entities) {
    const EntityId id{number};
    const Vec3 position = from_centimetres(f[E::X], f[E::Y], f[E::Z]);
    switch (f[E::KIND]) {
      case E::PLAYER:
        if (const std::optional<Seat> seat = seat_of(id))
          view.players.push_back(player_from(*seat, position, f));
        break;
      case E::ENEMY:
        view.enemies.push_back(enemy_from(id, position, f));
        break;
      case E::PROJECTILE:
        view.projectiles.push_back(
            {id, entity_id(f[E::SOURCE]), known_value(f[E::TYPE], pack::AttackKind::shell), position});
        break;
      case E::COVER:
        view.cover.push_back(cover_from(id, position, f));
        break;
      case E::CONTAINER:
      case E::CORPSE:
        view.stashes.push_back({id, position, f[E::ITEMS], f[E::KIND] == E::CORPSE});
        break;
      case E::CORE:
        view.core = position;
        break;
      default:  // A kind from a later server.
        break;
    }
  }
  return view;
}

}  // namespace packraid::wire
