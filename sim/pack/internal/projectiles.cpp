#include "sim/pack/internal/projectiles.hpp"

#include <algorithm>

namespace packraid::pack {
namespace {

constexpr float gravity_m_per_s2 = 9.8F;
/// A projectile flies for this many times as long as its weapon's reach takes.
constexpr float reach_overshoot = 1.5F;
/// A blast starts this far short of what the shell hit, so that the same surface does not hide everyone.
constexpr float blast_clearance_m = 0.1F;

void report(EventKind kind, const Projectile& shot, std::optional<Seat> player, const TickContext& context) {
  const int amount = kind == EventKind::hit ? shot.damage : 0;
  context.events.push_back({kind, shot.source, player, amount, shot.position, shot.kind});
}

bool is_in_blast(const Target& player, const Projectile& shell, Vec3 centre, const TickContext& context) {
  const Vec3 middle = raised(player.body.feet, player.body.height / 2);
  return glm::distance(centre, middle) <= shell.splash + player.body.radius &&
         context.terrain.line_of_sight(centre, middle);
}

/// Returns whether it flies on.
bool fly(Projectile& shot, const TickContext& context) {
  Vec3 step = shot.velocity * seconds_per_tick;
  if (shot.kind == AttackKind::shell) {
    step.y -= gravity_m_per_s2 * squared(seconds_per_tick) / 2;
    shot.velocity.y -= gravity_m_per_s2 * seconds_per_tick;
  }
  const Vec3 direction = direction_or(step, Vec3{0, -1, 0});
  const std::optional<float> wall = context.terrain.ray_distance(shot.position, direction, glm::length(step));
  float distance = wall.value_or(glm::length(step));
  std::optional<Seat> struck;
  for (const Target& player : context.players) {
    if (const auto to_player = ray_distance(shot.position, direction, distance, player.body)) {
      distance = *to_player;
      struck = player.seat;
    }
  }
  shot.position += direction * distance;
  if (!wall && !struck) return context.now < shot.expires;

  report(EventKind::impact, shot, struck, context);
  const Vec3 centre = shot.position - direction * blast_clearance_m;
  for (const Target& player : context.players) {
    if (player.seat == struck ||
        (shot.kind == AttackKind::shell && is_in_blast(player, shot, centre, context))) {
      report(EventKind::hit, shot, player.seat, context);
    }
  }
  return false;
}

}  // namespace

void launch(Roster& roster, const Member& shooter, const Contact& contact, const TickContext& context) {
  const Attack& attack = shooter.type->attack;
  const Vec3 from = shooter.eye();
  Vec3 velocity = direction_or(contact.eye() - from, Vec3{0, 1, 0}) * attack.shot_speed;
  if (attack.kind == AttackKind::shell) {
    const float flight = std::max(seconds_per_tick, glm::distance(from, contact.feet()) / attack.shot_speed);
    velocity = raised((contact.feet() - from) / flight, gravity_m_per_s2 * flight / 2);
  }
  const Ticks life = from_seconds<Ticks>(reach_overshoot * attack.reach / attack.shot_speed);
  roster.projectiles.push_back({context.ids.next(), shooter.id, attack.kind, from, velocity, attack.damage,
                                attack.splash, context.now + life});
}

int damage_due(Projectile shot, Seat player, const TickContext& context) {
  std::vector<Event> events;
  TickContext future{context.terrain, context.tactics, context.players, context.now,
                     context.ids,     events,          context.audit};
  do {
    ++future.now;
  } while (fly(shot, future));
  const auto is_hit = [&](const Event& event) {
    return event.kind == EventKind::hit && event.player == player;
  };
  return std::ranges::any_of(events, is_hit) ? shot.damage : 0;
}

void fly_projectiles(Roster& roster, const TickContext& context) {
  std::size_t kept = 0;
  for (Projectile& shot : roster.projectiles) {
    if (fly(shot, context)) roster.projectiles[kept++] = shot;
  }
  roster.projectiles.resize(kept);
}

}  // namespace packraid::pack
