#include "cli/check_sessions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "cli/check_scripts.hpp"
#include "content/files/files.hpp"
#include "content/files/optional_entry.hpp"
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

std::string in_mission(const content::Mission& mission, const content::MissionDifficulty& difficulty) {
  return fmt::format("in the mission {}, at {}", in_quotes(mission.id), in_quotes(difficulty.id));
}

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
      if (i > 0 || problem.place.file == run_file)
        problem.message += fmt::format(" ({})", in_mission(loaded.mission, difficulty));
      problems.add(std::move(problem));
    }
  }
}

/// A run that the game offers: its own, a mission's at one difficulty, or an encounter's.
struct OfferedRun {
  std::string setup;
  content::SessionContent content;
  std::string context;  ///< For problems.
  fs::path encounter_file;
};

std::vector<OfferedRun> offered_runs(const fs::path& folder, const content::SessionContent& game,
                                     const std::vector<content::LoadedMission>& missions,
                                     const content::EncounterSetups& encounters) {
  std::vector<OfferedRun> runs{{.content = game, .context = "in the game's own run"}};
  for (const auto& [mission, contents, file] : missions) {
    for (std::size_t i = 0; i < contents.size(); ++i) {
      const content::MissionDifficulty& difficulty = mission.difficulties[i];
      if (!difficulty.setup.empty())
        runs.push_back({difficulty.setup, contents[i], in_mission(mission, difficulty)});
    }
  }
  for (const auto& [name, file] : content::encounter_files(folder)) {
    const auto text = encounters.find(name);
    if (text == encounters.end()) continue;
    if (auto setup = content::parse_setup(text->second, file.string(), game))
      runs.push_back({text->second, *std::move(setup), "in " + in_quotes(name), file});
  }
  return runs;
}

void check_all_stages(const std::vector<OfferedRun>& runs,
                      const std::vector<content::LoadedMission>& missions, CheckedLevels& levels,
                      content::Problems& problems) {
  const content::SessionContent& game = runs.front().content;
  content::check_stages(game, std::ref(levels), problems);
  for (const content::LoadedMission& mission : missions)
    check_mission(mission, game.stage_places.front().level.file, levels, problems);
  for (const OfferedRun& run : runs) {
    if (!run.encounter_file.empty()) content::check_stages(run.content, std::ref(levels), problems);
  }
}

/// Makes the game of each run as a server would, and tries its scripts. Returns the content hashes by setup.
std::map<std::string, std::string> make_games(const std::vector<OfferedRun>& runs,
                                              const content::PartyRules& party, CheckedLevels& levels,
                                              content::Problems& problems) {
  std::map<std::string, std::string> hashes;
  for (const OfferedRun& run : runs) {
    const bool is_scripted = !run.content.scripts.entries.empty();
    if (!run.encounter_file.empty() && !is_scripted) continue;
    const auto game = content::make_game(runs.front().content, run.setup, std::ref(levels));
    if (!game) continue;
    hashes[run.setup] = (*game)->content_hash;
    if (is_scripted)
      try_scripts(**game, run.content, with_loadouts(party, (*game)->loadouts).loadouts, run.context,
                  problems);
  }
  return hashes;
}

std::set<std::string> scripts_used_by(const std::vector<OfferedRun>& runs) {
  std::set<std::string> used;
  for (const OfferedRun& run : runs)
    used.insert(run.content.scripts.used.begin(), run.content.scripts.used.end());
  return used;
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
                          .script_count = game.scripts.folder->files().size()};
  const content::PartyRules party = content::load_party_rules(folder, weapons, problems);
  const std::vector<OfferedRun> runs =
      is_sound ? offered_runs(folder, game, missions, checked.encounters) : std::vector<OfferedRun>();
  check_unused_scripts(folder, *game.scripts.folder, scripts_used_by(runs), problems);

  CheckedLevels levels(folder, problems);
  const std::vector<world::AgentSize> agents =
      is_sound ? session::agent_sizes(game.rules) : std::vector{stand_in_for_agents(game)};
  for (const fs::path& file : content::toml_files_in(folder / "levels")) levels.load(file, agents);
  if (is_sound) check_all_stages(runs, missions, levels, problems);
  if (problems.error_count() == 0) checked.content_hashes = make_games(runs, party, levels, problems);
  if (problems.error_count() > 0) checked.content_hashes.clear();

  content::Problems reported_above;
  const auto party_file = content::find_optional_entry(folder / "sessions", "party.toml", reported_above);
  checked.loadout_files.push_back({party_file.value_or(fs::path()), party.loadouts});
  for (content::LoadedMission& loaded : missions) {
    checked.loadout_files.push_back({loaded.file, loaded.mission.loadouts});
    checked.missions.push_back(std::move(loaded.mission));
  }
  for (const OfferedRun& run : runs) {
    if (!run.encounter_file.empty())
      checked.loadout_files.push_back({run.encounter_file, run.content.loadouts});
  }
  return checked;
}

}  // namespace packraid::cli
