#include "sim/session/internal/game/flight.hpp"

#include <algorithm>

#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"
#include "sim/session/internal/game/arguments.hpp"
#include "sim/session/internal/game/entities.hpp"
#include "sim/session/internal/game/hooks.hpp"
#include "sim/session/internal/game/packs.hpp"

namespace packraid::session {
namespace {

constexpr double max_launch_speed = 1000;
constexpr double max_launch_gravity = 100;
constexpr double max_flight_s = 600;
/// It lands this far short of the level, so that a ray from there does not start inside a wall.
constexpr float landing_gap_m = 0.05F;

/// Beyond the size of its body.
constexpr float max_muzzle_gap_m = 2;

struct Ray {
  Vec3 from{};
  Vec3 direction{};  ///< Length 1.
  float range = 0;
  float radius = 0;  ///< By which bodies count as wider.
  bool meets_players = true;
  bool meets_enemies = true;
  EntityId ignored;
};

std::optional<RayHit> first_hit(const SessionState& state, const Ray& ray) {
  std::optional<float> distance = state.stage->terrain.ray_distance(ray.from, ray.direction, ray.range);
  EntityId nearest;
  const auto try_body = [&](EntityId id, pack::Cylinder body) {
    body.radius += ray.radius;
    const auto to_body = pack::ray_distance(ray.from, ray.direction, distance.value_or(ray.range), body);
    if (!to_body || id == ray.ignored) return;
    distance = to_body;
    nearest = id;
  };
  for (const pack::Target& player : state.targets) {
    if (ray.meets_players) try_body(entity_of(player.seat), player.body);
  }
  for (const pack::Body& body : state.stage->enemies.bodies()) {
    if (ray.meets_enemies && body.alive) try_body(body.id, body.shape);
  }
  if (!distance) return std::nullopt;
  return RayHit{ray.from + ray.direction * *distance, *distance, nearest};
}

/// What it struck, or 0, if its flight is over.
std::optional<EntityId> fly_one_tick(const SessionState& state, GameEntity& entity) {
  // Half of the tick's gain in speed, so that it keeps to the parabola that a script would work out.
  const Vec3 gain{0, -entity.gravity * seconds_per_tick, 0};
  const Vec3 step = (entity.velocity + gain / 2.0F) * seconds_per_tick;
  entity.velocity += gain;
  const bool is_players = seat_of(entity.source).has_value();
  const Ray ray{.from = entity.position,
                .direction = pack::direction_or(step, Vec3{0, -1, 0}),
                .range = glm::length(step),
                .radius = state.rules.declared.kinds[entity.kind].radius,
                .meets_players = !is_players,
                .meets_enemies = is_players || entity.source == EntityId{}};
  if (const std::optional<RayHit> hit = first_hit(state, ray)) {
    entity.position += ray.direction * std::max(0.0F, hit->distance - landing_gap_m);
    return hit->body;
  }
  const bool stays_in_range = check_point({}, entity.position + step).ok();
  if (stays_in_range) entity.position += step;
  return stays_in_range && state.now < *entity.flies_until ? std::nullopt : std::optional(EntityId{});
}

/// It is an attack, so it starts at the enemy and needs its contact.
Status check_enemy_launch(SessionState& state, const EntityView& enemy, const Launch& launch) {
  if (launch.target == EntityId{})
    return fail("BAD_ARGUMENT", "an enemy launches only at a target, which is a player that it sees");
  const Seat seat = TRY(existing_player(state, launch.target))->seat;
  TRY(check_contact(enemy, seat));
  const pack::EnemyType& type = state.rules.enemies[enemy.type];
  TRY(check_between("the distance from an enemy's eye to what it launches",
                    glm::distance(enemy.eye, launch.from), 0, type.height + type.radius + max_muzzle_gap_m));
  if (state.stage->terrain.line_of_sight(enemy.eye, pack::raised(launch.from, landing_gap_m))) return {};
  return fail("NO_CONTACT", "a wall is between enemy {} and where it would launch from", enemy.id.value);
}

}  // namespace

void fly_game_entities(SessionState& state) {
  std::vector<EntityId>& landed = state.game->found_ids;
  landed.clear();
  for (GameEntity& entity : state.game->stage.entities) {
    const std::optional<EntityId> struck = entity.flies_until ? fly_one_tick(state, entity) : std::nullopt;
    if (!struck) continue;
    post_event(state, event::Landed{entity.id, *struck});
    landed.push_back(entity.id);
  }
  for (const EntityId id : landed) remove_game_entity(state, id);
}

Result<EntityId> GameControls::launch(const Launch& launch) {
  TRY(check_between("the speed", glm::length(launch.velocity), 0, max_launch_speed));
  TRY(check_between("gravity", launch.gravity, -max_launch_gravity, max_launch_gravity));
  TRY(check_between("the time of flight", to_seconds(launch.duration), 0, max_flight_s));
  if (launch.source != EntityId{}) {
    const EntityView source =
        TRY(existing_entity(state_, launch.source, {EntityKind::player, EntityKind::enemy}));
    if (source.kind == EntityKind::enemy) TRY(check_enemy_launch(state_, source, launch));
  }
  return add_game_entity(state_, {.kind = launch.kind,
                                  .position = launch.from,
                                  .facing = pack::direction_or(flat(launch.velocity), Vec2{0, 1}),
                                  .source = launch.source,
                                  .velocity = launch.velocity,
                                  .gravity = launch.gravity,
                                  .flies_until = now() + launch.duration - Ticks{1}});
}

Result<std::optional<RayHit>> GameControls::cast_ray(Vec3 from, Vec3 direction, float range,
                                                     EntityId ignored) const {
  TRY(check_point("the start of a ray", from));
  TRY(check_point("the direction of a ray", direction));
  TRY(check_distance("the range of a ray", range));
  direction = pack::direction_or(direction, Vec3{});
  if (direction == Vec3{}) return fail("BAD_ARGUMENT", "the direction of a ray cannot be zero");
  return first_hit(state_, {.from = from, .direction = direction, .range = range, .ignored = ignored});
}

}  // namespace packraid::session
