#include "sim/session/shooting.hpp"

#include <algorithm>

#include "sim/pack/knowledge.hpp"

namespace packraid::session {
namespace {

struct Moment {
  Ticks tick{};
  float fraction = 0;
};

/// Inputs come first in a tick, so the present is the end of the tick before.
Moment viewed_moment(const Game& game, const Input& input) {
  const Ticks present = game.now - Ticks{1};
  const Ticks earliest =
      std::min(present, std::max(game.now - game.rules.player.rewind, game.stage->opened_at));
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
  std::optional<std::size_t> member;
};

Trace trace(const Stage& stage, Vec3 from, Vec3 direction, float range, Moment moment) {
  float distance = stage.terrain.ray_distance(from, direction, range).value_or(range);
  std::optional<std::size_t> nearest;
  for (std::size_t i = 0; i < stage.horde.members.size(); ++i) {
    const pack::Member& member = stage.horde.members[i];
    if (!member.alive || stage.berths[i].born > moment.tick) continue;
    const pack::Cylinder body{stage.history.position(i, moment.tick, moment.fraction), member.breed->radius,
                              member.breed->height};
    if (const auto to_body = pack::ray_distance(from, direction, distance, body)) {
      distance = *to_body;
      nearest = i;
    }
  }
  return {from + direction * distance, nearest};
}

void hurt_member(Game& game, Player& player, std::size_t index, const Weapon& weapon) {
  Stage& stage = *game.stage;
  pack::Member& member = stage.horde.members[index];
  const EntityId shooter = entity_of(player.seat);
  const int wound = std::min(member.health, weapon.damage);
  member.health -= wound;
  add_to_score(player.score.damage_dealt, wound);
  game.cue(CueKind::hit, shooter, member.id, weapon.damage, member.position());
  pack::notice_damage(stage.horde.packs[member.pack], game.field(), player.seat, player.position);
  if (member.health == 0) {
    ++player.score.kills;
    game.cue(CueKind::death, shooter, member.id, 0, member.position());
    stage.kill(index, game.now, game.plan.stages[game.stage_index].packs[member.pack].respawn, game.ids);
  } else if (weapon.stun > Ticks{}) {
    member.stunned_until = std::max(member.stunned_until, game.now + weapon.stun);
    game.cue(CueKind::stun, shooter, member.id, weapon.stun.count(), member.position());
  }
}

}  // namespace

void fire(Game& game, Player& player, const Input& input) {
  const Weapon& weapon = game.rules.weapons[input.weapon];
  Stage& stage = *game.stage;
  const Vec3 eye = pack::raised(player.position, game.rules.player.eye_height);
  const Moment moment = viewed_moment(game, input);
  for (int pellet = 0; pellet < weapon.pellets; ++pellet) {
    const Trace shot =
        trace(stage, eye, scatter(player.aim, weapon.spread_degrees, game.random), weapon.range, moment);
    const EntityId victim = shot.member ? stage.horde.members[*shot.member].id : EntityId{};
    if (pellet == 0) game.cue(CueKind::shot, entity_of(player.seat), victim, input.weapon, shot.end);
    if (shot.member) hurt_member(game, player, *shot.member, weapon);
  }
  pack::hear(stage.horde, game.field(), player.seat, player.position, weapon.noise);
}

}  // namespace packraid::session
