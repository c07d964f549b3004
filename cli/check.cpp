#include <fmt/core.h>

#include <map>
#include <set>

#include "cli/check_sessions.hpp"
#include "cli/commands.hpp"
#include "content/files/files.hpp"
#include "content/files/unread_files.hpp"
#include "content/raids/load.hpp"
#include "content/raids/offers.hpp"
#include "content/sessions/encounters.hpp"
#include "content/sessions/party_file.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::cli {
namespace {

namespace fs = std::filesystem;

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

void compare_offers_with_loadouts(const fs::path& folder, const raid::GameRules& game,
                                  const content::PartyRules& party, content::Problems& problems) {
  std::vector<std::string> loadouts;
  loadouts.reserve(party.loadouts.size());
  for (const content::LoadoutOption& loadout : party.loadouts) loadouts.push_back(loadout.id);
  content::warn_of_unknown_loadouts(folder, game.offers, loadouts, problems);
  std::set<std::string> sold;
  for (const raid::Offer& offer : game.offers) {
    if (const auto* unlock = std::get_if<raid::LoadoutUnlock>(&offer.goods)) sold.insert(unlock->loadout_id);
  }
  content::warn_of_mismatched_locks(folder, party, sold, problems);
}

/// On standard error, since scripts take each line of the output but the last for a problem.
void print_summary(const raid::GameRules& game, const CheckedSessions& sessions) {
  std::size_t difficulties = 0;
  for (const content::Mission& mission : sessions.missions) difficulties += mission.difficulties.size();
  fmt::print(stderr,
             "missions: {} (difficulties: {}), loadouts: {}, live encounters: {}, targets: {}, offers: {}\n",
             sessions.missions.size(), difficulties, sessions.party.loadouts.size(),
             sessions.encounters.size(), game.targets.size(), game.offers.size());
}

Result<Exit> check(const fs::path& folder) {
  if (std::error_code error; !fs::is_directory(folder, error)) {
    return fail("NOT_A_FOLDER", "{} is not a folder", in_quotes(folder.string()));
  }
  content::Problems problems;
  const raid::GameRules game = content::load_raid_game(folder, problems);
  const CheckedSessions sessions = check_sessions(folder, problems);
  if (problems.error_count() == 0) {
    warn_of_unplayable_encounters(folder, game, sessions.encounters, problems);
    compare_offers_with_loadouts(folder, game, sessions.party, problems);
    print_summary(game, sessions);
  }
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
