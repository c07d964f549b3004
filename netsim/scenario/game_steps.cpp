#include "netsim/scenario/game_steps.hpp"

#include <algorithm>
#include <array>

#include "netsim/scenario/read_claim.hpp"
#include "sim/core/text.hpp"
#include "sim/session/game_controls.hpp"
#include "sim/session/input.hpp"

namespace packraid::netsim {
namespace {

void read_button(const content::Table& table, const session::Rules& rules, ScenarioStep& step) {
  // All but fire, which is the step `shoot`.
  std::vector<std::string> names(session::built_in_buttons.begin() + 1, session::built_in_buttons.end());
  const std::size_t built_in = names.size();
  std::ranges::move(session::names_in(rules.declared.buttons), std::back_inserter(names));
  const std::size_t chosen = table.choice("button", names);
  if (chosen < built_in) {
    step.button = session::button::interact << chosen;
  } else {
    step.game_button = names[chosen];
  }
}

void read_press(const content::Table& table, const session::Rules& rules, ScenarioStep& step) {
  read_button(table, rules, step);
  step.duration = from_seconds<Ticks>(table.number("seconds", {0.04, max_step_seconds}, 0.2));
  if (table.has("facing")) step.facing = read_place(table, "facing", rules);
}

}  // namespace

Goal read_place(const content::Table& table, std::string_view key, const session::Rules& rules) {
  if (!table.is_text(key)) return {.position = table.point(key)};
  constexpr std::array kinds{Goal::core,   Goal::member,    Goal::peer,
                             Goal::marker, Goal::game_goal, Goal::game_entity};
  std::vector<std::string> words{"core", "member", "peer", "marker", "goal", "entity"};
  for (int peer = 0; peer < max_peers; ++peer) words.push_back(lower_case(peer_name(peer)));
  const std::size_t chosen = table.choice(key, words);
  Goal goal{.kind = chosen < kinds.size() ? kinds.at(chosen) : Goal::peer};
  if (chosen >= kinds.size()) goal.entity = entity_of_peer(static_cast<int>(chosen - kinds.size()));
  if (goal.kind == Goal::member) goal.type = read_member_type(table, rules);
  if (goal.kind == Goal::game_entity) goal.type = read_entity_kind(table, rules);
  if (goal.kind == Goal::marker) goal.name = lower_case(table.text("marker"));
  if (goal.kind == Goal::game_goal) goal.name = lower_case(table.text("goal", ""));
  return goal;
}

void read_game_step(const content::Table& table, const session::Rules& rules, ScenarioStep& step) {
  switch (step.verb) {
    case Verb::press:
      return read_press(table, rules, step);
    case Verb::keep_pressing:
      read_press(table, rules, step);
      step.pause = from_seconds<Ticks>(table.number("every", {0.04, max_step_seconds}, 0.5));
      break;
    case Verb::keep_fetching:
      step.goal = {.kind = Goal::game_entity, .type = read_entity_kind(table, rules)};
      break;
    case Verb::keep_reviving:
      step.goal = {.kind = Goal::peer};
      break;
    default:
      return;
  }
  step.stops = table.flag("stop", false);
  if (table.has("while")) step.claim = read_own_claim(table.table("while"), rules);
}

}  // namespace packraid::netsim
