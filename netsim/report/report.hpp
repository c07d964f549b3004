#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "netsim/link/meter.hpp"

namespace packraid::netsim {

enum class CheckKind : std::uint8_t {
  step,         ///< A step that could not be finished.
  expectation,  ///< The scenario's own.
  rule,         ///< One that holds in every scenario.
};

struct Check {
  CheckKind kind{};
  std::string name;
  bool passed = false;
  std::string expected;
  std::string happened;
  int tick = 0;             ///< 0 where no tick applies.
  std::optional<int> seat;  ///< Of the peer that it concerns.
  std::string place;        ///< FILE:LINE
  int session = 0;          ///< Which of the run's sessions, from 0.
  bool measured = true;     ///< Else it failed for want of anything to measure.
};

/// The name of the check that has a script's error. No other check repeats the error.
constexpr const char* no_script_fails = "No script fails";

/// What a mission's script printed.
struct PrintedLine {
  int session = 0;
  int tick = 0;
  std::string where;  ///< FILE:LINE
  std::string text;
};

constexpr std::size_t max_printed_lines_a_run = 50;

/// A step, an expectation or a rule that a run left out, in whole or in part.
struct PassedOver {
  CheckKind kind{};
  std::string name;
  std::string place;
  std::string reason;
};

enum class Outcome : std::uint8_t {
  passed,
  failed,   ///< A check did not hold.
  invalid,  ///< The machine was too busy for the link, the bots or the host to keep time.
  aborted,  ///< It could not be played to a verdict.
  skipped,  ///< It cannot be played on this link, server or game.
};

/// Seconds into the run, and milliseconds from an input to the frame that showed it.
using LatencyPoint = std::array<float, 2>;

/// One scenario, played once by one cohort.
struct RunReport {
  std::string scenario;
  std::string about;
  int peers = 0;
  std::string link;
  std::uint64_t seed = 0;
  bool must_fail = false;
  std::string content_hash;  ///< Of the rules and levels of its first session.
  std::string lane = "stream";

  Outcome outcome = Outcome::aborted;
  std::string reason;  ///< Why it was invalid, aborted or skipped.
  int attempts = 1;
  std::vector<Check> checks;
  std::vector<PassedOver> passed_over;
  std::vector<std::string> left_behind;
  std::string bundle;      ///< The folder with the evidence of a failure.
  std::string recording;   ///< In the bundle: of the session that failed.
  std::string replay;      ///< The command that replays it.
  std::string play_again;  ///< The command that plays the scenario again from the bundle.

  Measured measured;
  double input_to_frame_p50_ms = 0;
  double input_to_frame_p95_ms = 0;
  double input_to_frame_p99_ms = 0;
  double datagram_frames_percent = 0;
  double played_s = 0;  ///< By the link's clock.
  double took_s = 0;
  std::vector<std::string> final_hashes;  ///< Of each session.

  std::vector<std::string> warnings;  ///< About its levels.

  std::vector<PrintedLine> printed;  ///< The last ones.
  std::size_t printed_count = 0;     ///< With those that are not kept.

  // For the page alone.
  std::vector<std::vector<LatencyPoint>> latency;  ///< For each peer.
  std::vector<std::string> maps;                   ///< SVG, for each storey of each level played.

  /// It passed; or it is meant to fail, and did so by what its own expectations measured and nothing else.
  bool as_intended() const;
  /// It is invalid, and another try would hide nothing: no check failed that was not meant to.
  bool may_be_retried() const;
};

struct SuiteReport {
  std::string build;
  std::string content_hash;  ///< Of the game's default mission, whichever were played.
  std::string link;
  std::string link_note;  ///< Why that link, when none was asked for.
  std::string lane = "stream";
  std::string profile;
  std::uint64_t seed = 0;
  bool interrupted = false;
  double took_s = 0;
  std::vector<RunReport> runs;
  std::vector<RunReport> skipped;
  std::vector<std::string>
      warnings;  ///< About the user's own scenario files, and the levels that were played.

  /// Every run went as intended, and at least one really passed.
  bool passed() const;
  /// Why not, as a sentence. Empty if it passed.
  std::string reason() const;
  int cleanup_errors() const;
};

/// Unless it is there already.
void add_warning(const std::string& warning, std::vector<std::string>& warnings);

const char* name_of(Outcome outcome);
/// "cover-loss, 2 peers, seed 1"
std::string title_of(const RunReport& run);
/// What was expected, what happened, when and to whom, a line each.
std::string describe(const Check& check);
/// On one line.
std::string describe(const PassedOver& item);
/// Everything that went wrong in a run, and how to replay it.
std::string trouble_in(const RunReport& run);

/// One line for a finished run.
std::string as_line(const RunReport& run);
std::string as_text(const SuiteReport& suite);
std::string as_json(const SuiteReport& suite);
std::string as_junit(const SuiteReport& suite);
/// One page that loads nothing.
std::string as_html(const SuiteReport& suite);

/// Runs with all their fields, on their way from the process that played them.
std::string pack_runs(const std::vector<RunReport>& runs);
std::optional<std::vector<RunReport>> unpack_runs(const std::string& bytes);

}  // namespace packraid::netsim
