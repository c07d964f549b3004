#include "cli/raids/balance_play.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <iterator>
#include <set>

#include "netsim/balance/encounter_trials.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"

namespace packraid::cli {
namespace {

/// Runs that were neither won nor lost say nothing of the game, so the rate and the means leave them out.
Row tally_cells(const netsim::TrialTally& tally, const PlayOptions& options) {
  Row cells;
  for (const int count : {options.trials.runs, tally.won, tally.lost, tally.stuck, tally.out_of_time})
    cells.push_back(std::to_string(count));
  if (tally.decided() == 0) {
    cells.insert(cells.end(), 3, "");
    return cells;
  }
  const double decided = tally.decided();
  const double rate = tally.won / decided;
  cells.push_back(options.csv ? fmt::format("{:.4f}", rate) : fmt::format("{:.0f}%", rate * 100));
  cells.push_back(fmt::format("{:.0f}", tally.seconds / decided));
  cells.push_back(fmt::format("{:.0f}", tally.rewards / decided));
  return cells;
}

/// `rows` has the headings, and then what names each trial.
Result<std::vector<Row>> with_tallies(std::vector<Row> rows, std::span<const netsim::Trial> trials,
                                      const PlayOptions& options) {
  rows.front().insert(rows.front().end(),
                      {"runs", "won", "lost", "stuck", "out_of_time", "win_rate", "seconds", "reward"});
  auto row = rows.begin();
  for (const netsim::TrialTally& tally : TRY(play_trials(trials, options.trials)))
    std::ranges::copy(tally_cells(tally, options), std::back_inserter(*++row));
  return rows;
}

Result<bool> has_scripts(const content::Mission& mission, const content::GameLibrary& library) {
  for (const content::MissionDifficulty& difficulty : mission.difficulties) {
    if (!TRY(content::parse_setup(difficulty.setup, mission.id, library.content())).scripts.entries.empty())
      return true;
  }
  return false;
}

/// These bots press none of a game's own buttons and heed none of its goals, so their figures for a scripted
/// mission would say little of it.
Result<std::vector<content::Mission>> chosen_missions(const PlayOptions& options,
                                                      const content::GameLibrary& library) {
  std::vector<content::Mission> missions;
  for (const std::string& id : options.missions) {
    missions.push_back(*TRY(content::find_mission(library.missions(), id)));
    if (TRY(has_scripts(missions.back(), library)))
      fmt::print(stderr, "The mission {} has scripts, whose buttons and goals these bots ignore.\n",
                 in_quotes(id));
  }
  if (!missions.empty()) return missions;
  for (const content::Mission& mission : library.missions()) {
    if (!TRY(has_scripts(mission, library))) {
      missions.push_back(mission);
      continue;
    }
    fmt::print(stderr,
               "The mission {} is left out: it has scripts, whose buttons and goals these bots ignore. A "
               "scenario can play it.\n",
               in_quotes(mission.id));
  }
  return missions;
}

std::set<std::pair<std::string, raid::Difficulty>> threats_at(std::span<const raid::Target> targets) {
  std::set<std::pair<std::string, raid::Difficulty>> threats;
  for (const raid::Target& target : targets) {
    for (const raid::Threat& threat : target.threats.entries)
      threats.emplace(threat.id, target.destination.difficulty);
  }
  return threats;
}

content::CrewHelp help_of(const Crew& crew, const content::CrewRules& rules) {
  content::CrewStatSums sums{};
  std::ranges::transform(raid::all_stats, sums.begin(),
                         [&](raid::Stat stat) { return raid::sum_of(stat, crew.members); });
  return crew_help(rules, static_cast<int>(crew.members.size()), sums);
}

}  // namespace

Result<std::vector<Row>> mission_rows(const PlayOptions& options,
                                      const std::shared_ptr<content::GameLibrary>& library) {
  std::vector<Row> rows{{"mission", "difficulty", "players"}};
  std::vector<netsim::Trial> trials;
  for (const content::Mission& mission : TRY(chosen_missions(options, *library))) {
    const content::PartyRules party = with_loadouts(library->party_rules(), mission.loadouts);
    const std::string loadout = TRY(find_loadout(party, options.loadout))->id;
    for (const content::MissionDifficulty& difficulty : mission.difficulties) {
      for (int players = mission.min_players; players <= mission.max_players; ++players) {
        rows.push_back({mission.id, difficulty.id, std::to_string(players)});
        trials.push_back({library, mission.id, difficulty.id, loadout, players});
      }
    }
  }
  TRY(library->bake_all());  // Or every run would lay its game out again.
  return with_tallies(std::move(rows), trials, options);
}

Result<std::vector<Row>> encounter_rows(const PlayOptions& options, content::GameLibrary& library,
                                        std::span<const raid::Target> targets, std::span<const Crew> crews) {
  const content::PartyRules& party = library.party_rules();
  const content::LoadoutOption* loadout = TRY(find_loadout(party, options.loadout));
  std::vector<Row> rows{{"encounter", "difficulty", "crew", "players"}};
  std::vector<netsim::EncounterTrial> encounters;
  for (const auto& [threat, difficulty] : threats_at(targets)) {
    const Result<std::string> setup = library.encounter_setup(threat, name_of(difficulty));
    if (!setup) continue;
    const std::shared_ptr<const content::Game> game = TRY(library.game(*setup));
    for (const Crew& crew : crews) {
      for (int players = 1; players <= game->rules.seats; ++players) {
        rows.push_back({threat, name_of(difficulty), crew.label, std::to_string(players)});
        encounters.push_back({*setup, help_of(crew, party.crew), players});
      }
    }
  }
  const std::vector<netsim::Trial> trials = TRY(as_trials(encounters, options.content, party, *loadout));
  return with_tallies(std::move(rows), trials, options);
}

}  // namespace packraid::cli
