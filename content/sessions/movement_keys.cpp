#include "content/sessions/movement_keys.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "sim/session/movement.hpp"
#include "sim/session/movement_keys.hpp"

namespace packraid::content {
namespace {

void read_moves(const Fields& in, session::MovementRules& moves) {
  for (const session::MovementKey& key : session::movement_keys)
    std::visit([&](auto member) { in.read(key.name, moves.*member, {key.low, key.high}); }, key.member);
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
