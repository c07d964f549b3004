#include "wire/frames/motion_messages.hpp"

#include <algorithm>
#include <array>

#include "sim/core/fail.hpp"
#include "wire/frames/frame_delta.hpp"

namespace packraid::wire {
namespace {

// Far above what content allows, and low enough that no step overflows or takes long.
constexpr std::int32_t max_motion_number = 100'000'000;
constexpr std::int32_t max_motion_speed = 200'000;
constexpr std::int32_t max_body_length = 100'000;
constexpr std::int32_t max_dash_step = 10'000;
constexpr std::int32_t min_body_radius = 10;

constexpr int numbers_in_a_triangle = 9;

struct RuleField {
  std::int32_t movement::Rules::* member;
  std::uint32_t (v1::MovementRules::*get)() const;
  void (v1::MovementRules::*set)(std::uint32_t);
  std::int32_t max;
};

constexpr auto rule_fields = [] {
  using R = movement::Rules;
  using M = v1::MovementRules;
  return std::to_array<RuleField>({
      {&R::radius, &M::radius, &M::set_radius, max_body_length},
      {&R::height, &M::height, &M::set_height, max_body_length},
      {&R::crouch_height, &M::crouch_height, &M::set_crouch_height, max_body_length},
      {&R::step_height, &M::step_height, &M::set_step_height, max_body_length},
      {&R::max_slope, &M::max_slope, &M::set_max_slope, max_body_length},
      {&R::gravity, &M::gravity, &M::set_gravity, max_motion_speed},
      {&R::max_fall_speed, &M::max_fall_speed, &M::set_max_fall_speed, max_motion_speed},
      {&R::walk_speed, &M::walk_speed, &M::set_walk_speed, max_motion_speed},
      {&R::sprint_speed, &M::sprint_speed, &M::set_sprint_speed, max_motion_speed},
      {&R::crouch_speed, &M::crouch_speed, &M::set_crouch_speed, max_motion_speed},
      {&R::climb_speed, &M::climb_speed, &M::set_climb_speed, max_motion_speed},
      {&R::jump_speed, &M::jump_speed, &M::set_jump_speed, max_motion_speed},
      {&R::dash_speed, &M::dash_speed, &M::set_dash_speed, max_motion_speed},
      {&R::dash_steps, &M::dash_steps, &M::set_dash_steps, max_motion_number},
      {&R::dash_cooldown, &M::dash_cooldown, &M::set_dash_cooldown, max_motion_number},
      {&R::stamina, &M::stamina, &M::set_stamina, max_motion_number},
      {&R::sprint_cost, &M::sprint_cost, &M::set_sprint_cost, max_motion_number},
      {&R::jump_cost, &M::jump_cost, &M::set_jump_cost, max_motion_number},
      {&R::dash_cost, &M::dash_cost, &M::set_dash_cost, max_motion_number},
      {&R::recovery, &M::recovery, &M::set_recovery, max_motion_number},
      {&R::recovery_delay, &M::recovery_delay, &M::set_recovery_delay, max_motion_number},
  });
}();
static_assert(sizeof(movement::Rules) == rule_fields.size() * sizeof(std::int32_t));

std::int32_t at_most(std::int64_t value, std::int32_t max = max_motion_number) {
  return static_cast<std::int32_t>(std::clamp<std::int64_t>(value, -max, max));
}

}  // namespace

void write_motion(const movement::State& state, v1::PlayerMotion& out) {
  const auto& [position, rise_speed, airborne, crouched, sprinting, climbing, stamina_spent, recovery_wait,
               dash_left, dash_wait, dash_x, dash_z] = state;
  out.set_x(position.x);
  out.set_y(position.y);
  out.set_z(position.z);
  out.set_rise_speed(rise_speed);
  out.set_airborne(airborne);
  out.set_crouched(crouched);
  out.set_sprinting(sprinting);
  out.set_climbing(climbing);
  out.set_stamina_spent(stamina_spent);
  out.set_recovery_wait(recovery_wait);
  out.set_dash_left(dash_left);
  out.set_dash_wait(dash_wait);
  out.set_dash_x(dash_x);
  out.set_dash_z(dash_z);
}

movement::State read_motion(const v1::PlayerMotion& motion) {
  return {.position = {at_most(motion.x()), at_most(motion.y()), at_most(motion.z())},
          .rise_speed = at_most(motion.rise_speed(), max_motion_speed),
          .airborne = motion.airborne(),
          .crouched = motion.crouched(),
          .sprinting = motion.sprinting(),
          .climbing = motion.climbing(),
          .stamina_spent = at_most(motion.stamina_spent()),
          .recovery_wait = at_most(motion.recovery_wait()),
          .dash_left = at_most(motion.dash_left()),
          .dash_wait = at_most(motion.dash_wait()),
          .dash_x = at_most(motion.dash_x(), max_dash_step),
          .dash_z = at_most(motion.dash_z(), max_dash_step)};
}

void write_movement_rules(const movement::Rules& rules, v1::MovementRules& out) {
  out.set_controller_version(movement::controller_version);
  for (const RuleField& field : rule_fields) (out.*field.set)(rules.*field.member);
}

Result<movement::Rules> read_movement_rules(const v1::MovementRules& rules) {
  if (rules.controller_version() != movement::controller_version) {
    return fail("PROTOCOL_MISMATCH", "the client has version {} of the controller and the server {}",
                movement::controller_version, rules.controller_version());
  }
  movement::Rules read;
  for (const RuleField& field : rule_fields) {
    const std::uint32_t value = (rules.*field.get)();
    if (std::cmp_greater(value, field.max))
      return fail("MALFORMED_REPLY", "the movement rules have a {} where the limit is {}", value, field.max);
    read.*field.member = static_cast<std::int32_t>(value);
  }
  if (read.radius < min_body_radius)
    return fail("MALFORMED_REPLY", "the movement rules have a radius of {} mm", read.radius);
  return read;
}

void write_own_movement(const std::optional<session::OwnMovement>& movement, v1::OwnMovement& out) {
  out.Clear();
  if (!movement) return;
  write_movement_rules(movement->rules, *out.mutable_rules());
  if (movement->next) write_movement_rules(*movement->next, *out.mutable_next());
  out.set_next_from(movement->next_from);
}

std::optional<session::OwnMovement> read_own_movement(const v1::OwnMovement& movement) {
  if (!movement.has_rules()) return std::nullopt;
  const Result<movement::Rules> rules = read_movement_rules(movement.rules());
  if (!rules) return std::nullopt;
  session::OwnMovement read{.rules = *rules, .next_from = movement.next_from()};
  if (!movement.has_next()) return read;
  if (const Result<movement::Rules> next = read_movement_rules(movement.next())) read.next = *next;
  return read;
}

void write_mesh_part(std::span<const movement::Triangle> triangles, v1::CollisionMeshPart& out) {
  out.clear_corners();
  out.mutable_corners()->Reserve(static_cast<int>(triangles.size()) * numbers_in_a_triangle);
  movement::Point before;
  for (const movement::Triangle& triangle : triangles) {
    for (const movement::Point corner : triangle) {
      out.add_corners(wrapping_minus(corner.x, before.x));
      out.add_corners(wrapping_minus(corner.y, before.y));
      out.add_corners(wrapping_minus(corner.z, before.z));
      before = corner;
    }
  }
}

Status read_mesh_part(const v1::CollisionMeshPart& part, std::vector<movement::Triangle>& mesh) {
  if (part.corners_size() % numbers_in_a_triangle != 0)
    return fail("MALFORMED_REPLY", "a part of a mesh ends in the middle of a triangle");
  movement::Point at;
  for (auto number = part.corners().begin(); number != part.corners().end();) {
    for (movement::Point& corner : mesh.emplace_back()) {
      for (std::int32_t* axis : {&at.x, &at.y, &at.z}) *axis = wrapping_plus(*axis, *number++);
      corner = at;
    }
  }
  return {};
}

}  // namespace packraid::wire
