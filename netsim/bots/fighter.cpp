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
constexpr float escape_margin_m = 0.2F;
/// That it answers a windup with a dash or a hop.
constexpr double dodging_chance = 0.25;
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
      navigator_(rules.player, random.fork()),
      controller_(session::controller_rules(rules.player)),
      clumsiness_(static_cast<float>(random_.between(min_clumsiness, max_clumsiness))),
      reach_m_(longest_range(rules, loadout)) {}

session::Input Fighter::decide(const wire::View& view, Seat seat, const client::Prediction& prediction) {
  session::Input input{.viewed_tick = view.tick};
  const session::Player* self = view.player(seat);
  if (self == nullptr || self->down || view.phase != session::Phase::playing) return input;
  if (const movement::Rules* numbers = prediction.next_rules()) navigator_.move_by(*numbers);
  const world::Terrain& terrain = prediction.terrain();
  const Vec3 feet = prediction.position();
  const std::optional<movement::State> motion = prediction.motion();
  const Situation now{view, *self,  terrain,
                      feet, motion, {rules_, terrain, feet, motion && motion->crouched}};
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

  if (navigator_.is_crossing()) {
    steer(now, now.feet, 0, input);
  } else if (fallen != nullptr && !is_pressed) {
    go_and_use(now, fallen->position, input);
  } else if (target != nullptr) {
    const bool is_far = target_m > std::min(fighting_distance_m, useful_range * reach_m_);
    if (is_far && !is_pressed) approach(now, target->position, input);
    if (is_pressed || (!is_far && !is_melee)) dodge(now, *target, input);
  } else if (!is_resting_ && now.view.core) {
    go_and_use(now, *now.view.core, input);
  } else if (!is_resting_ && !now.view.enemies.empty()) {
    approach(now, now.targeting.nearest(now.view.enemies)->position, input);
  } else if (is_resting_ && now.motion) {
    input.buttons |= session::button::crouch;
  }
}

void Fighter::go_and_use(const Situation& now, Vec3 thing, session::Input& input) {
  const float reach_m = rules_.player.interact_reach;
  steer(now, thing, reach_m / 4, input);
  if (glm::distance(now.feet, thing) < reach_m) input.buttons |= session::button::interact;
}

void Fighter::approach(const Situation& now, Vec3 goal, session::Input& input) {
  if (!heading_for_ || glm::distance(*heading_for_, goal) > same_goal_m) heading_for_ = goal;
  steer(now, *heading_for_, 0, input);
}

void Fighter::steer(const Situation& now, Vec3 goal, float within_m, session::Input& input) {
  // It keeps the stamina for a dash.
  const bool sprints = now.motion && target_ == EntityId{} &&
                       now.motion->stamina_spent + 2 * controller_->dash_cost < controller_->stamina;
  const std::uint8_t gait = sprints ? session::button::sprint : 0;
  const Steering steering =
      navigator_.toward(now.terrain, now.feet, now.motion, goal, within_m, gait).value_or(Steering{});
  input.move = steering.move;
  input.buttons |= steering.buttons | (navigator_.is_crossing() ? 0 : gait);
}

void Fighter::dodge(const Situation& now, const pack::Enemy& enemy, session::Input& input) {
  input.move = evade(now, enemy);
  const auto here = now.motion ? now.terrain.project(session::player_agent, now.feet) : std::nullopt;
  if (!here) return;
  const auto way_of = [&](float metres) {
    return flat(now.terrain.move(session::player_agent, *here, input.move * metres).position -
                here->position);
  };
  const bool is_winding_up = enemy.action == pack::Action::windup;
  const bool reacts = !std::exchange(saw_windup_, is_winding_up) && is_winding_up &&
                      random_.chance(dodging_chance / clumsiness_);
  const float dash_m =
      static_cast<float>(controller_->dash_speed * controller_->dash_steps) / 1000 * seconds_per_tick;
  if (reacts && glm::length(way_of(dash_m)) > dash_m - escape_margin_m)
    input.buttons |= rules_.enemies.at(enemy.type).melee() ? session::button::dash : session::button::jump;
  // It keeps to its floor, since it does not look where a fall would end.
  input.move = way_of(escape_margin_m) / escape_margin_m;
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
