#include "netsim/scenario/mission_choice.hpp"

#include <algorithm>

#include "content/sessions/mission_files.hpp"
#include "content/sessions/party_file.hpp"
#include "sim/core/try.hpp"

namespace packraid::netsim {

bool ChosenMission::scales_to(int peers) const {
  if (party_scaling.empty()) return false;
  const session::PartyScale& scale = party_scaling[std::min<std::size_t>(peers, party_scaling.size()) - 1];
  return scale.enemy_health != 100 || scale.enemy_damage != 100;
}

Result<ChosenMission> read_mission_choice(const content::Table& root, const std::filesystem::path& game,
                                          const content::SessionContent& content) {
  if (!root.has("mission") && !root.has("difficulty")) return ChosenMission{};
  content::Problems problems;
  std::vector<content::Mission> missions;
  for (content::LoadedMission& loaded : content::load_missions(game, content, problems))
    missions.push_back(std::move(loaded.mission));
  TRY(problems.status());

  const auto unknown = [&](std::string_view key, const Error& error) {
    root.error(key, error.message);
    return ChosenMission{.is_unknown = true};
  };
  const Result<const content::Mission*> found = content::find_mission(missions, root.text("mission", ""));
  if (!found) return unknown("mission", found.error());
  const content::Mission& mission = **found;
  const auto difficulty = content::find_difficulty(mission, root.text("difficulty", ""));
  if (!difficulty) return unknown("difficulty", difficulty.error());
  return ChosenMission{
      {mission.id, (*difficulty)->id, mission.backend_only, mission.min_players, mission.max_players},
      (*difficulty)->setup,
      (*difficulty)->party_scaling};
}

void read_loadouts(const content::Table& root, const std::filesystem::path& game, Scenario& scenario,
                   content::Problems& problems) {
  scenario.mission.loadouts = root.texts("loadouts");
  if (scenario.mission.loadouts.empty()) return;
  const content::PartyRules shared = content::load_party_rules(game, {}, problems);
  for (const Case& one : scenario.cases) {
    const content::PartyRules party = content::with_loadouts(shared, one.content.loadouts);
    for (const std::string& id : scenario.mission.loadouts) {
      const Result<const content::LoadoutOption*> loadout = content::find_loadout(party, id);
      if (!loadout) return root.error("loadouts", loadout.error().message);
      scenario.mission.has_locked_loadout |= (*loadout)->locked;
    }
  }
}

}  // namespace packraid::netsim
