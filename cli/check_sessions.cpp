#include "cli/check_sessions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "content/files/files.hpp"
#include "content/levels/load.hpp"
#include "content/sessions/game_library.hpp"
#include "content/sessions/mission_files.hpp"
#include "content/sessions/party_file.hpp"
#include "content/sessions/stage_check.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"

namespace packraid::cli {
namespace {

namespace fs = std::filesystem;

/// Bakes each level once for each set of agent sizes, and reports its problems.
class CheckedLevels {
 public:
  CheckedLevels(fs::path folder, content::Problems& problems)
      : folder_(std::move(folder)), problems_(problems) {}

  /// Null if it has errors.
  std::shared_ptr<const world::Level> load(const fs::path& file, std::span<const world::AgentSize> agents) {
    const auto [first, last] = baked_.equal_range(file);
    const auto known = std::find_if(first, last, [&](const auto& entry) {
      return !entry.second || std::ranges::equal(entry.second->agents(), agents);
    });
    if (known != last) return known->second;
    return baked_.emplace(file, content::load_level(file, agents, problems_))->second;
  }

  Result<std::shared_ptr<const world::Level>> operator()(const std::string& name,
                                                         std::span<const world::AgentSize> agents) {
    return load(TRY(content::stage_level_path(folder_, name)), agents);
  }

 private:
  fs::path folder_;
  content::Problems& problems_;
  std::multimap<fs::path, std::shared_ptr<const world::Level>> baked_;
};

/// Reports each fault once, though difficulties share stages, and a mission may have those of `run_file`.
void check_mission(const content::LoadedMission& loaded, const std::string& run_file, CheckedLevels& levels,
                   content::Problems& problems) {
  std::set<std::string> told;
  for (const content::Problem& problem : problems.all()) told.insert(describe(problem));
  for (std::size_t i = 0; i < loaded.runs.size(); ++i) {
    const content::MissionDifficulty& difficulty = loaded.mission.difficulties[i];
    if (difficulty.setup.empty()) continue;
    content::Problems found;
    content::check_stages(loaded.runs[i], std::ref(levels), found);
    for (content::Problem problem : found.all()) {
      if (!told.insert(describe(problem)).second) continue;
      if (i > 0 || problem.place.file == run_file) {
        problem.message += fmt::format(" (in the mission {}, at {})", in_quotes(loaded.mission.id),
                                       in_quotes(difficulty.id));
      }
      problems.add(std::move(problem));
    }
  }
}

void check_all_stages(const fs::path& folder, const content::SessionContent& game,
                      const content::EncounterSetups& encounters,
                      const std::vector<content::LoadedMission>& missions, CheckedLevels& levels,
                      content::Problems& problems) {
  content::check_stages(game, std::ref(levels), problems);
  for (const content::LoadedMission& mission : missions)
    check_mission(mission, game.stage_places.front().level.file, levels, problems);
  for (const auto& [name, file] : content::encounter_files(folder)) {
    const auto text = encounters.find(name);
    if (text == encounters.end()) continue;
    if (const auto setup = content::parse_setup(text->second, file.string(), game))
      content::check_stages(*setup, std::ref(levels), problems);
  }
}

/// For the levels of a game whose rules have errors. If its players may jump, a plain walker would find
/// markers cut off that are not.
world::AgentSize stand_in_for_agents(const content::SessionContent& game) {
  world::AgentSize size;
  if (game.all_files_parsed && !game.rules.player.movement) return size;
  size = session::agent_size(session::PlayerRules{
      .radius = size.radius_m, .height = size.height_m, .speed = 5, .movement = session::MovementRules{}});
  size.takes_level_links = true;
  return size;
}

}  // namespace

CheckedSessions check_sessions(const fs::path& folder, content::Problems& problems) {
  const int errors_before = problems.error_count();
  const content::SessionContent game = content::load_session_content(folder, problems);
  const bool is_sound = problems.error_count() == errors_before;
  std::vector<content::LoadedMission> missions;
  if (is_sound) {
    missions = content::load_missions(folder, game, problems);
  } else {
    content::mission_files(folder, problems);  // They cannot be judged yet, but they are not unused.
  }
  const std::vector<std::string> weapons =
      problems.error_count() == errors_before ? content::weapons_of(missions) : std::vector<std::string>();
  CheckedSessions checked{.encounters = content::load_encounter_setups(folder, game, problems),
                          .party = content::load_party_rules(folder, weapons, problems)};

  CheckedLevels levels(folder, problems);
  const std::vector<world::AgentSize> agents =
      is_sound ? session::agent_sizes(game.rules) : std::vector{stand_in_for_agents(game)};
  for (const fs::path& file : content::toml_files_in(folder / "levels")) levels.load(file, agents);
  if (is_sound) check_all_stages(folder, game, checked.encounters, missions, levels, problems);
  for (content::LoadedMission& loaded : missions) checked.missions.push_back(std::move(loaded.mission));
  const auto add_hash = [&](const std::string& setup) {
    if (problems.error_count() > 0) return;
    if (const auto made = content::make_game(game, setup, std::ref(levels)))
      checked.content_hashes[setup] = (*made)->content_hash;
  };
  add_hash({});
  for (const content::Mission& mission : checked.missions) {
    for (const content::MissionDifficulty& difficulty : mission.difficulties) add_hash(difficulty.setup);
  }
  return checked;
}

}  // namespace packraid::cli
