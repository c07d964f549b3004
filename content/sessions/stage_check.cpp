#include "content/sessions/stage_check.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "content/sessions/player_reach.hpp"
#include "sim/core/text.hpp"

namespace packraid::content {
namespace {

using session::Goal;
using session::StagePlan;

Result<StagePlan> laid_out(const session::Rules& rules, const StagePlan& stage) {
  const Result<session::RunPlan> run = session::lay_out(rules, {.stages = {stage}});
  if (run) return run->stages.front();
  // The message opens with the stage's number, which is that in this run of one.
  Error error = run.error();
  const std::string_view number = "stages[0], ";
  if (error.message.starts_with(number)) error.message.erase(0, number.size());
  return error;
}

/// Lays out the players, the core and one pack after another, to tell which of them is at fault.
void report_layout_errors(const session::Rules& rules, const StagePlan& stage, const StagePlaces& places,
                          Problems& problems) {
  const auto fits = [&](const StagePlan& part, const Place& place) {
    const Result<StagePlan> laid = laid_out(rules, part);
    if (!laid) problems.error(place, laid.error().message);
    return laid.ok();
  };
  StagePlan part = stage;
  part.packs.clear();
  part.goal = Goal::none;
  if (!fits(part, stage.player_spawns.empty() ? places.level : places.player_spawns)) return;
  part.goal = stage.goal;
  if (!fits(part, places.core)) part.goal = Goal::none;
  for (std::size_t i = 0; i < stage.packs.size(); ++i) {
    part.packs.push_back(stage.packs[i]);
    if (!fits(part, places.packs[i])) part.packs.back().members.clear();
    // An empty pack would not take its turn among the level's spawns, and the next would get its faulty one.
    if (part.packs.back().members.empty() && stage.packs[i].spawn.empty() && !stage.packs[i].position) return;
  }
}

std::string rounded_point(Vec3 point) {
  return fmt::format("[{:.1f}, {:.1f}, {:.1f}]", point.x, point.y, point.z);
}

void check_packs(const session::Rules& rules, const StagePlan& stage, const StagePlaces& places,
                 bool must_die, PlayerReach& players, Problems& problems) {
  for (std::size_t i = 0; i < stage.packs.size(); ++i) {
    const session::PackPlan& pack = stage.packs[i];
    if (must_die && pack.respawn) {
      problems.error(
          places.packs[i],
          "the stage cannot be won: its goal is \"cleared\", but this pack has `respawn` and comes "
          "back; drop that, or make the goal \"core\"");
    }
    const auto sealed = std::ranges::find_if(pack.members, [&](const session::MemberPlan& member) {
      return !players.can_shoot(rules.enemies[member.type], member.position.value_or(Vec3{}));
    });
    if (sealed == pack.members.end()) continue;
    const std::string fact = fmt::format("players can neither walk to nor shoot the {} at {}",
                                         in_quotes(rules.enemies[sealed->type].name),
                                         rounded_point(sealed->position.value_or(Vec3{})));
    if (must_die)
      problems.error(places.packs[i], "the stage cannot be won: " + fact);
    else
      problems.warn(places.packs[i], fact);
  }
}

void check_goal(const session::Rules& rules, const StagePlan& stage, const StagePlaces& places, bool is_last,
                Problems& problems) {
  PlayerReach players(rules, stage);
  if (stage.core && !players.can_touch(*stage.core)) {
    problems.error(places.core, fmt::format("the stage cannot be won: no player can get to the core at {}",
                                            rounded_point(*stage.core)));
  }
  if (stage.goal == Goal::none && is_last) warn_of_endless_stage(places, problems);
  if (stage.goal == Goal::none && !is_last)
    problems.error(places.goal, "a stage with no goal can never be won, so those after it are never played");
  if (stage.goal == Goal::cleared && stage.packs.empty())
    problems.warn(places.goal, "there is no enemy to clear, so the stage is won at once");
  const auto does_damage = [](const session::Weapon& weapon) { return weapon.damage > 0; };
  if (stage.goal == Goal::cleared && !stage.packs.empty() && std::ranges::none_of(rules.weapons, does_damage))
    return problems.error(places.goal, "the stage cannot be won: no weapon does any damage");
  check_packs(rules, stage, places, stage.goal == Goal::cleared, players, problems);
}

/// A script can end a stage, change its goal, bring its enemies and move its players, so what the level rules
/// out is only a warning.
void check_scripted_stage(const session::Rules& rules, const StagePlan& stage, const StagePlaces& places,
                          Problems& problems) {
  if (!stage.core && stage.packs.empty()) return;
  PlayerReach players(rules, stage);
  if (stage.core && !players.can_touch(*stage.core))
    problems.warn(places.core,
                  fmt::format("no player can walk to the core at {}", rounded_point(*stage.core)));
  check_packs(rules, stage, places, false, players, problems);
}

}  // namespace

void warn_of_endless_stage(const StagePlaces& places, Problems& problems) {
  problems.warn(places.goal, "a stage with no goal can never be won, so every run ends in defeat");
}

void check_stages(const SessionContent& content, const LevelProvider& levels, Problems& problems) {
  const std::vector<world::AgentSize> agents = session::agent_sizes(content.rules);
  for (std::size_t i = 0; i < content.run.stages.size(); ++i) {
    StagePlan stage = content.run.stages[i];
    const StagePlaces& places = content.stage_places[i];
    const auto level = levels(stage.level_name, agents);
    if (!level) problems.error(places.level, level.error().message);
    if (!level || !*level) continue;
    stage.level = *level;
    const Result<StagePlan> laid = laid_out(content.rules, stage);
    if (laid && !content.scripts.entries.empty()) {
      check_scripted_stage(content.rules, *laid, places, problems);
    } else if (laid) {
      check_goal(content.rules, *laid, places, i + 1 == content.run.stages.size(), problems);
    } else {
      const int errors_before = problems.error_count();
      report_layout_errors(content.rules, stage, places, problems);
      if (problems.error_count() == errors_before) problems.error(places.level, laid.error().message);
    }
  }
}

}  // namespace packraid::content
