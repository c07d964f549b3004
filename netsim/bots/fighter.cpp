#include "netsim/bots/fighter.hpp"

#include <algorithm>
#include <numbers>

#include "netsim/bots/skills/random_choices.hpp"
#include "sim/session/movement.hpp"
#include "sim/session/scaling.hpp"

namespace packraid::netsim {
namespace {

// docs/balance.md gives these numbers, and every figure there rests on them.
constexpr double min_clumsiness = 0.6;
constexpr double max_clumsiness = 1.6;
constexpr Ticks reaction_time{10};
constexpr float aim_error_m = 0.4F;
constexpr float aim_error_per_m = 0.02F;

constexpr Ticks between_looks{15};
constexpr Ticks between_turns{15};
constexpr float notice_m = 30;
constexpr float fighting_distance_m = 18;
/// Of a short weapon's range: it closes in to there.
constexpr float useful_range = 0.5F;
constexpr float melee_danger_m = 7;
constexpr int escapes_considered = 3;
constexpr float escape_step_m = 2.5F;
/// A goal that has moved less than this keeps its path.
constexpr float same_goal_m = 2;

float longest_range(const session::Rules& rules, const session::Loadout& loadout) {
  float range_m = 0;
  for (std::size_t slot = 0; slot < rules.weapons.size(); ++slot) {
    if (carries(loadout, slot)) range_m = std::max(range_m, rules.weapons[slot].range);
  }
  return range_m;
}

}  // namespace

Fighter::Fighter(const session::Rules& rules, const session::Loadout& loadout, Random random)
    : rules_(rules),
      loadout_(loadout),
      random_(random),
      route_(rules.player.speed * seconds_per_tick),
      clumsiness_(static_cast<float>(random_.between(min_clumsiness, max_clumsiness))),
      reach_m_(longest_range(rules, loadout)) {}

session::Input Fighter::decide(const wire::View& view, Seat seat, const world::Terrain& terrain, Vec3 feet) {
  session::Input input{.viewed_tick = view.tick};
  const session::Player* self = view.player(seat);
  if (self == nullptr || self->down || view.phase != session::Phase::playing) return input;
  const Situation now{view, *self, terrain, feet, {rules_, terrain, feet}};
  const pack::Enemy* target = follow_target(now);
  move(now, target, input);
  if (target != nullptr) shoot(now, *target, input);
  return input;
}

const pack::Enemy* Fighter::follow_target(const Situation& now) {
  const auto held = std::ranges::find(now.view.enemies, target_, &pack::Enemy::id);
  const pack::Enemy* target = held == now.view.enemies.end() ? nullptr : &*held;
  if (--until_look_ > Ticks{}) return target;
  until_look_ = between_looks;
  const pack::Enemy* nearest = now.targeting.nearest_to_hit(now.view.enemies, notice_m);
  if (nearest != target) until_aimed_ = std::chrono::round<Ticks>(reaction_time * clumsiness_);
  target_ = nearest != nullptr ? nearest->id : EntityId{};
  return nearest;
}

void Fighter::shoot(const Situation& now, const pack::Enemy& target, session::Input& input) {
  const float distance_m = now.targeting.distance_m(target);
  const float error_m = clumsiness_ * (aim_error_m + aim_error_per_m * distance_m);
  const Vec3 exact = now.targeting.aim_at(target);
  const Vec3 sideways = Vec3(exact.z, 0, -exact.x) / std::max(glm::length(flat(exact)), aim_error_m);
  input.aim = exact + sideways * error_m * static_cast<float>(random_.between(-1, 1));
  input.weapon = best_weapon(rules_.enemies.at(target.type), distance_m);
  if (until_aimed_ > Ticks{}) {
    --until_aimed_;
  } else if (distance_m < reach_m_) {
    input.buttons |= session::button::fire;
  }
}

std::uint8_t Fighter::best_weapon(const pack::EnemyType& type, float distance_m) const {
  std::uint8_t best = 0;
  float best_rate = -1;
  for (std::size_t slot = 0; slot < rules_.weapons.size(); ++slot) {
    const session::Weapon& weapon = rules_.weapons[slot];
    if (!carries(loadout_, slot) || weapon.range <= distance_m) continue;
    const float scatter_m = distance_m * weapon.spread_degrees * std::numbers::pi_v<float> / 180;
    const float on_target = type.radius / std::max(type.radius, scatter_m);
    const float rate = on_target * static_cast<float>(weapon.damage) * static_cast<float>(weapon.pellets) /
                       static_cast<float>(std::max(weapon.cooldown, Ticks{1}).count());
    if (rate <= best_rate) continue;
    best = static_cast<std::uint8_t>(slot);
    best_rate = rate;
  }
  return best;
}

void Fighter::move(const Situation& now, const pack::Enemy* target, session::Input& input) {
  const float target_m = target != nullptr ? now.targeting.distance_m(*target) : INFINITY;
  const bool is_melee = target != nullptr && rules_.enemies.at(target->type).melee();
  const bool is_pressed = is_melee && target_m < melee_danger_m;
  const session::Player* fallen = nearest_of(
      now.view.players, [&](const session::Player& other) { return glm::distance(other.position, now.feet); },
      [](const session::Player& other) { return other.down; });
  const int full_shield = rules_.player.shield_per_second > 0 ? max_shield(rules_.player, loadout_) : 0;
  is_resting_ = now.self.shield < (is_resting_ ? full_shield : full_shield / 2);

  if (fallen != nullptr && !is_pressed) {
    go_and_use(now, fallen->position, input);
  } else if (target != nullptr) {
    const bool is_far = target_m > std::min(fighting_distance_m, useful_range * reach_m_);
    if (is_far && !is_pressed) input.move = toward(now, target->position);
    if (is_pressed || (!is_far && !is_melee)) input.move = evade(now, *target);
  } else if (!is_resting_ && now.view.core) {
    go_and_use(now, *now.view.core, input);
  } else if (!is_resting_ && !now.view.enemies.empty()) {
    input.move = toward(now, now.targeting.nearest(now.view.enemies)->position);
  }
}

void Fighter::go_and_use(const Situation& now, Vec3 thing, session::Input& input) {
  const float reach_m = rules_.player.interact_reach;
  input.move = route_.toward(now.terrain, now.feet, thing, reach_m / 4).value_or(Vec2());
  if (glm::distance(now.feet, thing) < reach_m) input.buttons |= session::button::interact;
}

Vec2 Fighter::toward(const Situation& now, Vec3 goal) {
  if (!heading_for_ || glm::distance(*heading_for_, goal) > same_goal_m) heading_for_ = goal;
  return route_.toward(now.terrain, now.feet, *heading_for_, 0).value_or(Vec2());
}

/// Away from a melee enemy and across the fire of any other: the best of a few ways, not of all.
Vec2 Fighter::evade(const Situation& now, const pack::Enemy& enemy) {
  if (--until_turn_ > Ticks{}) return evasion_;
  until_turn_ = between_turns;
  const std::optional<world::NavPoint> here = now.terrain.project(session::player_agent, now.feet);
  if (!here) return {};
  const Vec2 away = flat(now.feet - enemy.position);
  float best = -INFINITY;
  for (int i = 0; i < escapes_considered; ++i) {
    const Vec2 heading = random_heading(random_);
    const Vec3 end = now.terrain.move(session::player_agent, *here, heading * escape_step_m).position;
    const Vec2 step = flat(end - now.feet);
    const float worth = rules_.enemies.at(enemy.type).melee() ? flat_distance(end, enemy.position)
                                                              : std::abs(step.x * away.y - step.y * away.x);
    if (worth <= best) continue;
    best = worth;
    evasion_ = heading;
  }
  return evasion_;
}

}  // namespace packraid::netsim
