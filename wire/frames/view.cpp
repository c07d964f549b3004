#include "wire/frames/view.hpp"

#include <algorithm>
#include <cmath>

#include "wire/frames/entity_fields.hpp"
#include "wire/frames/game_fields.hpp"
#include "wire/frames/game_messages.hpp"
#include "wire/frames/known_value.hpp"

namespace packraid::wire {
namespace {

using E = v1::Entity;
using Fields = decltype(EntityRow::fields);

float to_radians(std::int32_t steps) { return static_cast<float>(steps) / steps_per_radian; }
Vec2 to_facing(std::int32_t yaw) { return {std::sin(to_radians(yaw)), std::cos(to_radians(yaw))}; }
bool has(const Fields& f, E::Flag flag) { return (f[E::FLAGS] & flag) != 0; }
EntityId entity_id(std::int32_t number) { return {static_cast<std::uint32_t>(number)}; }

session::Player player_from(Seat seat, Vec3 position, const Fields& f) {
  const float pitch = to_radians(f[E::PITCH]);
  const Vec2 level = to_facing(f[E::YAW]) * std::cos(pitch);
  return {.seat = seat,
          .connected = !has(f, E::DISCONNECTED),
          .down = has(f, E::DOWN),
          .position = position,
          .aim = {level.x, std::sin(pitch), level.y},
          .shield = f[E::SHIELD],
          .health = f[E::HEALTH],
          .weapon = static_cast<std::uint8_t>(f[E::TYPE]),
          .revive_progress = Ticks(f[E::REVIVE]),
          .score = {.rewards = f[E::REWARDS], .items = f[E::ITEMS]},
          .stance = {has(f, E::CROUCHED), has(f, E::AIRBORNE), has(f, E::SPRINTING), has(f, E::DASHING),
                     has(f, E::ON_LADDER)}};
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
          .action = known_value(f[E::ACTION], pack::Action::climbing),
          .target = seat_of(entity_id(f[E::TARGET])),
          .contacts = static_cast<std::uint16_t>(f[E::CONTACTS])};
}

world::Cover box_from(Vec3 position, const Fields& f) {
  return {position, from_centimetres(f[E::WIDTH], f[E::HEIGHT], f[E::DEPTH]), to_radians(f[E::YAW])};
}

}  // namespace

const session::Player* View::player(Seat seat) const {
  const auto found = std::ranges::find(players, seat, &session::Player::seat);
  return found == players.end() ? nullptr : &*found;
}

std::int32_t View::field(EntityId entity, std::size_t field) const {
  for (const session::FieldValue& one : fields_of_entity(fields, entity.value)) {
    if (one.field == field) return one.value;
  }
  return 0;
}

View view_of(const Snapshot& snapshot) {
  View view{snapshot.tick, snapshot.epoch, snapshot.phase, snapshot.stage};
  view.fields = snapshot.fields;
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
            {id, entity_id(f[E::SOURCE]), known_value(f[E::TYPE], last_attack_kind), position});
        break;
      case E::COVER:
        view.cover.push_back({id, seat_of(entity_id(f[E::SOURCE])), box_from(position, f)});
        break;
      case E::DOOR:
        view.doors.push_back({id, static_cast<std::size_t>(f[E::INDEX]), box_from(position, f),
                              has(f, E::OPEN), has(f, E::LOCKED)});
        break;
      case E::CONTAINER:
      case E::CORPSE:
        view.stashes.push_back({id, position, f[E::ITEMS], f[E::KIND] == E::CORPSE});
        break;
      case E::CORE:
        view.core = position;
        break;
      default:  // The session, one of the game's own kinds, or a kind from a later server.
        if (const std::size_t kind = static_cast<std::size_t>(f[E::KIND]) - first_game_kind;
            kind < session::max_game_kinds)
          view.game_entities.push_back({id, kind, position, to_facing(f[E::YAW]), entity_id(f[E::SOURCE])});
        break;
    }
  }
  return view;
}

void show_own_motion(View& view, Seat seat, const std::optional<movement::State>& motion,
                     const std::optional<session::OwnMovement>& movement) {
  const auto own = std::ranges::find(view.players, seat, &session::Player::seat);
  if (own == view.players.end()) return;
  own->motion = motion;
  own->own_movement = movement;
}

}  // namespace packraid::wire
