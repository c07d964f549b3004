#include "sim/session/movement.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "sim/core/rounding.hpp"
#include "sim/pack/shapes.hpp"
#include "sim/session/input.hpp"
#include "sim/world/shapes.hpp"

namespace packraid::session {
namespace {

/// A body keeps at least this much between its step and its head, where walls can meet it.
constexpr float min_trunk_m = 0.1F;
/// More than a body has round it on most levels, so that the list seldom has to grow.
constexpr std::size_t usual_triangles_found = 1024;

std::int32_t thousandths(double value) { return static_cast<std::int32_t>(std::lrint(value * 1000)); }

/// A step is no higher than half the body.
float step_height(const PlayerRules& rules) {
  return std::min(rules.movement->step_height, rules.height / 2);
}

/// The terrain near a player, in working memory of the thread.
class TerrainAround : movement::Mesh {
 public:
  TerrainAround(const world::Terrain& terrain, const movement::Rules& rules, movement::Point feet)
      : level_(terrain.level()) {
    boxes_.clear();
    ladders_.clear();
    boxes_.reserve(world::max_cover);
    ladders_.reserve(world::max_level_links);
    found_.reserve(usual_triangles_found);
    // No step goes this far, even if walls push every stride of it as far as they may.
    const std::int32_t fastest = std::max({rules.walk_speed, rules.sprint_speed, rules.dash_speed,
                                           rules.climb_speed, rules.jump_speed, rules.max_fall_speed});
    const float reach_m = (2.0F * fastest * seconds_per_tick + 3.0F * rules.radius) / 1000;
    const Vec3 at = to_metres(feet);
    for (const world::PlacedCover& placed : terrain.boxes()) {
      const Vec2 offset = glm::abs(flat(placed.cover.position - at));
      if (std::max(offset.x, offset.y) < reach_m + (placed.cover.size.x + placed.cover.size.z) / 2)
        boxes_.push_back(controller_box(placed.cover));
    }
    for (const world::Link& link : level_.links()) {
      if (link.kind == world::LinkKind::ladder && flat_distance(link.from, at) < reach_m)
        ladders_.push_back({to_millimetres(link.from), to_millimetres(link.to)});
    }
  }

  movement::Surroundings surroundings() const { return {*this, boxes_, ladders_}; }

 private:
  void add_triangles_in(movement::Point min, movement::Point max,
                        std::vector<movement::Triangle>& out) const override {
    constexpr float rounding_m = 0.02F;
    level_.triangles_in(world::grown({to_metres(min), to_metres(max)}, Vec3(rounding_m)), found_);
    for (const world::Triangle* triangle : found_) out.push_back(to_millimetres(*triangle));
  }

