#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/raids/explain_case.hpp"
#include "cli/raids/wording.hpp"
#include "content/files/files.hpp"
#include "content/raids/load.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"

namespace packraid::cli {
namespace {

using Json = nlohmann::json;

constexpr std::streamsize max_line_bytes = std::streamsize{1} << 20U;
constexpr int max_depth = 16;
constexpr double time_tolerance_ms = 2;
constexpr double chance_tolerance = 1e-6;

struct ExplainOptions {
  std::string file;
  std::string content;
  bool json = false;
};

Result<Json> parse_line(std::string_view line) {
  bool too_deep = false;
  try {
    Json parsed = Json::parse(line, [&](int depth, Json::parse_event_t, const Json&) {
      too_deep = too_deep || depth > max_depth;
      return !too_deep;
    });
    if (!too_deep) return parsed;
    return fail("BAD_CASE", "the JSON is nested more than {} deep", max_depth);
  } catch (const Json::exception& error) {
    return fail("BAD_CASE", "each line must be one JSON object, in UTF-8: {}", in_quotes(error.what()));
  }
}

Json result_of(const raid::Raid& raid) {
  Json result{{"encounter_chance", std::round(raid.encounter_chance * 1e12) / 1e12},
              {"travel_ms", raid.travel.count()},
              {"aborted", raid.aborted()},
              {"completed_at_ms", raid.completes_at().count()}};
  if (!raid.encounter) return result;
  const raid::Check& check = raid.encounter->resolution->check;
  result["pending_at_ms"] = raid.encounter->opened_at.count();
  result["resolved_at_ms"] = raid.encounter->resolution->at.count();
  result["best_sum"] = check.best_sum();
  result["passed"] = check.passed();
  Json& casualties = result["casualties"] = Json::array();
  for (const raid::RaccoonId id : check.casualties) casualties.push_back(raid.member(id)->name);
  if (!check.passed())
    result["fate"] = raid.encounter->threat.fate == raid::Standing::dead ? "killed" : "captured";
  return result;
}

std::string working_of(const raid::Raid& raid, const Case& given, const raid::GameRules& game) {
  const auto at = [](Millis time, const std::string& what) {
    return fmt::format("  {:>9.3f} s  {}\n", to_seconds(time), what);
  };
  const bool scout =
      std::ranges::find(raid.crew, raid::Class::scout, &raid::Raccoon::kind) != raid.crew.end();
  std::string text = fmt::format("  travel   {:g} m / (mean speed {:g} x {:g}) = {:.3f} s each way\n",
                                 raid.destination.distance_m,
                                 sum_of(raid::Stat::speed, raid.crew) / static_cast<double>(raid.crew.size()),
                                 raid.terms.speed_scale, to_seconds(raid.travel));
  text += fmt::format("  looting  {:g} work / {:g} a second = {:.3f} s\n", given.target.total_work,
                      work_rate(given.target, raid.crew), to_seconds(raid.looting));
  text +=
      fmt::format("  chance   {:g} x (1 - stealth {} / {:g}){}{}, kept within 0 to {:g} = {:g}\n",
                  given.target.base_chance, sum_of(raid::Stat::stealth, raid.crew), game.chance.stealth_scale,
                  raid.daytime ? fmt::format(" x {:g} by day", game.chance.day_factor) : "",
                  scout ? fmt::format(" x {:g} for a scout", game.chance.scout_factor) : "", game.chance.most,
                  raid.encounter_chance);
  text += at(raid.arrives_at(), names_of(raid.crew) + " arrived");
  if (raid.encounter) {
    const Millis resolved_at = raid.encounter->resolution->at;
    text += at(raid.encounter->opened_at, fmt::format("{}: it takes {}", raid.encounter->threat.name,
                                                      demand_text(raid.encounter->threat)));
    for (const raid::Wave& wave : raid.waves) {
      text += at(wave.sent_at, fmt::format("backup {} set out, due at {:.3f} s: {}", names_of(wave.raccoons),
                                           to_seconds(wave.arrives_at),
                                           wave.arrives_at <= resolved_at ? "in time" : "too late"));
    }
    text += at(resolved_at, resolution_text(raid));
  }
  if (const std::size_t unsent = given.script.backup.size() - raid.waves.size(); unsent > 0) {
    text += fmt::format("  backup not sent, since no encounter was pending by then: {} of {} waves\n", unsent,
                        given.script.backup.size());
  }
  return text + at(raid.completes_at(), raid.aborted() ? "complete, with no loot" : "complete");
}

/// Prints each way in which a result differs from what its line expects.
bool meets(const Json& result, const Json& expected, std::int64_t line) {
  bool met = true;
  for (const auto& item : expected.items()) {
    const Json got = result.value(item.key(), Json());
    const double tolerance = item.key().ends_with("_ms") ? time_tolerance_ms : chance_tolerance;
    const bool numbers = got.is_number() && item.value().is_number();
    if (numbers ? std::abs(got.get<double>() - item.value().get<double>()) <= tolerance : got == item.value())
      continue;
    fmt::print(stderr, "line {}: {} is {}, not the expected {}\n", line, in_quotes(item.key()), got.dump(),
               item.value().dump());
    met = false;
  }
  return met;
}

/// A line is a case, or an object with a `case` and perhaps what to `expect`.
Result<Exit> explain_line(std::string_view text, std::int64_t line, raid::GameRules game, bool as_json) {
  const Json parsed = TRY(parse_line(text));
  const Case given = TRY(read_case(parsed.contains("case") ? parsed["case"] : parsed, game));
  game.terms = given.terms;
  const raid::Raid raid = TRY(raid::rehearse(game, given.target, given.script));
  const Json result = result_of(raid);
  if (as_json) {
    fmt::print("{}\n", result.dump());
  } else {
    const std::string about = parsed.contains("about") ? ": " + parsed["about"].dump() : "";
    fmt::print("Line {}{}\n{}\n", line, about, working_of(raid, given, game));
  }
  std::fflush(stdout);
  return !parsed.contains("expect") || meets(result, parsed["expect"], line) ? Exit::fine
                                                                             : Exit::check_failed;
}

Result<Exit> explain_all(std::istream& input, const raid::GameRules& game, bool as_json) {
  std::optional<Exit> worst;
  std::string buffer(max_line_bytes + 1, '\0');
  std::int64_t line = 1;
  for (; input.getline(buffer.data(), std::ssize(buffer)); ++line) {
    std::string_view text(buffer.data(), input.gcount() - (input.eof() ? 0 : 1));
    if (text.find('\0') != std::string_view::npos) {
      return fail("BAD_CASE", "line {} is not UTF-8 (it looks like UTF-16); save the cases as UTF-8", line);
    }
    text = without_byte_order_mark(text);
    if (text.find_first_not_of(" \t\r") == std::string_view::npos) continue;
    const Result<Exit> outcome = explain_line(text, line, game, as_json);
    worst = std::max(worst.value_or(Exit::fine), outcome ? *outcome : Exit::bad_call);
    if (outcome) continue;
    fmt::print(stderr, "line {}: {}\n", line, outcome.error().message);
    // A line out for each case in, so that a script can pair them up.
    if (as_json) fmt::print("{}\n", Json{{"line", line}, {"error", outcome.error().message}}.dump());
  }
  if (input.bad()) return fail("FILE_UNREADABLE", "cannot read the cases: {}", std::strerror(errno));
  if (!input.eof()) return fail("BAD_CASE", "line {} has more than {} bytes", line, max_line_bytes);
  if (!worst) return fail("NO_CASES", "there are no cases; give one JSON object on each line");
  return *worst;
}

Result<Exit> explain(const ExplainOptions& options) {
  content::Problems problems;
  raid::GameRules game = content::load_raid_rules(options.content, problems);
  TRY(problems.status());
  game.targets.clear();  // A case brings its own, and the game is copied for each.
  if (options.file.empty() || options.file == "-") return explain_all(std::cin, game, options.json);
  std::ifstream file(options.file, std::ios::binary);
  if (!file)
    return fail("FILE_UNREADABLE", "cannot read {}: {}", in_quotes(options.file), std::strerror(errno));
  return explain_all(file, game, options.json);
}

}  // namespace

void add_explain(const Command& program) {
  const auto options =
      std::make_shared<ExplainOptions>(ExplainOptions{.content = content::shipped("content")});
  const Command command =
      program.subcommand("explain", "Work through raids, given as JSON lines, by the server's own rules");
  command.option("file", options->file, "The cases; standard input by default");
  command.option("--content", options->content, "The game's folder");
  command.flag("--json", options->json, "Print a line of JSON for each case");
  command.on_run([options] { return explain(*options); });
}

}  // namespace packraid::cli
