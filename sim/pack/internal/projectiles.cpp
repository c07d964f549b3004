#include "sim/pack/internal/projectiles.hpp"

#include <algorithm>

namespace packraid::pack {
namespace {

/// Bounds the rays of one forecast. A shot that is still in the air by then is taken to hit.
constexpr Ticks max_foreseen_flight{150};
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

struct Impact {
  std::optional<Seat> struck;
  Vec3 blast_centre{};
};

/// Moves the projectile on by a tick, or as far as what it meets.
std::optional<Impact> move_on(Projectile& shot, std::span<const Target> players,
                              const world::Terrain& terrain) {
  Vec3 step = shot.velocity * seconds_per_tick;
  if (shot.kind == AttackKind::shell) {
    step.y -= shell_gravity_m_per_s2 * squared(seconds_per_tick) / 2;
    shot.velocity.y -= shell_gravity_m_per_s2 * seconds_per_tick;
  }
  const Vec3 direction = direction_or(step, Vec3{0, -1, 0});
  const std::optional<float> wall = terrain.ray_distance(shot.position, direction, glm::length(step));
  float distance = wall.value_or(glm::length(step));
  std::optional<Seat> struck;
  for (const Target& player : players) {
    if (const auto to_player = ray_distance(shot.position, direction, distance, player.body)) {
      distance = *to_player;
      struck = player.seat;
    }
  }
  shot.position += direction * distance;
  if (!wall && !struck) return std::nullopt;
  return Impact{struck, shot.position - direction * blast_clearance_m};
}

bool hurts(const Projectile& shot, const Impact& impact, const Target& player, const TickContext& context) {
  return player.seat == impact.struck ||
         (shot.kind == AttackKind::shell && is_in_blast(player, shot, impact.blast_centre, context));
}

/// Returns whether it flies on.
bool fly(Projectile& shot, const TickContext& context) {
  const std::optional<Impact> impact = move_on(shot, context.players, context.terrain);
  if (!impact) return context.now < shot.expires;
  report(EventKind::impact, shot, impact->struck, context);
  for (const Target& player : context.players) {
    if (hurts(shot, *impact, player, context)) report(EventKind::hit, shot, player.seat, context);
  }
  return false;
}

}  // namespace

bool would_hurt(Projectile shot, const Target& player, const TickContext& context) {
  for (Ticks now = context.now; now < context.now + max_foreseen_flight; ++now) {
    if (const auto impact = move_on(shot, {&player, 1}, context.terrain))
      return hurts(shot, *impact, player, context);
    if (now >= shot.expires) return false;
  }
  return true;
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