  const world::Level& level_;
  static inline thread_local std::vector<movement::Box> boxes_;
  static inline thread_local std::vector<movement::Ladder> ladders_;
  static inline thread_local std::vector<const world::Triangle*> found_;
};

}  // namespace

world::NavPoint step_player(const world::Terrain& terrain, const PlayerRules& rules,
                            const world::NavPoint& from, Vec2 move) {
  if (move == Vec2{}) return from;
  const glm::dvec2 wide = move;  // The square of a large float is not one.
  const Vec2 clipped = wide / std::max(1.0, glm::length(wide));
  return terrain.move(player_agent, from, clipped * (rules.speed * seconds_per_tick));
}

movement::State step_player(const world::Terrain& terrain, const movement::Rules& rules,
                            const movement::State& from, Vec2 move, std::uint8_t buttons) {
  const auto holds = [&](std::uint8_t button) { return (buttons & button) != 0; };
  return movement::step(rules, TerrainAround(terrain, rules, from.position).surroundings(), from,
                        {move.x, move.y, holds(button::jump), holds(button::sprint), holds(button::crouch),
                         holds(button::dash)});
}

std::uint8_t resting_buttons(const Stance& stance, bool down) {
  return (stance.crouched ? button::crouch : 0) | (down && stance.airborne ? button::jump : 0);
}

std::optional<movement::Rules> controller_rules(const PlayerRules& rules) {
  if (!rules.movement) return std::nullopt;
  const MovementRules& moves = *rules.movement;
  const double slope = std::tan(moves.max_slope_degrees * std::numbers::pi / 180);
  return movement::Rules{
      .radius = thousandths(rules.radius),
      .height = thousandths(rules.height),
      .crouch_height = moves.crouch_height > 0 ? thousandths(body_height(rules, true)) : 0,
      .step_height = thousandths(step_height(rules)),
      .max_slope = thousandths(slope),
      .gravity = thousandths(double{moves.gravity} / ticks_per_second),
      .max_fall_speed = thousandths(moves.max_fall_speed),
      .walk_speed = thousandths(rules.speed),
      .sprint_speed = moves.sprint_speed > 0 ? thousandths(std::max(moves.sprint_speed, rules.speed)) : 0,
      .crouch_speed = thousandths(std::min(moves.crouch_speed, rules.speed)),
      .climb_speed = thousandths(moves.climb_speed),
      .jump_speed = thousandths(std::sqrt(2.0 * moves.gravity * moves.jump_height)),
      .dash_speed = thousandths(moves.dash_speed),
      .dash_steps = moves.dash_time.count(),
      .dash_cooldown = moves.dash_cooldown.count(),
      // In thirtieths of a point, so that a rate for each second is one for each step.
      .stamina = moves.stamina * ticks_per_second,
      .sprint_cost = moves.sprint_cost,
      .jump_cost = moves.jump_cost * ticks_per_second,
      .dash_cost = moves.dash_cost * ticks_per_second,
      .recovery = moves.stamina_recovery,
      .recovery_delay = moves.stamina_delay.count()};
}

movement::State stand_at(const world::Terrain& terrain, const movement::Rules& rules,
                         const world::NavPoint& point) {
  constexpr int tries = 64;
  for (int i = 0; i < tries; ++i) {
    const Vec2 offset =
        pack::turn_of(pack::golden_angle_degrees * i) * (std::sqrt(1.0F * i) * rules.radius / 2000);
    const Vec3 feet = terrain.move(player_agent, point, offset).position;
    const movement::State state = step_player(terrain, rules, {to_millimetres(feet)}, {}, 0);
    if (movement::fits(rules, TerrainAround(terrain, rules, state.position).surroundings(), state.position,
                       false)) {
      return state;
    }
  }
  return {to_millimetres(point.position)};
}

movement::Point to_millimetres(Vec3 point) {
  return {thousandths(point.x), thousandths(point.y), thousandths(point.z)};
}

Vec3 to_metres(movement::Point point) { return glm::dvec3(point.x, point.y, point.z) / 1000.0; }

movement::Triangle to_millimetres(const world::Triangle& triangle) {
  return {to_millimetres(triangle.a), to_millimetres(triangle.b), to_millimetres(triangle.c)};
}

movement::Box controller_box(const world::Cover& cover) {
  const auto centimetres = [](Vec3 v) {
    return movement::Point{to_centimetres(v.x), to_centimetres(v.y), to_centimetres(v.z)};
  };
  return {centimetres(cover.position), centimetres(cover.size), to_yaw(cover.yaw_rad)};
}

Stance stance_of(const movement::State& state) {
  return {state.crouched, state.airborne, state.sprinting, state.dash_left > 0, state.climbing};
}

float body_height(const PlayerRules& rules, bool crouched) {
  if (!crouched || !rules.movement) return rules.height;
  return std::clamp(rules.movement->crouch_height, step_height(rules) + min_trunk_m, rules.height);
}

float eye_height(const PlayerRules& rules, bool crouched) {
  if (!crouched || !rules.movement) return rules.eye_height;
  // An eye above the body could be above a ceiling.
  return std::min({rules.movement->crouch_eye_height, rules.eye_height, body_height(rules, true) - 0.01F});
}

Vec3 eye_of(const PlayerRules& rules, const Player& player) {
  return pack::raised(player.position, eye_height(rules, player.stance.crouched));
}

}  // namespace packraid::session
