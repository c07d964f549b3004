#include "sim/movement/controller.hpp"

#include <algorithm>
#include <cmath>

#include "sim/core/time.hpp"
#include "sim/movement/internal/collision.hpp"

namespace packraid::movement {
namespace {

/// A stride tries the place that it aims for, and then each that a wall pushes it to: enough for a corner.
constexpr int max_tries = 5;
/// In radii. A body that moves less than its radius cannot get through a wall.
constexpr double max_stride = 0.5;
constexpr double max_pushed_stride = 0.75;
/// A player takes hold of a ladder by heading for it at half speed or more, or by walking off its top.
constexpr double min_push_on_ladder = 0.5;

/// What the player wants, no longer than 1.
struct Move {
  explicit Move(const Input& input) : x(input.move_x), z(input.move_z), length(std::sqrt(x * x + z * z)) {
    if (length <= 1) return;
    x /= length;
    z /= length;
    length = 1;
  }

  double x, z, length;
};

std::int32_t per_step(double speed) { return rounded(speed / ticks_per_second); }
double length_of(double x, double z) { return std::sqrt(x * x + z * z); }

/// Asking puts recovery off, whether or not there is enough.
bool pay(const Rules& rules, State& state, std::int32_t cost) {
  if (cost > 0) state.recovery_wait = rules.recovery_delay + 1;
  if (state.stamina_spent + cost > rules.stamina) return false;
  state.stamina_spent += cost;
  return true;
}

void recover(const Rules& rules, State& state) {
  if (state.recovery_wait > 0) {
    --state.recovery_wait;
  } else {
    state.stamina_spent = std::max(0, state.stamina_spent - rules.recovery);
  }
}

void update_dash(const Rules& rules, State& state, const Input& input, const Move& move) {
  if (state.dash_left > 0) --state.dash_left;
  if (state.dash_left > 0) return;
  state.dash_x = state.dash_z = 0;
  if (state.dash_wait > 0) {
    --state.dash_wait;
  } else if (input.dash && rules.dash_speed > 0 && move.length > 0 && pay(rules, state, rules.dash_cost)) {
    const double length = length_of(move.x, move.z);
    state.dash_left = rules.dash_steps;
    state.dash_wait = rules.dash_cooldown;
    state.dash_x = per_step(move.x / length * rules.dash_speed);
    state.dash_z = per_step(move.z / length * rules.dash_speed);
  }
}

/// The way up or down the first ladder that the player holds, if any.
std::optional<Point> climb(const Rules& rules, std::span<const Ladder> ladders, State& state,
                           const Move& move) {
  const Point& at = state.position;
  for (const auto& [foot, top] : ladders) {
    if (at.y < foot.y - rules.step_height || at.y >= top.y) continue;
    const double away = length_of(foot.x - at.x, foot.z - at.z);
    const double depth = length_of(top.x - foot.x, top.z - foot.z);
    if (away > 2 * rules.radius || depth == 0) continue;
    const double push = (move.x * (top.x - foot.x) + move.z * (top.z - foot.z)) / depth;
    const bool at_top = at.y >= top.y - rules.step_height;
    const bool holds_on = state.airborne && (state.climbing || at_top);
    if (push < min_push_on_ladder && !holds_on) continue;
    state.rise_speed = rounded(push * rules.climb_speed);
    const std::int32_t rise = per_step(state.rise_speed);
    if (push > 0 && at_top)
      return Point{per_step(move.x * rules.climb_speed), rise, per_step(move.z * rules.climb_speed)};
    const double share = away == 0 ? 0 : std::min(1.0, per_step(rules.climb_speed) / away);
    return Point{rounded((foot.x - at.x) * share), rise, rounded((foot.z - at.z) * share)};
  }
  return std::nullopt;
}

/// The way that a step goes if nothing stops it.
Point run(const Rules& rules, State& state, const Input& input, const Move& move) {
  if (input.jump && !state.airborne && rules.jump_speed > 0 && pay(rules, state, rules.jump_cost))
    state.rise_speed = rules.jump_speed;
  const std::int32_t rise_before = state.rise_speed;
  state.rise_speed = std::max(rise_before - rules.gravity, -rules.max_fall_speed);
  const std::int32_t rise = per_step((rise_before + state.rise_speed) / 2.0);
  if (state.dash_left > 0) return {state.dash_x, rise, state.dash_z};

  state.sprinting = input.sprint && !state.crouched && rules.sprint_speed > 0 && move.length > 0 &&
                    pay(rules, state, rules.sprint_cost);
  const double speed = state.crouched    ? rules.crouch_speed
                       : state.sprinting ? rules.sprint_speed
                                         : rules.walk_speed;
  return {per_step(move.x * speed), rise, per_step(move.z * speed)};
}

/// Moves the body by `way`, onto floors and out of walls. If there is no room, it changes nothing.
bool try_move(const Body& body, const Nearby& nearby, State& state, Point way) {
  const Point from = state.position;
  Point to{from.x + way.x, 0, from.z + way.z};
  for (int tries = 0; tries < max_tries; ++tries) {
    const Floor floor = nearby.floor_at({to.x, from.y, to.z});
    const bool follows_floor = !state.airborne && way.y <= 0 && floor.underfoot;
    const bool rests = floor.height && (*floor.height >= from.y + way.y || follows_floor);
    to.y = rests ? *floor.height : from.y + way.y;
    const std::optional<Nearest> wall = nearby.wall_at(to);
    if (!wall) {
      state.position = to;
      state.airborne = !rests || way.y > 0;
      return true;
    }
    if (wall->squared == 0) return false;
    const double scale = (body.radius + 1) / std::sqrt(wall->squared);
    to.x = rounded(wall->x + (to.x - wall->x) * scale);
    to.z = rounded(wall->z + (to.z - wall->z) * scale);
    if (length_of(to.x - from.x, to.z - from.z) > max_pushed_stride * body.radius) return false;
  }
  return false;
}

void stride(const Body& body, const Surroundings& around, State& state, Point way) {
  const Nearby nearby(body, around, state.position);
  if (!try_move(body, nearby, state, way) && !try_move(body, nearby, state, {0, way.y, 0})) {
    // Its head has met a ceiling, or it is wedged, which counts as standing so that it can jump clear.
    try_move(body, nearby, state, {way.x, 0, way.z});
    state.rise_speed = 0;
    if (way.y < 0) state.airborne = false;
  }
  if (!state.airborne) state.rise_speed = 0;
}

}  // namespace

State step(const Rules& rules, const Surroundings& around, State state, const Input& input) {
  const Move move(input);
  state.crouched = (input.crouch && rules.crouch_height > 0) ||
                   (state.crouched && !fits(rules, around, state.position, false));
  state.sprinting = false;
  update_dash(rules, state, input, move);
  const bool may_climb = rules.climb_speed > 0 && !input.jump && state.dash_left == 0;
  const std::optional<Point> on_ladder = may_climb ? climb(rules, around.ladders, state, move) : std::nullopt;
  state.climbing = on_ladder.has_value();
  const Point way = on_ladder ? *on_ladder : run(rules, state, input, move);
  recover(rules, state);

  const Body body(rules, state.crouched);
  const double longest = std::max(length_of(way.x, way.z), 1.0 * std::abs(way.y));
  const double strides = std::max(1.0, std::ceil(longest / (max_stride * body.radius)));
  const Point part{rounded(way.x / strides), rounded(way.y / strides), rounded(way.z / strides)};
  for (int i = 0; i < strides; ++i) stride(body, around, state, part);
  return state;
}

bool fits(const Rules& rules, const Surroundings& around, Point position, bool crouched) {
  const Body body(rules, crouched);
  return !Nearby(body, around, position).wall_at(position);
}

bool overlaps(const Rules& rules, const Box& box, Point position, bool crouched) {
  const Body body(rules, crouched);
  const std::optional<double> squared = squared_distance_to(box, body, position);
  return squared && *squared < body.radius * body.radius;
}

}  // namespace packraid::movement
