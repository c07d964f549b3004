#include "sim/session/internal/shooting.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>

#include "sim/session/internal/expect.hpp"
#include "sim/session/internal/harm.hpp"
#include "sim/session/movement.hpp"

namespace packraid::session {
namespace {

struct ViewedTime {
  Ticks tick{};
  float fraction = 0;
};

/// Inputs come first in a tick, so the present is the end of the tick before.
ViewedTime viewed_time(const SessionState& state, const Input& input) {
  const Ticks present = state.now - Ticks{1};
  const Ticks earliest =
      std::min(present, std::max(state.now - state.rules.player.rewind, state.stage->opened_at));
  if (input.viewed_tick == Ticks{} || input.viewed_tick >= present) return {present};
  if (input.viewed_tick < earliest) return {earliest};
  return {input.viewed_tick, std::clamp(input.viewed_fraction, 0.0F, 1.0F)};
}

Vec3 scatter(Vec3 aim, float degrees, Random& random) {
  if (degrees == 0) return aim;
  const Vec3 right = pack::direction_or(glm::cross(aim, Vec3{0, 1, 0}), Vec3{1, 0, 0});
  const Vec2 around = pack::turn_of(static_cast<float>(random.between(0, 360)));
  const Vec2 tilt = pack::turn_of(degrees * static_cast<float>(std::sqrt(random.unit())));
  return aim * tilt.x + (right * around.x + glm::cross(right, aim) * around.y) * tilt.y;
}

struct Trace {
  Vec3 end{};
  const pack::Body* victim = nullptr;
};

Trace trace(const Stage& stage, Vec3 from, Vec3 direction, float range, ViewedTime viewed) {
  float distance = stage.terrain.ray_distance(from, direction, range).value_or(range);
  const pack::Body* nearest = nullptr;
  const std::span<const pack::Body> bodies = stage.enemies.bodies();
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    const pack::Body& body = bodies[i];
    if (!body.alive || body.born > viewed.tick) continue;
    const pack::Cylinder as_seen{stage.history.position(i, viewed.tick, viewed.fraction), body.shape.radius,
                                 body.shape.height};
    if (const auto to_body = pack::ray_distance(from, direction, distance, as_seen)) {
      distance = *to_body;
      nearest = &body;
    }
  }
  return {from + direction * distance, nearest};
}

/// Enemies keep their own health, which clients know, so a party's tougher enemies take less from each hit.
/// What rounding takes from one hit goes to the next, or a few percent would change nothing.
int next_hit_damage(SessionState& state, const Player& player, const Weapon& weapon) {
  if (weapon.damage == 0) return 0;
  constexpr std::int64_t whole = 100;
  Avatar& avatar = state.avatar(player);
  const std::int64_t hundredths =
      whole * weapon.damage * avatar.loadout.damage_percent / state.party_scale().enemy_health +
      avatar.damage_owed;
  avatar.damage_owed = hundredths < whole ? 0 : static_cast<int>(hundredths % whole);
  return static_cast<int>(std::clamp<std::int64_t>(hundredths / whole, 1, std::numeric_limits<int>::max()));
}

void hurt_member(SessionState& state, Player& player, EntityId member, Vec3 position, const Weapon& weapon) {
  const EntityId shooter = entity_of(player.seat);
  const std::optional<pack::Wound> wound =
      hurt_enemy(state, {member, shooter, next_hit_damage(state, player, weapon), weapon.name}, position);
  if (!wound || wound->killed || weapon.stun == Ticks{}) return;
  expect(state.stage->enemies.stun(member, weapon.stun));
  state.cue(CueKind::stun, shooter, member, weapon.stun.count(), position);
}

}  // namespace

void fire(SessionState& state, Player& player, const Input& input) {
  const Weapon& weapon = state.rules.weapons[player.weapon];
  Stage& stage = *state.stage;
  const Vec3 eye = eye_of(state.rules.player, player);
  const ViewedTime viewed = viewed_time(state, input);
  for (int pellet = 0; pellet < weapon.pellets; ++pellet) {
    const Trace shot =
        trace(stage, eye, scatter(player.aim, weapon.spread_degrees, state.random), weapon.range, viewed);
    const EntityId victim = shot.victim != nullptr ? shot.victim->id : EntityId{};
    if (pellet == 0) state.cue(CueKind::shot, entity_of(player.seat), victim, player.weapon, shot.end);
    if (shot.victim != nullptr) hurt_member(state, player, victim, shot.victim->shape.feet, weapon);
  }
  if (!player.down) expect(stage.enemies.noise(player.seat, player.position, weapon.noise));
}

}  // namespace packraid::session
