#include <algorithm>
#include <cstdio>
#include <iterator>

#include "cli/commands.hpp"
#include "cli/raids/balance_play.hpp"
#include "content/files/files.hpp"
#include "content/raids/load.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"

namespace packraid::cli {
namespace {

constexpr int max_balance_runs = 10'000;

struct BalanceOptions {
  PlayOptions play;
  std::vector<std::string> crews;
  std::vector<std::string> targets;
  std::string time;
  std::string only;
};

/// The one table that the options ask for, or empty for all. Scripts read the output of the options that
/// choose among raids, and of --csv, as the raid table alone.
Result<std::string> chosen_table(const BalanceOptions& options) {
  const bool chooses_raids = !options.crews.empty() || !options.targets.empty() || !options.time.empty();
  const bool chooses_missions = !options.play.missions.empty();
  std::string table = options.only;
  if (table.empty() && chooses_missions) table = "missions";
  if (table.empty() && (chooses_raids || options.play.csv)) table = "raids";
  if (chooses_missions && table != "missions")
    return fail("BAD_CALL", "--mission cannot go with --only {}", table);
  if (chooses_raids && table == "missions")
    return fail("BAD_CALL", "--crew, --target and --time choose nothing among missions");
  if (!options.play.loadout.empty() && table == "raids")
    return fail("BAD_CALL", "--loadout changes nothing in raids; add --only missions or --only encounters");
  return table;
}

Result<std::vector<raid::Target>> chosen_targets(const BalanceOptions& options, const raid::GameRules& game) {
  if (options.targets.empty()) return game.targets;
  std::vector<raid::Target> targets;
  targets.reserve(options.targets.size());
  for (const std::string& id : options.targets) targets.push_back(*TRY(find_target(game, lower_case(id))));
  return targets;
}

Row figures(const raid::Forecast& expected, bool csv) {
  const auto odds = [&](double chance) {
    return csv ? fmt::format("{:.6f}", chance) : fmt::format("{:.1f}%", chance * 100);
  };
  const auto amount = [&](double value) { return fmt::format("{:.{}f}", value, csv ? 4 : 2); };
  return {odds(expected.encounter_chance), odds(expected.failure_chance),     odds(expected.abort_chance),
          amount(expected.killed),         amount(expected.captured),         amount(expected.seconds / 60),
          amount(expected.loot),           amount(expected.loot_per_minute())};
}

Result<std::vector<Row>> raid_rows(const BalanceOptions& options, const raid::GameRules& game) {
  const std::vector<Crew> crews =
      options.crews.empty() ? usual_raid_crews(game) : TRY(parse_crews(options.crews, game));
  std::vector<Row> rows{{"target", "difficulty", "crew", "size", "time", "encounter", "failure", "abort",
                         "killed", "captured", "minutes", "loot", "loot_per_minute"}};
  for (const raid::Target& target : TRY(chosen_targets(options, game))) {
    for (const Crew& crew : crews) {
      for (const std::string time : {"day", "night"}) {
        if (!options.time.empty() && options.time != "both" && options.time != time) continue;
        const raid::Forecast expected =
            TRY(raid::forecast(game, target, crew.members, time == "day", crew.backup));
        Row& row = rows.emplace_back(Row{target.destination.target_id, name_of(target.destination.difficulty),
                                         crew.label, std::to_string(crew.members.size()), time});
        std::ranges::copy(figures(expected, options.play.csv), std::back_inserter(row));
      }
    }
  }
  return rows;
}

Result<std::vector<Row>> chosen_encounter_rows(const BalanceOptions& options, const raid::GameRules& game,
                                               content::GameLibrary& library) {
  const std::vector<Crew> crews =
      options.crews.empty() ? usual_crews_on_site(game) : TRY(parse_crews(options.crews, game));
  return encounter_rows(options.play, library, TRY(chosen_targets(options, game)), crews);
}

Result<Exit> balance(const BalanceOptions& options) {
  const std::string only = TRY(chosen_table(options));
  const auto wants = [&](std::string_view table) { return only.empty() || only == table; };
  const auto print = [&](std::string_view gap, const std::vector<Row>& rows) {
    fmt::print("{}{}", only.empty() ? gap : "", options.play.csv ? as_csv(rows) : as_table(rows));
    std::fflush(stdout);  // The next table takes a while.
  };
  content::Problems problems;
  const raid::GameRules game =
      only == "missions" ? raid::GameRules() : content::load_raid_game(options.play.content, problems);
  TRY(problems.status());
  if (wants("raids")) print("", TRY(raid_rows(options, game)));

  const bool has_sessions =
      !content::entries_of(std::filesystem::path(options.play.content) / "sessions").empty();
  if (only == "raids" || (only.empty() && !has_sessions)) return Exit::fine;
  const std::shared_ptr<content::GameLibrary> library = TRY(content::GameLibrary::open(options.play.content));
  if (wants("missions")) print("\n", TRY(mission_rows(options.play, library)));
  if (wants("encounters")) print("\n", TRY(chosen_encounter_rows(options, game, *library)));
  return Exit::fine;
}

}  // namespace

void add_balance(const Command& program) {
  const auto options = std::make_shared<BalanceOptions>();
  PlayOptions& play = options->play;
  play.content = content::shipped("content");
  const Command command = program.subcommand(
      "balance", "Odds, losses and loot of raids, and bots' win rates in missions and live encounters");
  command.option("--content", play.content, "The game's folder");
  command.option("--only", options->only, "One table. --crew, --target, --time and --csv imply raids")
      .one_of({"raids", "missions", "encounters"});
  command.option("--crew", options->crews,
                 "Starters' names or CLASS/SPEED/STEALTH/STRENGTH/CUNNING/LUCK, joined by commas. Repeat it "
                 "to compare crews");
  command.option("--target", options->targets, "Only these targets").comma_separated();
  command.option("--time", options->time, "When the crew sets out. Default: both")
      .one_of({"day", "night", "both"});
  command.option("--mission", play.missions, "Only these missions").comma_separated();
  command.option("--loadout", play.loadout, "What the bots fight with. Default: the game's first");
  command.option("--runs", play.trials.runs, "How often bots play each row").range(1, max_balance_runs);
  command.option("--seed", play.trials.seed, "The same seed gives the same figures");
  command.option("--jobs", play.trials.threads, "Runs side by side. Default: by the number of cores")
      .range(1, 256);
  command.flag("--csv", play.csv, "Print one table as CSV, with odds as fractions");
  command.on_run([options] { return balance(*options); });
}

}  // namespace packraid::cli
