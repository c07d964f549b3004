#include "content/sessions/mission_setup.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "content/files/toml_draft.hpp"
#include "content/sessions/fields.hpp"

namespace packraid::content {
namespace {

/// Only 0 percent brings a number down to 0.
int scaled_points(int points, int percent) {
  if (points == 0 || percent == 0) return 0;
  return static_cast<int>(std::clamp(std::round(points * (percent / 100.0)), 1.0, any_points.high));
}

void apply_percents(const DifficultyPercents& percents, const SessionContent& unscaled, TomlDraft& draft) {
  for (const pack::EnemyType& type : unscaled.rules.enemies) {
    if (percents.enemy_health != 100)
      draft.set_nested({"enemies", type.name, "health"}, scaled_points(type.health, percents.enemy_health));
    if (percents.enemy_damage != 100) {
      draft.set_nested({"enemies", type.name, "damage"},
                       scaled_points(type.attack.damage, percents.enemy_damage));
    }
  }
  if (percents.reward == 100) return;
  for (std::size_t i = 0; i < unscaled.run.stages.size(); ++i) {
    draft.set(fmt::format("stages[{}]", i), "reward",
              scaled_points(unscaled.run.stages[i].reward, percents.reward));
  }
}

}  // namespace

std::string mission_setup(const MissionDraft& mission, const SessionContent& base) {
  TomlDraft draft(mission.text);
  draft.merge("");
  draft.merge("difficulties." + mission.difficulty);
  for (const char* key : {"version", "mission", "difficulties", "name", "party_scaling", "reward_percent",
                          "enemy_health_percent", "enemy_damage_percent"}) {
    draft.erase(key);
  }
  if (mission.max_players != base.rules.seats) draft.set("player", "seats", mission.max_players);
  if (mission.min_players != base.run.start_players) draft.set("run", "start_players", mission.min_players);
  // A setup can change the rewards and packs only of stages that it has itself.
  if (!draft.has("stages") && (mission.percents.reward != 100 || draft.has("packs")))
    draft.copy_from(TomlDraft(base.files.at("run.toml")), "stages");

  Problems reported_by_caller;
  const TomlFile unscaled(draft.text(), "", reported_by_caller);
  apply_percents(mission.percents, read_setup(unscaled.root(), base), draft);
  return draft.text();
}

}  // namespace packraid::content
