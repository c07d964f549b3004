#include "sim/pack/internal/arguments.hpp"

#include <initializer_list>
#include <limits>
#include <string_view>

#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"

namespace packraid::pack {
namespace {

/// With a speed of at least 1 m/s, this bounds how long a projectile flies.
constexpr float max_reach_m = 1000;
constexpr int max_shots = 32;
constexpr float max_step_height_m = 5;

struct Limit {
  Limit(std::string_view field, double number, double lowest = 0, double highest = max_quantity)
      : name(field), value(number), low(lowest), high(highest) {}
  Limit(std::string_view field, Ticks span) : Limit(field, span.count(), 0, max_duration.count()) {}

  std::string_view name;
  double value;
  double low;
  double high;
};

Status check_limits(KnownReason reason, std::string_view owner, std::initializer_list<Limit> limits) {
  for (const auto& [name, value, low, high] : limits) {
    if (value >= low && value <= high) continue;
    return fail(reason, "{}: {} is {}, but must be from {} to {}", owner, name, value, low, high);
  }
  return {};
}

Status check_type(const EnemyType& type, const world::Level& level) {
  const std::string owner = "enemy type " + in_quotes(type.name);
  const Attack& attack = type.attack;
  if (attack.kind != AttackKind::strike && attack.kind != AttackKind::bolt &&
      attack.kind != AttackKind::shell)
    return fail("BAD_ENEMY_TYPE", "{}: attack.kind must be strike, bolt or shell", owner);
  const double needed_to_shoot = type.melee() ? 0 : 1;
  const double needed_to_lunge = type.lunge.range > 0 ? 1 : 0;
  TRY(check_limits("BAD_ENEMY_TYPE", owner,
                   {{"health", static_cast<double>(type.health), 1},
                    {"eye_height", type.eye_height},
                    {"speed", type.speed},
                    {"turn_degrees_per_second", type.turn_degrees_per_second},
                    {"sight_range", type.sight_range},
                    {"field_of_view_degrees", type.field_of_view_degrees, 0, 360},
                    {"hearing", type.hearing},
                    {"grace", type.grace},
                    {"stopping_distance", type.stopping_distance},
                    {"retreat_distance", type.retreat_distance},
                    {"items", static_cast<double>(type.items)},
                    {"attack.damage", static_cast<double>(attack.damage)},
                    {"attack.reach", attack.reach, 0, max_reach_m},
                    {"attack.windup", attack.windup},
                    {"attack.cooldown", attack.cooldown},
                    {"attack.shots", static_cast<double>(attack.shots), needed_to_shoot, max_shots},
                    {"attack.shot_gap", attack.shot_gap},
                    {"attack.shot_speed", attack.shot_speed, needed_to_shoot},
                    {"attack.splash", attack.splash},
                    {"lunge.range", type.lunge.range, 0, max_reach_m},
                    {"lunge.speed", type.lunge.speed, needed_to_lunge},
                    {"lunge.windup", type.lunge.windup},
                    {"lunge.cooldown", type.lunge.cooldown}}));
  const Traversal& traversal = type.traversal;
  TRY(check_limits("BAD_ENEMY_TYPE", owner,
                   {{"traversal.step_height", traversal.step_height, 0, max_step_height_m},
                    {"traversal.drop", traversal.drop, 0, world::max_drop_m},
                    {"traversal.leap", traversal.leap, 0, world::max_leap_m},
                    {"traversal.leap_height", traversal.leap_height, 0, world::max_leap_m},
                    {"traversal.climb_speed", traversal.climb_speed}}));
  if (level.agent_of(size_to_bake(type))) return {};
  return fail("BAD_ENEMY_TYPE",
              "{}: the level was not baked for a radius of {} m and a height of {} m, with this "
              "type's traversal",
              owner, type.radius, type.height);
}

Status check_tactics(const Tactics& tactics) {
  return check_limits("BAD_SETTINGS", "tactics",
                      {{"commitment", tactics.commitment},
                       {"memory", tactics.memory},
                       {"flank_radius", tactics.flank_radius, 0, std::numeric_limits<float>::max()},
                       {"flank_avoid", tactics.flank_avoid},
                       {"slot_spacing", tactics.slot_spacing},
                       {"flank_failures", static_cast<double>(tactics.flank_failures)},
                       {"queries_per_call", static_cast<double>(tactics.queries_per_call), 1},
                       {"queries_per_tick", static_cast<double>(tactics.queries_per_tick), 1},
                       {"guidance_cell", tactics.guidance_cell, 1},
                       {"guidance_refresh", tactics.guidance_refresh},
                       {"guidance_rotation", tactics.guidance_rotation},
                       {"guidance_patience", tactics.guidance_patience},
                       {"formation_spacing", tactics.formation_spacing},
                       {"straggler_distance", tactics.straggler_distance},
                       {"catch_up", tactics.catch_up},
                       {"patrol_pace", tactics.patrol_pace}});
}

}  // namespace

Status check_config(const Config& config, const world::Level& level) {
  TRY(check_limits("BAD_SETTINGS", "config",
                   {{"the number of types", static_cast<double>(config.types.size()), 0, max_types},
                    {"expected_members", static_cast<double>(config.expected_members), 0, max_members}}));
  for (const EnemyType& type : config.types) TRY(check_type(type, level));
  TRY(check_tactics(config.tactics));
  const squad::Settings& squads = config.squads;
  return check_limits("BAD_SETTINGS", "squads",
                      {{"leash", squads.leash},
                       {"splinter", squads.splinter},
                       {"reach", squads.reach},
                       {"hold_time", squads.hold_time},
                       {"timeout", squads.timeout},
                       {"loot_aggressiveness", squads.loot_aggressiveness, 0, 1}});
}

}  // namespace packraid::pack
