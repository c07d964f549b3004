#include "content/sessions/movement_keys.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "sim/session/movement.hpp"

namespace packraid::content {
namespace {

constexpr Range any_speed{0, 60};

void read_moves(const Fields& in, session::MovementRules& moves) {
  in.read("gravity", moves.gravity, {1, 100});
  in.read("max_fall_speed", moves.max_fall_speed, {1, any_speed.high});
  in.read("step_height", moves.step_height, {0.05, 5});
  in.read("max_slope", moves.max_slope_degrees, {10, 70});
  in.read("jump_height", moves.jump_height, {0, 10});
  in.read("sprint_speed", moves.sprint_speed, any_speed);
  in.read("sprint_noise", moves.sprint_noise, {0, 10});
  in.read("crouch_height", moves.crouch_height, {0, 10});
  in.read("crouch_eye_height", moves.crouch_eye_height, {0.1, 10});
  in.read("crouch_speed", moves.crouch_speed, any_speed);
  in.read("crouch_noise", moves.crouch_noise, {0, 10});
  in.read("climb_speed", moves.climb_speed, any_speed);
  in.read("dash_speed", moves.dash_speed, any_speed);
  in.read("dash_time", moves.dash_time, {1.0 / ticks_per_second, 5});
  in.read("dash_cooldown", moves.dash_cooldown);
  in.read("stamina", moves.stamina, any_points);
  in.read("sprint_cost", moves.sprint_cost, any_points);
  in.read("jump_cost", moves.jump_cost, any_points);
  in.read("dash_cost", moves.dash_cost, any_points);
  in.read("stamina_recovery", moves.stamina_recovery, any_points);
  in.read("stamina_delay", moves.stamina_delay);
}

}  // namespace

void warn_of_unusable_moves(const Table& root, const session::PlayerRules& player) {
  if (!root.has("movement") || !player.movement) return;
  const Table table = root.table("movement");
  const session::MovementRules& moves = *player.movement;
  const movement::Rules used = session::controller_rules(player).value();
  const auto warn_if_changed = [&](std::string_view key, float written, float taken, std::string_view why) {
    if (table.has(key) && written > 0 && std::abs(written - taken) > 0.001F)
      table.warn(key, fmt::format("{}, so {:.2f} is used", why, taken));
  };
  warn_if_changed("step_height", moves.step_height, used.step_height / 1000.0F,
                  "a step is at most half the player's height");
  warn_if_changed("crouch_height", moves.crouch_height, used.crouch_height / 1000.0F,
                  "a crouch is lower than the player's height, and 0.1 m higher than its step");
  if (moves.crouch_height > 0) {
    warn_if_changed("crouch_eye_height", moves.crouch_eye_height, session::eye_height(player, true),
                    "a crouched eye is no higher than a standing one, and lower than crouch_height");
  }
  warn_if_changed("sprint_speed", moves.sprint_speed, used.sprint_speed / 1000.0F,
                  "a sprint is no slower than the player's speed");
  warn_if_changed("crouch_speed", moves.crouch_speed, used.crouch_speed / 1000.0F,
                  "a crouch is no faster than the player's speed");

  const double steepest = std::atan2(used.step_height, used.radius) * 180 / std::numbers::pi;
  if (moves.max_slope_degrees > steepest) {
    table.warn(
        table.has("max_slope") ? "max_slope" : "step_height",
        fmt::format("a body of radius {} m with a step of {} m walks up no more than {:.0f} degrees, "
                    "where max_slope is {}; raise step_height or lower max_slope",
                    player.radius, used.step_height / 1000.0, std::floor(steepest), moves.max_slope_degrees));
  }
  for (const auto& [key, cost] : {std::pair{"jump_cost", moves.jump_cost}, {"dash_cost", moves.dash_cost}}) {
    if (cost > moves.stamina)
      table.warn(key, fmt::format("{} is {}, which a stamina of {} can never pay", key, cost, moves.stamina));
  }
}

void read_movement(const Table& root, session::Rules& rules) {
  if (!root.has("movement")) return;
  const Table table = root.table("movement");
  session::MovementRules moves = rules.player.movement.value_or(session::MovementRules{});
  read_moves({table, false}, moves);
  rules.player.movement = table.flag("enabled", true) ? std::optional(moves) : std::nullopt;
  rules.tactics.answers_perches = rules.player.movement.has_value();
}

void read_traversal(const Fields& in, pack::Traversal& traversal) {
  const Fields extra = in.optional();
  extra.read("step_height", traversal.step_height, {0, 5});
  extra.read("drop", traversal.drop, {0, world::max_drop_m});
  extra.read("leap", traversal.leap, {0, world::max_leap_m});
  extra.read("leap_height", traversal.leap_height, {0, world::max_leap_m});
  extra.read("climb_speed", traversal.climb_speed, {0, 30});
  extra.read("opens_doors", traversal.opens_doors);
}

}  // namespace packraid::content
