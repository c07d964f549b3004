#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "cli/commands.hpp"
#include "content/files/files.hpp"
#include "content/files/unread_files.hpp"
#include "content/levels/load.hpp"
#include "content/raids/load.hpp"
#include "content/sessions/encounters.hpp"
#include "content/sessions/stage_check.hpp"
#include "sim/core/fail.hpp"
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

content::EncounterSetups check_sessions(const fs::path& folder, content::Problems& problems) {
  const int errors_before = problems.error_count();
  const content::SessionContent game = content::load_session_content(folder, problems);
  const bool is_sound = problems.error_count() == errors_before;
  content::EncounterSetups setups = content::load_encounter_setups(folder, game, problems);

  CheckedLevels levels(folder, problems);
  const std::vector<world::AgentSize> agents =
      is_sound ? session::agent_sizes(game.rules) : std::vector{world::AgentSize{}};
  for (const fs::path& file : content::toml_files_in(folder / "levels")) levels.load(file, agents);
  if (!is_sound) return setups;

  content::check_stages(game, std::ref(levels), problems);
  for (const auto& [name, file] : content::encounter_files(folder)) {
    const auto text = setups.find(name);
    if (text == setups.end()) continue;
    if (const auto setup = content::parse_setup(text->second, file.string(), game))
      content::check_stages(*setup, std::ref(levels), problems);
  }
  return setups;
}

/// The encounter files that a raid can lead to, whether they are there or not.
std::vector<fs::path> wanted_encounter_files(const fs::path& folder, const raid::GameRules& game) {
  const std::map<std::string, fs::path> present = content::encounter_files(folder);
  std::vector<fs::path> wanted;
  for (const raid::ThreatLevels& levels : game.threats) {
    for (const char* difficulty : raid::difficulty_names) {
      const std::string name = content::encounter_file(levels.front().id, difficulty);
      wanted.push_back(present.contains(name) ? present.at(name) : folder / name);
    }
  }
  if (game.threats.empty()) {  // Their file is broken, so none can be judged.
    for (const auto& [name, file] : present) wanted.push_back(file);
  }
  return wanted;
}

/// Prints each problem once, however many stages or sizes of enemy met it. Returns the number of errors.
int print_problems(const content::Problems& problems) {
  std::set<std::string> printed;
  int errors = 0;
  for (const content::Problem& problem : problems.all()) {
    const auto [line, is_new] = printed.insert(describe(problem));
    if (!is_new) continue;
    fmt::print("{}\n", *line);
    if (problem.severity == content::Severity::error) ++errors;
  }
  const auto warnings = std::ssize(printed) - errors;
  fmt::print("{} error{}, {} warning{}\n", errors, errors == 1 ? "" : "s", warnings,
             warnings == 1 ? "" : "s");
  return errors;
}

void warn_of_unplayable_encounters(const fs::path& folder, const raid::GameRules& game,
                                   const content::EncounterSetups& setups, content::Problems& problems) {
  std::set<std::string> told;
  for (const raid::Target& target : game.targets) {
    for (const raid::Threat& threat : target.threats.entries) {
      const std::string file = content::encounter_file(threat.id, name_of(target.destination.difficulty));
      if (setups.contains(file) || !told.insert(file).second) continue;
      problems.warn({(folder / file).string()},
                    fmt::format("there is no such file, so {} at {} cannot be played live",
                                in_quotes(threat.id), in_quotes(target.destination.target_id)));
    }
  }
}

Result<Exit> check(const fs::path& folder) {
  if (std::error_code error; !fs::is_directory(folder, error)) {
    return fail("NOT_A_FOLDER", "{} is not a folder", in_quotes(folder.string()));
  }
  content::Problems problems;
  const raid::GameRules game = content::load_raid_game(folder, problems);
  const content::EncounterSetups setups = check_sessions(folder, problems);
  if (problems.error_count() == 0) warn_of_unplayable_encounters(folder, game, setups, problems);
  std::vector<fs::path> wanted = wanted_encounter_files(folder, game);
  wanted.push_back(folder / "city/city.toml");  // It is not opened after some errors in the raid files.
  content::warn_of_unread_files(folder, wanted, problems);
  return print_problems(problems) == 0 ? Exit::fine : Exit::check_failed;
}

}  // namespace

void add_check(const Command& program) {
  const auto folder = std::make_shared<std::string>(content::shipped("content"));
  const Command command = program.subcommand("check", "Report every error and warning in a game's content");
  command.option("folder", *folder, "The game's folder");
  command.on_run([folder] { return check(*folder); });
}

}  // namespace packraid::cli
