#include "netsim/scenario/level_names.hpp"

#include "sim/core/try.hpp"

namespace packraid::netsim {

Status check_names_in_levels(const Scenario& scenario, content::GameLibrary& library) {
  std::vector<std::pair<Goal, content::Place>> named;
  for (const ScenarioStep& step : scenario.steps) {
    const Goal goal = step.facing.value_or(step.goal);
    if (goal.kind == Goal::marker) named.emplace_back(goal, step.place);
  }
  for (const Claim* claim : scenario.claims()) {
    if (claim->about == about_door && !claim->type.empty())
      named.emplace_back(Goal{.kind = Goal::door, .name = claim->type}, claim->place);
  }
  if (named.empty() || scenario.uses(Verb::play_encounter)) return {};

  std::vector<std::shared_ptr<const world::Level>> levels;
  for (const Case& one : scenario.cases) {
    const std::shared_ptr<const content::Game> game = TRY(library.game(one.setup));
    for (const session::StagePlan& stage : game->plan.stages) levels.push_back(stage.level);
  }
  content::Problems problems;
  for (const auto& [goal, place] : named) {
    Result<Goal> found = find_in_level(goal, *levels.front());
    for (const std::shared_ptr<const world::Level>& level : levels) {
      if (Result<Goal> here = find_in_level(goal, *level)) found = std::move(here);
    }
    if (!found) problems.error(place, found.error().message);
  }
  return problems.status("BAD_SCENARIO");
}

}  // namespace packraid::netsim
