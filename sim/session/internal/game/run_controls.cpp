#include <algorithm>
#include <utility>

#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"
#include "sim/session/internal/game/arguments.hpp"
#include "sim/session/internal/game/entities.hpp"
#include "sim/session/movement.hpp"

// What a game's rules can read of the run and do to it.
namespace packraid::session {

const Rules& GameControls::rules() const { return state_.rules; }
const RunPlan& GameControls::plan() const { return state_.plan; }
Ticks GameControls::now() const { return state_.now; }
Ticks GameControls::played() const { return state_.now - state_.started_at; }
std::size_t GameControls::stage() const { return state_.stage_index; }
const world::Terrain& GameControls::terrain() const { return state_.stage->terrain; }

Status GameControls::set_goal(GameGoal goal) {
  TRY(check_text("the id of a goal", goal.id, max_game_name_bytes));
  TRY(check_text("the text of a goal", goal.text, max_game_text_bytes));
  TRY(check_point("the position of a goal", goal.position.value_or(Vec3{})));
  TRY(check_distance("the radius of a goal", goal.radius));
  TRY(check_duration("the time of a goal", goal.ends_at.value_or(now()) - now()));
  std::vector<GameGoal>& goals = state_.game->stage.goals;
  const auto known = std::ranges::find(goals, goal.id, &GameGoal::id);
  if (known == goals.end()) {
    TRY(check_room("goals", goals.size(), max_game_goals));
    goals.push_back(std::move(goal));
  } else if (*known == goal) {
    return {};
  } else {
    *known = std::move(goal);
  }
  ++state_.game->goals_revision;
  return {};
}

void GameControls::clear_goal(std::string_view id) {
  if (std::erase_if(state_.game->stage.goals, [&](const GameGoal& goal) { return goal.id == id; }) > 0)
    ++state_.game->goals_revision;
}

Status GameControls::set_stage_goal(Goal goal, std::optional<Vec3> core) {
  if (goal == Goal::core) {
    const std::vector<world::Marker>& cores = terrain().level().markers().cores;
    if (!core) core = plan().stages[stage()].core;
    if (!core && cores.empty())
      return fail("BAD_ARGUMENT", "the level has no core, so say where one is to be");
    const Vec3 point = core ? *core : cores.front().position;
    TRY(check_point("the position of the core", point));
    const std::optional<world::NavPoint> floor = terrain().project(player_agent, point);
    if (!floor)
      return fail("NO_FLOOR", "there is no floor for the core at [{}, {}, {}]", point.x, point.y, point.z);
    state_.stage->core = floor->position;
  } else if (state_.stage->core) {
    keep_remains(state_, EntityId{});
    state_.stage->core.reset();
  }
  state_.core_taken_by.reset();
  state_.game->stage.goal = goal;
  return {};
}

void GameControls::complete_stage() { state_.game->stage.completed = true; }

void GameControls::end_run(bool victory) {
  if (!state_.game->victory) state_.game->victory = victory;
}

Status GameControls::reward(EntityId player, int amount) {
  TRY(check_between("a reward", amount, 0, max_game_points));
  int& bonus = state_.avatar(*TRY(existing_player(state_, player))).game.bonus;
  TRY(check_between("the sum of a player's rewards in one stage", bonus + amount, 0, max_game_points));
  bonus += amount;
  return {};
}

Status GameControls::cue(std::size_t cue, EntityId source, EntityId target, int amount, Vec3 position) {
  if (cue >= rules().declared.cues.size()) return fail("BAD_ARGUMENT", "the game declares no cue {}", cue);
  TRY(check_point("the position of a cue", position));
  TRY(check_room("of the game's cues in this tick", state_.game->tick.cues, max_game_cues_in_a_tick));
  ++state_.game->tick.cues;
  state_.cue(game_cue(cue), source, target, amount, position);
  return {};
}

void GameControls::log(ScriptLine line) {
  if (state_.game->lines.size() < max_script_lines_in_a_tick) state_.game->lines.push_back(std::move(line));
}

}  // namespace packraid::session
