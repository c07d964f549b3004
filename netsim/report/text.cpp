#include "sim/core/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "netsim/report/summary.hpp"
#include "netsim/scenario/peers.hpp"

namespace packraid::netsim {
namespace {

/// With more runs than this, only those that went wrong are listed, and no more than this many.
constexpr std::size_t max_listed_runs = 100;

/// A user's text for a terminal, without the quotes.
std::string printable(std::string_view text) {
  const bool is_plain = std::ranges::none_of(text, [](unsigned char c) { return c < ' ' || c == 0x7F; });
  return is_plain ? std::string(text) : in_quotes(text);
}

/// The same for a text of several lines, such as a traceback. No line of it can pass for one of the report's.
std::string printable_lines(std::string_view text) {
  const std::size_t end = text.find('\n');
  if (end == std::string_view::npos) return printable(text);
  std::string lines = printable(text.substr(0, end));
  for (text.remove_prefix(end + 1); !text.empty();) {
    const std::string_view line = text.substr(0, text.find('\n'));
    lines += "\n            | " + printable(trimmed(line));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
  return lines;
}

bool is_as_meant(const RunReport& run, const Check& check) {
  return check.passed || (run.must_fail && check.kind == CheckKind::expectation && check.measured);
}

bool has_checks_as_meant(const RunReport& run) {
  return std::ranges::all_of(run.checks, [&](const Check& check) { return is_as_meant(run, check); });
}

std::string passed_over_lines(const SuiteReport& suite) {
  std::string lines;
  for (const auto& [run, item] : all_passed_over(suite))
    lines += fmt::format("  {}, {} peers: {}\n", printable(run->scenario), run->peers, describe(*item));
  return lines.empty() ? "" : "\nPassed over:\n" + lines;
}

std::string printed_in(const RunReport& run) {
  if (run.printed.empty()) return {};
  std::string lines = fmt::format("\nPrinted in {}", title_of(run));
  if (run.printed_count > run.printed.size())
    lines += fmt::format(" (the last {} of {} lines)", run.printed.size(), run.printed_count);
  lines += ":\n";
  for (const PrintedLine& line : run.printed) {
    lines += fmt::format("  {}tick {}, {}: {}\n",
                         run.final_hashes.size() > 1 ? fmt::format("session {}, ", line.session + 1) : "",
                         line.tick, printable(line.where), printable(line.text));
  }
  return lines;
}

/// Of each cohort's first seed, and of the runs whose failures are shown in full.
std::string printed_lines(const SuiteReport& suite) {
  std::set<const RunReport*> firsts;
  for (const FailureGroup& group : group_failures(suite)) firsts.insert(group.first);
  std::string lines;
  for (const RunReport& run : suite.runs) {
    if (run.seed == suite.seed || firsts.contains(&run)) lines += printed_in(run);
  }
  return lines;
}

std::string with_place(const std::string& name, const std::string& place) {
  return place.empty() ? printable(name) : fmt::format("{} ({})", printable(name), printable(place));
}

std::string in_full(const RunReport& run) {
  return fmt::format("\n{}: {}\n{}", title_of(run), name_of(run.outcome), trouble_in(run));
}

/// The first run of each group in full, and then the groups, if any scenario had several seeds.
std::string failures_in(const SuiteReport& suite) {
  std::set<const RunReport*> firsts;
  std::string lines;
  for (const FailureGroup& group : group_failures(suite)) {
    firsts.insert(group.first);
    if (group.runs == 1) continue;
    lines += fmt::format("  {}, {} peers: {}\n    in {}, with seeds {}\n", printable(group.first->scenario),
                         group.first->peers, with_place(group.check, group.place), rate_of(group),
                         seeds_of(group));
  }
  const bool only_must_fail = std::ranges::all_of(suite.runs, &RunReport::must_fail);
  std::string text;
  for (const RunReport& run : suite.runs) {
    if (firsts.contains(&run) || (only_must_fail && run.seed == suite.seed)) text += in_full(run);
  }
  return lines.empty() ? text : text + "\nFailures by check:\n" + lines;
}

}  // namespace

bool RunReport::as_intended() const {
  if (!must_fail) return outcome == Outcome::passed;
  return outcome == Outcome::failed && left_behind.empty() && has_checks_as_meant(*this);
}

bool RunReport::may_be_retried() const { return outcome == Outcome::invalid && has_checks_as_meant(*this); }

bool SuiteReport::passed() const { return reason().empty(); }

std::string SuiteReport::reason() const {
  if (interrupted) return "It was interrupted.";
  if (runs.empty()) return "No scenario was played.";
  const auto invalid = std::ranges::count(runs, Outcome::invalid, &RunReport::outcome);
  const auto wrong = std::ssize(runs) - std::ranges::count_if(runs, &RunReport::as_intended);
  if (wrong > 0) {
    return fmt::format("{} of {} runs did not go as intended{}.", wrong, runs.size(),
                       invalid > 0 ? fmt::format("; for {}, the machine was too busy", invalid) : "");
  }
  if (std::ranges::find(runs, Outcome::passed, &RunReport::outcome) != runs.end()) return {};
  return "No run passed: every one failed on purpose, and a suite needs at least one that passes.";
}

int SuiteReport::cleanup_errors() const {
  int count = 0;
  for (const RunReport& run : runs) count += run.left_behind.size();
  return count;
}

void add_warning(const std::string& warning, std::vector<std::string>& warnings) {
  if (std::ranges::find(warnings, warning) == warnings.end()) warnings.push_back(warning);
}

const char* name_of(Outcome outcome) {
  constexpr std::array names{"passed", "failed", "invalid", "aborted", "skipped"};
  return names.at(static_cast<std::size_t>(outcome));
}

std::string title_of(const RunReport& run) {
  return fmt::format("{}, {} peers, seed {}", printable(run.scenario), run.peers, run.seed);
}

std::string describe(const Check& check) {
  std::string text = with_place(check.name, check.place);
  text += fmt::format("\n  expected: {}\n  happened: {}\n", printable(check.expected),
                      printable_lines(check.happened));
  if (check.tick > 0) text += fmt::format("  at tick:  {}\n", check.tick);
  if (check.seat) text += fmt::format("  peer:     {}\n", peer_and_seat(*check.seat));
  return text;
}

std::string describe(const PassedOver& item) {
  return fmt::format("{}: {}", with_place(item.name, item.place), printable(item.reason));
}

std::string trouble_in(const RunReport& run) {
  std::string text = run.reason.empty() ? "" : run.reason + "\n";
  for (const Check& check : run.checks) text += check.passed ? "" : describe(check);
  for (const std::string& leftover : run.left_behind) text += fmt::format("Left behind: {}\n", leftover);
  if (run.must_fail && run.outcome == Outcome::passed) text += "It is meant to fail, and did not.\n";
  if (run.must_fail && !std::ranges::all_of(run.checks, &Check::measured))
    text += "It is meant to fail by what it measures, and here there was nothing to measure.\n";
  if (!run.bundle.empty()) text += fmt::format("Bundle: {}\n", run.bundle);
  if (!run.replay.empty()) text += fmt::format("Replay: {}\n", run.replay);
  if (!run.play_again.empty()) text += fmt::format("Play again: {}\n", run.play_again);
  return text;
}

std::string as_line(const RunReport& run) {
  const std::string start =
      fmt::format("{:<8}{:<19}{} peers", name_of(run.outcome), printable(run.scenario), run.peers);
  if (run.outcome == Outcome::skipped) return fmt::format("{}  {}", start, run.reason);
  return fmt::format("{}  seed {:<3} {:5.1f} s  {}{}{}", start, run.seed, run.played_s,
                     describe(run.measured),
                     run.attempts > 1 ? fmt::format(" (attempt {})", run.attempts) : "",
                     run.must_fail && run.as_intended() ? " (meant to fail)" : "");
}

std::string as_text(const SuiteReport& suite) {
  std::string text =
      fmt::format("{} link{}: {}\nbuild {}, default mission's content {}, seed {}, {} lane\n\n", suite.link,
                  suite.link_note.empty() ? "" : " (" + suite.link_note + ")", suite.profile, suite.build,
                  suite.content_hash, suite.seed, suite.lane);
  for (std::size_t listed = 0; const RunReport& run : suite.runs) {
    if (suite.runs.size() > max_listed_runs && run.as_intended()) continue;
    if (++listed <= max_listed_runs) text += as_line(run) + "\n";
  }
  for (const RunReport& run : suite.skipped) text += as_line(run) + "\n";
  text += failures_in(suite) + printed_lines(suite) + passed_over_lines(suite);
  std::vector<std::string> of_levels;
  for (const RunReport& run : suite.runs) {
    for (const std::string& warning : run.warnings) add_warning(warning, of_levels);
  }
  if (!of_levels.empty()) text += "\nWarnings about the levels:\n";
  for (const std::string& warning : of_levels) text += fmt::format("  {}\n", printable(warning));

  const std::string verdict =
      suite.passed() ? fmt::format("PASSED: {0} of {0} runs went as intended.", suite.runs.size())
                     : "FAILED: " + suite.reason();
  return text + fmt::format("\n{} {} skipped, {} passed over, {} cleanup errors, in {:.1f} s.\n", verdict,
                            suite.skipped.size(), all_passed_over(suite).size(), suite.cleanup_errors(),
                            suite.took_s);
}

}  // namespace packraid::netsim
