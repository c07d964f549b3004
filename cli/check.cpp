#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "cli/commands.hpp"
#include "content/files/files.hpp"
#include "content/levels/load.hpp"
#include "content/raids/load.hpp"
#include "content/sessions/encounters.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::cli {
namespace {

namespace fs = std::filesystem;

using Levels = std::map<std::string, std::shared_ptr<const world::Level>>;

std::set<fs::path> toml_files_in(const fs::path& folder) {
  std::set<fs::path> files;
  std::error_code missing;  // Then there are none, and whatever needs one says so.
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, missing)) {
    if (lower_case(entry.path().extension().string()) == ".toml") files.insert(entry.path());
  }
  return files;
}

/// Bakes every level for the game's enemies, and returns them by lowered name. One with errors is null.
Levels check_levels(const fs::path& folder, std::span<const world::AgentSize> agents,
                    content::Problems& problems) {
  Levels levels;
  for (const fs::path& file : toml_files_in(folder / "levels")) {
    levels[lower_case(file.stem().string())] = content::load_level(file, agents, problems);
  }
  return levels;
}

/// What shows only when a run is laid out on its levels, such as a spawn that its level lacks.
void check_run(const fs::path& folder, const fs::path& file, const content::SessionContent& run,
               const std::vector<world::AgentSize>& baked_for, const Levels& levels,
               content::Problems& problems) {
  const auto plan = content::plan_run(
      run,
      [&](const std::string& name,
          std::span<const world::AgentSize> agents) -> Result<std::shared_ptr<const world::Level>> {
        const auto baked = levels.find(lower_case(name));
        if (baked != levels.end() && std::ranges::equal(agents, baked_for)) return baked->second;
        return content::bake_stage_level(folder, name, agents);
      });
  if (!plan) problems.error({(folder / file).string(), 0, "stages"}, plan.error().message);
}

content::EncounterSetups check_sessions(const fs::path& folder, content::Problems& problems) {
  const int errors_before = problems.error_count();
  const content::SessionContent game = content::load_session_content(folder, problems);
  content::EncounterSetups setups = content::load_encounter_setups(folder, game, problems);
  const std::vector<world::AgentSize> agents = problems.error_count() == errors_before
                                                   ? session::agent_sizes(game.rules)
                                                   : std::vector{world::AgentSize{}};
  const Levels levels = check_levels(folder, agents, problems);
  if (problems.error_count() > errors_before) return setups;

  check_run(folder, "sessions/run.toml", game, agents, levels, problems);
  for (const auto& [file, text] : setups) {
    if (const auto setup = content::parse_setup(text, file, game))
      check_run(folder, file, *setup, agents, levels, problems);
  }
  return setups;
}

void warn_of_unplayable_encounters(const fs::path& folder, const raid::Game& game,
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
    return fail(Code::not_found, "NOT_A_FOLDER", "{} is not a folder", in_quotes(folder.string()));
  }
  content::Problems problems;
  const raid::Game game = content::load_raid_game(folder, problems);
  const content::EncounterSetups setups = check_sessions(folder, problems);
  if (problems.error_count() == 0) warn_of_unplayable_encounters(folder, game, setups, problems);

  for (const content::Problem& problem : problems.all()) fmt::print("{}\n", describe(problem));
  const int errors = problems.error_count();
  const auto warnings = std::ssize(problems.all()) - errors;
  fmt::print("{} error{}, {} warning{}\n", errors, errors == 1 ? "" : "s", warnings,
             warnings == 1 ? "" : "s");
  return errors == 0 ? Exit::fine : Exit::check_failed;
}

}  // namespace

void add_check(const Command& program) {
  const auto folder = std::make_shared<std::string>(content::shipped("content"));
  const Command command = program.subcommand("check", "Report every error and warning in a game's content");
  command.option("folder", *folder, "The game's folder");
  command.on_run([folder] { return check(*folder); });
}

}  // namespace packraid::cli
