#include "netsim/scenario/movement_steps.hpp"

#include <fmt/core.h>

#include "netsim/scenario/game_steps.hpp"
#include "sim/core/text.hpp"
#include "sim/session/input.hpp"

namespace packraid::netsim {
namespace {

constexpr float landed_within_m = 0.05F;

/// The key of [movement] that turns the step's move on, with its value. No key if it needs only the table.
std::optional<std::pair<std::string_view, float>> move_needed_by(const ScenarioStep& step,
                                                                 const session::MovementRules& moves) {
  namespace button = session::button;
  if (step.verb == Verb::jump || step.button == button::jump) return {{"jump_height", moves.jump_height}};
  if (step.button == button::dash) return {{"dash_speed", moves.dash_speed}};
  if (step.button == button::crouch) return {{"crouch_height", moves.crouch_height}};
  if (step.button == button::sprint) return {{"sprint_speed", moves.sprint_speed}};
  if (step.verb == Verb::climb) return {{"climb_speed", moves.climb_speed}};
  if (step.goal.way == Goal::straight) return {{"", 1}};
  return std::nullopt;
}

void require_move(const content::Table& table, const session::PlayerRules& player, const ScenarioStep& step) {
  const auto needed = move_needed_by(step, player.movement.value_or(session::MovementRules{}));
  if (needed && !player.movement) {
    table.error("do", "this step needs a game with [movement], whose players can leave the navmesh");
  } else if (needed && needed->second <= 0) {
    table.error("do", fmt::format("this step needs a game whose movement.{} is above 0", needed->first));
  }
}

}  // namespace

void read_movement_step(const content::Table& table, const session::Rules& rules, ScenarioStep& step) {
  switch (step.verb) {
    case Verb::walk:
      if (table.flag("straight", false)) step.goal.way = Goal::straight;
      if (step.goal.way == Goal::straight && step.goal.kind != Goal::point)
        table.error("straight", "needs a point in `to`");
      break;
    case Verb::jump:
      step.goal = {.within_m = landed_within_m, .way = table.has("to") ? Goal::jump : Goal::jump_on_the_spot};
      if (table.has("to")) step.goal.position = table.point("to");
      break;
    case Verb::dash:
      step.button = session::button::dash;
      step.duration = Ticks{1};
      step.facing = read_place(table, "facing", rules);
      break;
    case Verb::crouch:
    case Verb::sprint:
      step.button = step.verb == Verb::crouch ? session::button::crouch : session::button::sprint;
      break;
    case Verb::climb:
      step.goal = {.kind = Goal::ladder, .name = lower_case(table.text("ladder"))};
      break;
    case Verb::open_door:
    case Verb::shut_door:
      step.goal = {
          .kind = Goal::door, .name = lower_case(table.text("door")), .open = step.verb == Verb::open_door};
      break;
    case Verb::tour:
      if (table.has("until")) step.claim = read_awaited_claim(table.table("until"), rules);
      break;
    default:
      break;
  }
  require_move(table, rules.player, step);
}

}  // namespace packraid::netsim
