#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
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

struct ProblemLines {
  std::vector<std::string> lines;
  int errors = 0;
  int warnings = 0;
};

/// Each problem once, however many stages or sizes of enemy met it.
ProblemLines lines_of_problems(const content::Problems& problems) {
  std::set<std::string> listed;
  ProblemLines found;
  for (const content::Problem& problem : problems.all()) {
    const auto [line, is_new] = listed.insert(describe(problem));
    if (!is_new) continue;
    found.lines.push_back(*line);
    ++(problem.severity == content::Severity::error ? found.errors : found.warnings);
  }
  return found;
}

void print_problems(const ProblemLines& found) {
  for (const std::string& line : found.lines) fmt::print("{}\n", line);
  fmt::print("{} error{}, {} warning{}\n", found.errors, found.errors == 1 ? "" : "s", found.warnings,
             found.warnings == 1 ? "" : "s");
}

struct MissionHash {
  std::string mission;
  std::string difficulty;
  std::string hash;
  bool is_default = false;  ///< Of a request that names no mission, and so what GetHostStatus reports.
};

std::vector<MissionHash> hashes_of_missions(const CheckedSessions& sessions) {
  std::vector<MissionHash> hashes;
  for (const content::Mission& mission : sessions.missions) {
    const auto usual = content::find_difficulty(mission, {});
    for (const content::MissionDifficulty& difficulty : mission.difficulties) {
      const auto hash = sessions.content_hashes.find(difficulty.setup);
      if (hash == sessions.content_hashes.end()) continue;
      const bool is_default = &mission == &sessions.missions.front() && usual && *usual == &difficulty;
      hashes.push_back({mission.id, difficulty.id, hash->second, is_default});
    }
  }
  return hashes;
}

void print_check_json(const ProblemLines& found, const CheckedSessions& sessions) {
  using Json = nlohmann::ordered_json;
  Json report{{"errors", found.errors},
              {"warnings", found.warnings},
              {"problems", found.lines},
              {"content_hash", nullptr},
              {"missions", Json::array()}};
  for (const auto& [mission, difficulty, hash, is_default] : hashes_of_missions(sessions)) {
    if (is_default) report["content_hash"] = hash;
    report["missions"].push_back(
        {{"mission_id", mission}, {"difficulty", difficulty}, {"content_hash", hash}});
  }
  fmt::print("{}\n", report.dump(-1, ' ', false, Json::error_handler_t::replace));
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

std::vector<std::string> loadout_ids_of(const CheckedSessions& sessions) {
  std::vector<std::string> ids;
  for (const content::LoadoutFile& file : sessions.loadout_files) {
    for (const content::LoadoutOption& loadout : file.loadouts) {
      if (std::ranges::count(ids, loadout.id) == 0) ids.push_back(loadout.id);
    }
  }
  return ids;
}

void compare_offers_with_loadouts(const fs::path& folder, const raid::GameRules& game,
                                  const CheckedSessions& sessions, content::Problems& problems) {
  content::warn_of_unknown_loadouts(folder, game.offers, loadout_ids_of(sessions), problems);
  std::set<std::string> sold;
  for (const raid::Offer& offer : game.offers) {
    if (const auto* unlock = std::get_if<raid::LoadoutUnlock>(&offer.goods)) sold.insert(unlock->loadout_id);
  }
  content::warn_of_mismatched_locks(sessions.loadout_files, sold, problems);
}

/// On standard error, since scripts take each line of the output but the last for a problem.
void print_summary(const raid::GameRules& game, const CheckedSessions& sessions) {
  std::size_t difficulties = 0;
  for (const content::Mission& mission : sessions.missions) difficulties += mission.difficulties.size();
  fmt::print(stderr,
             "missions: {} (difficulties: {}), loadouts: {}, live encounters: {}, targets: {}, offers: {}, "
             "scripts: {}\n",
             sessions.missions.size(), difficulties, loadout_ids_of(sessions).size(),
             sessions.encounters.size(), game.targets.size(), game.offers.size(), sessions.script_count);
  for (const MissionHash& one : hashes_of_missions(sessions)) {
    if (one.is_default) {
      fmt::print("content hash: {}\n", one.hash);
      std::fflush(stdout);  // It heads the others, also where both streams go to one file.
    }
    fmt::print(stderr, "  {}  {} at {}\n", one.hash, one.mission, one.difficulty);
  }
}

Result<Exit> check(const fs::path& folder, bool json) {
  if (std::error_code error; !fs::is_directory(folder, error)) {
    return fail("NOT_A_FOLDER", "{} is not a folder", in_quotes(folder.string()));
  }
  content::Problems problems;
  const raid::GameRules game = content::load_raid_game(folder, problems);
  const CheckedSessions sessions = check_sessions(folder, problems);
  if (problems.error_count() == 0) {
    warn_of_unplayable_encounters(folder, game, sessions.encounters, problems);
    compare_offers_with_loadouts(folder, game, sessions, problems);
    if (!json) print_summary(game, sessions);
  }
  std::vector<fs::path> wanted = wanted_encounter_files(folder, game);
  wanted.push_back(folder / "city/city.toml");  // It is not opened after some errors in the raid files.
  content::warn_of_unread_files(folder, wanted, problems);
  const ProblemLines found = lines_of_problems(problems);
  json ? print_check_json(found, sessions) : print_problems(found);
  return found.errors == 0 ? Exit::fine : Exit::check_failed;
}

}  // namespace

void add_check(const Command& program) {
  const auto folder = std::make_shared<std::string>(content::shipped("content"));
  const Command command = program.subcommand("check", "Report a game's errors, warnings and content hashes");
  command.option("folder", *folder, "The game's folder");
  const auto json = std::make_shared<bool>();
  command.flag("--json", *json, "Print JSON");
  command.on_run([folder, json] { return check(*folder, *json); });
}

}  // namespace packraid::cli
