#include "sim/pack/internal/aim.hpp"

#include <algorithm>
#include <array>

#include "sim/pack/internal/projectiles.hpp"

namespace packraid::pack {
namespace {

/// A projectile flies for this many times as long as its weapon's reach takes.
constexpr float reach_overshoot = 1.5F;

struct ShotOption {
  Aim needs;
  float height;  ///< Of the point aimed at, as a share of the eye's.
  float side;    ///< Of that point, as a share of the body's radius.
  float time;    ///< Of a shell's flight, as a share of the usual. Less is flatter.
};

/// Best first. A careful shell flies at no more than twice its speed, so it can still be dodged.
constexpr std::array<ShotOption, 10> shell_options{{{Aim::careful, 1, 0, 1},
                                                    {Aim::careful, 0, 0, 0.7F},
                                                    {Aim::careful, 1, 0, 0.7F},
                                                    {Aim::careful, 0, 0, 0.5F},
                                                    {Aim::careful, 0.5F, 0, 0.5F},
                                                    {Aim::careful, 1, 0, 0.5F},
                                                    {Aim::careful, 0, 0, 1.4F},
                                                    {Aim::straight, 1, 0, 0.25F},
                                                    {Aim::straight, 1, 0, 0.1F},
                                                    {Aim::straight, 1, 0, 0}}};
constexpr std::array<ShotOption, 5> bolt_options{{{Aim::careful, 1, 0, 1},
                                                  {Aim::careful, 0.6F, 0, 1},
                                                  {Aim::careful, 1.08F, 0, 1},
                                                  {Aim::careful, 1, 0.7F, 1},
                                                  {Aim::careful, 1, -0.7F, 1}}};

float flight_seconds(const Attack& attack, Vec3 from, Vec3 to, float share) {
  return std::max(seconds_per_tick, share * glm::distance(from, to) / attack.shot_speed);
}

Projectile shot_at(const Attack& attack, Vec3 from, Vec3 to, float time_share, Ticks now) {
  Vec3 velocity = direction_or(to - from, Vec3{0, 1, 0}) * attack.shot_speed;
  if (attack.kind == AttackKind::shell) {
    const float flight = flight_seconds(attack, from, to, time_share);
    velocity = raised((to - from) / flight, shell_gravity_m_per_s2 * flight / 2);
  }
  const Ticks life = from_seconds<Ticks>(reach_overshoot * attack.reach / attack.shot_speed);
  return {{}, {}, attack.kind, from, velocity, attack.damage, attack.splash, now + life};
}

}  // namespace

Projectile plain_shot(const Attack& attack, Vec3 from, const Target& target, Ticks now) {
  return shot_at(attack, from, attack.kind == AttackKind::shell ? target.body.feet : target.eye, 1, now);
}

std::optional<Projectile> clear_shot(const Attack& attack, Vec3 from, const Target& target, Aim aim,
                                     const TickContext& context) {
  const Projectile plain = plain_shot(attack, from, target, context.now);
  if (would_hurt(plain, target, context)) return plain;
  const Vec2 along = direction_or(flat(target.eye - from), Vec2{0, 1});
  const std::span<const ShotOption> options =
      attack.kind == AttackKind::shell ? std::span<const ShotOption>(shell_options) : bolt_options;
  for (const auto& [needs, height, side, time] : options) {
    if (needs > aim) break;
    const Vec3 point = moved(glm::mix(target.body.feet, target.eye, height),
                             Vec2{-along.y, along.x} * (side * target.body.radius));
    Projectile shot = shot_at(attack, from, point, time, context.now);
    // Reach counts from feet to feet, so a tall shooter's shot has further to go.
    const Ticks flight = from_seconds<Ticks>(flight_seconds(attack, from, point, time));
    shot.expires = std::max(shot.expires, context.now + flight + Ticks{1});
    if (would_hurt(shot, target, context)) return shot;
  }
  return std::nullopt;
}

}  // namespace packraid::pack
