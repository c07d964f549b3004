#include "sim/core/text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "netsim/report/report.hpp"

namespace packraid::netsim {
namespace {

/// With more runs than this, only those that went wrong are listed.
constexpr std::size_t most_listed_runs = 100;

/// A user's text for a terminal, without the quotes.
std::string printable(std::string_view text) {
  const bool is_plain = std::ranges::none_of(text, [](unsigned char c) { return c < ' ' || c == 0x7F; });
  return is_plain ? std::string(text) : in_quotes(text);
}

}  // namespace

bool RunReport::as_intended() const {
  if (!must_fail) return outcome == Outcome::passed;
  return outcome == Outcome::failed && left_behind.empty() &&
         std::ranges::all_of(
             checks, [](const Check& check) { return check.passed || check.kind == CheckKind::expectation; });
}

bool SuiteReport::passed() const {
  return !interrupted && std::ranges::all_of(runs, &RunReport::as_intended) &&
         std::ranges::find(runs, Outcome::passed, &RunReport::outcome) != runs.end();
}

int SuiteReport::cleanup_errors() const {
  int count = 0;
  for (const RunReport& run : runs) count += run.left_behind.size();
  return count;
}

const char* name_of(Outcome outcome) {
  constexpr std::array names{"passed", "failed", "invalid", "aborted", "skipped"};
  return names.at(static_cast<std::size_t>(outcome));
}

std::string title_of(const RunReport& run) {
  return fmt::format("{}, {} peers, seed {}", printable(run.scenario), run.peers, run.seed);
}

std::string describe(const Check& check) {
  std::string text = printable(check.name);
  if (!check.place.empty()) text += fmt::format(" ({})", printable(check.place));
  text +=
      fmt::format("\n  expected: {}\n  happened: {}\n", printable(check.expected), printable(check.happened));
  if (check.tick > 0) text += fmt::format("  at tick:  {}\n", check.tick);
  if (!check.peer.empty()) text += fmt::format("  peer:     {}\n", check.peer);
  return text;
}

std::string trouble_in(const RunReport& run) {
  std::string text = run.reason.empty() ? "" : run.reason + "\n";
  for (const Check& check : run.checks) text += check.passed ? "" : describe(check);
  for (const std::string& leftover : run.left_behind) text += fmt::format("Left behind: {}\n", leftover);
  if (run.must_fail && run.outcome == Outcome::passed) text += "It is meant to fail, and did not.\n";
  if (!run.bundle.empty()) text += fmt::format("Bundle: {}\n", run.bundle);
  if (!run.replay.empty()) text += fmt::format("Replay: {}\n", run.replay);
  return text;
}

std::string as_line(const RunReport& run) {
  const std::string start =
      fmt::format("{:<8}{:<19}{} peers", name_of(run.outcome), printable(run.scenario), run.peers);
  if (run.outcome == Outcome::skipped) return fmt::format("{}  {}", start, run.reason);
  return fmt::format("{} {:5.1f} s  {}{}{}", start, run.played_s, describe(run.measured),
                     run.attempts > 1 ? fmt::format(" (attempt {})", run.attempts) : "",
                     run.must_fail && run.as_intended() ? " (meant to fail)" : "");
}

std::string as_text(const SuiteReport& suite) {
  std::string text = fmt::format("{} link{}: {}\nbuild {}, content {}, seed {}\n\n", suite.link,
                                 suite.link_note.empty() ? "" : " (" + suite.link_note + ")", suite.profile,
                                 suite.build, suite.content_hash, suite.seed);
  for (const RunReport& run : suite.runs) {
    if (suite.runs.size() <= most_listed_runs || !run.as_intended()) text += as_line(run) + "\n";
  }
  for (const RunReport& run : suite.skipped) text += as_line(run) + "\n";

  const bool only_must_fail = std::ranges::all_of(suite.runs, &RunReport::must_fail);
  for (const RunReport& run : suite.runs) {
    if (run.as_intended() && !only_must_fail) continue;
    text += fmt::format("\n{}: {}\n{}", title_of(run), name_of(run.outcome), trouble_in(run));
  }
  const char* why = suite.interrupted    ? " It was interrupted."
                    : suite.runs.empty() ? " No scenario was played."
                                         : "";
  if (only_must_fail && !suite.runs.empty()) return text + "\nFAILED: no run passed.\n";
  return text + fmt::format("\n{}: {} of {} runs went as intended, with {} cleanup errors, in {:.1f} s.{}\n",
                            suite.passed() ? "PASSED" : "FAILED",
                            std::ranges::count_if(suite.runs, &RunReport::as_intended), suite.runs.size(),
                            suite.cleanup_errors(), suite.took_s, why);
}

}  // namespace packraid::netsim
