#include "sim/pack/projectiles.hpp"

#include <algorithm>

namespace packraid::pack {
namespace {

constexpr float gravity = 9.8F;
/// A projectile flies for this many times as long as its weapon's reach takes.
constexpr float reach_overshoot = 1.5F;
/// A blast starts this far short of what the shell hit, so that the same surface does not hide everyone.
constexpr float blast_clearance = 0.1F;

void report(EventKind kind, const Projectile& shot, std::optional<Seat> player, const Field& field) {
  const int amount = kind == EventKind::hit ? shot.damage : 0;
  field.events.push_back({kind, shot.source, player, amount, shot.position, shot.kind});
}

bool is_in_blast(const Quarry& player, const Projectile& shell, Vec3 centre, const Field& field) {
  const Vec3 middle = raised(player.body.feet, player.body.height / 2);
  return glm::distance(centre, middle) <= shell.splash + player.body.radius &&
         field.terrain.line_of_sight(centre, middle);
}

/// Returns whether it flies on.
bool fly(Projectile& shot, const Field& field) {
  Vec3 step = shot.velocity * seconds_per_tick;
  if (shot.kind == AttackKind::shell) {
    step.y -= gravity * squared(seconds_per_tick) / 2;
    shot.velocity.y -= gravity * seconds_per_tick;
  }
  const Vec3 direction = direction_or(step, Vec3{0, -1, 0});
  const std::optional<float> wall = field.terrain.ray_distance(shot.position, direction, glm::length(step));
  float distance = wall.value_or(glm::length(step));
  std::optional<Seat> struck;
  for (const Quarry& player : field.players) {
    if (const auto to_player = ray_distance(shot.position, direction, distance, player.body)) {
      distance = *to_player;
      struck = player.seat;
    }
  }
  shot.position += direction * distance;
  if (!wall && !struck) return field.now < shot.expires;

  report(EventKind::impact, shot, struck, field);
  const Vec3 centre = shot.position - direction * blast_clearance;
  for (const Quarry& player : field.players) {
    if (player.seat == struck ||
        (shot.kind == AttackKind::shell && is_in_blast(player, shot, centre, field))) {
      report(EventKind::hit, shot, player.seat, field);
    }
  }
  return false;
}

}  // namespace

void launch(Horde& horde, const Member& shooter, const Contact& contact, const Field& field) {
  const Attack& attack = shooter.breed->attack;
  const Vec3 from = shooter.eye();
  Vec3 velocity = direction_or(contact.eye() - from, Vec3{0, 1, 0}) * attack.shot_speed;
  if (attack.kind == AttackKind::shell) {
    const float flight = std::max(seconds_per_tick, glm::distance(from, contact.feet()) / attack.shot_speed);
    velocity = raised((contact.feet() - from) / flight, gravity * flight / 2);
  }
  const Ticks life = from_seconds<Ticks>(reach_overshoot * attack.reach / attack.shot_speed);
  horde.projectiles.push_back({field.ids.next(), shooter.id, attack.kind, from, velocity, attack.damage,
                               attack.splash, field.now + life});
}

int damage_due(Projectile shot, Seat player, const Field& field) {
  std::vector<Event> events;
  Field future{field.terrain, field.tactics, field.players, field.now, field.ids, events, field.audit};
  do {
    ++future.now;
  } while (fly(shot, future));
  const auto is_hit = [&](const Event& event) {
    return event.kind == EventKind::hit && event.player == player;
  };
  return std::ranges::any_of(events, is_hit) ? shot.damage : 0;
}

void fly_projectiles(Horde& horde, const Field& field) {
  std::size_t kept = 0;
  for (Projectile& shot : horde.projectiles) {
    if (fly(shot, field)) horde.projectiles[kept++] = shot;
  }
  horde.projectiles.resize(kept);
}

}  // namespace packraid::pack
