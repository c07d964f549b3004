#include <algorithm>
#include <charconv>
#include <iterator>
#include <sstream>

#include "cli/commands.hpp"
#include "cli/raids/table.hpp"
#include "content/files/files.hpp"
#include "content/raids/load.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"
#include "sim/raid/forecast.hpp"

namespace packraid::cli {
namespace {

using raid::Raccoon;

struct BalanceOptions {
  std::string content;
  std::vector<std::string> crews;
  std::vector<std::string> targets;
  std::string time = "both";
  bool csv = false;
};

struct Crew {
  std::string label;
  std::vector<Raccoon> members;
};

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream >> std::ws, part, separator);) {
    parts.push_back(part.substr(0, part.find_last_not_of(' ') + 1));
  }
  return parts;
}

/// A starter's name, or CLASS/SPEED/STEALTH/STRENGTH/CUNNING/LUCK.
Result<Raccoon> parse_member(const std::string& text, const std::vector<Raccoon>& starters) {
  std::vector<std::string> known;
  for (const Raccoon& starter : starters) {
    if (lower_case(starter.name) == lower_case(text)) return starter;
    known.push_back(starter.name);
  }
  const std::vector<std::string> parts = split(lower_case(text), '/');
  if (parts.size() < 2)
    return fail("BAD_CREW", "no starter is named {}{}", in_quotes(text), suggest(text, known));

  const Error malformed =
      fail("BAD_CREW", "{} is not a class and five stats, such as scout/9/8/3/6/5", in_quotes(text));
  const auto* const kind = std::ranges::find(raid::class_names, parts.front());
  if (kind == raid::class_names.end() || parts.size() != 1 + raid::all_stats.size()) return malformed;
  Raccoon made_up{.name = text, .kind = static_cast<raid::Class>(kind - raid::class_names.begin())};
  for (std::size_t i = 1; i < parts.size(); ++i) {
    const char* end = parts[i].data() + parts[i].size();
    if (std::from_chars(parts[i].data(), end, made_up.stats.values.at(i - 1)).ptr != end) return malformed;
  }
  TRY(raid::check_raccoon(made_up));
  return made_up;
}

/// The starters of each class, then one of each class, then as many as may go.
std::vector<Crew> usual_crews(const raid::HideoutRules& rules) {
  std::vector<Crew> crews;
  Crew mixed{"one of each"};
  for (std::size_t kind = 0; kind < raid::class_names.size(); ++kind) {
    Crew crew{std::string(raid::class_names.at(kind)) + 's'};
    std::ranges::copy_if(rules.starters, std::back_inserter(crew.members), [&](const Raccoon& starter) {
      return starter.kind == static_cast<raid::Class>(kind);
    });
    if (crew.members.empty()) continue;
    mixed.members.push_back(crew.members.front());
    crews.push_back(std::move(crew));
  }
  crews.push_back(mixed);
  crews.push_back({"everyone", rules.starters});
  for (Crew& crew : crews) crew.members.resize(std::min<std::size_t>(crew.members.size(), rules.max_in_crew));
  return crews;
}

Result<std::vector<Crew>> chosen_crews(const BalanceOptions& options, const raid::GameRules& game) {
  if (options.crews.empty()) return usual_crews(game.hideout);
  std::vector<Crew> crews;
  for (const std::string& text : options.crews) {
    Crew& crew = crews.emplace_back(Crew{text});
    for (const std::string& member : split(text, ','))
      crew.members.push_back(TRY(parse_member(member, game.hideout.starters)));
  }
  return crews;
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

Result<Exit> balance(const BalanceOptions& options) {
  content::Problems problems;
  const raid::GameRules game = content::load_raid_game(options.content, problems);
  TRY(problems.status());
  const std::vector<Crew> crews = TRY(chosen_crews(options, game));
  const std::vector<raid::Target> targets = TRY(chosen_targets(options, game));

  std::vector<Row> rows{{"target", "difficulty", "crew", "size", "time", "encounter", "failure", "abort",
                         "killed", "captured", "minutes", "loot", "loot_per_minute"}};
  for (const raid::Target& target : targets) {
    for (const Crew& crew : crews) {
      for (const std::string time : {"day", "night"}) {
        if (options.time != "both" && options.time != time) continue;
        const raid::Forecast expected = TRY(raid::forecast(game, target, crew.members, time == "day"));
        Row& row = rows.emplace_back(Row{target.destination.target_id, name_of(target.destination.difficulty),
                                         crew.label, std::to_string(crew.members.size()), time});
        std::ranges::copy(figures(expected, options.csv), std::back_inserter(row));
      }
    }
  }
  fmt::print("{}", options.csv ? as_csv(rows) : as_table(rows));
  return Exit::fine;
}

}  // namespace

void add_balance(const Command& program) {
  const auto options =
      std::make_shared<BalanceOptions>(BalanceOptions{.content = content::shipped("content")});
  const Command command =
      program.subcommand("balance", "Odds, losses and loot for crews against targets, with no backup sent");
  command.option("--content", options->content, "The game's folder");
  command.option("--crew", options->crews,
                 "Starters' names or CLASS/SPEED/STEALTH/STRENGTH/CUNNING/LUCK, joined by commas. Repeat it "
                 "to compare crews");
  command.option("--target", options->targets, "Only these targets").comma_separated();
  command.option("--time", options->time, "When the crew sets out").one_of({"day", "night", "both"});
  command.flag("--csv", options->csv, "Print CSV, with odds as fractions");
  command.on_run([options] { return balance(*options); });
}

}  // namespace packraid::cli
