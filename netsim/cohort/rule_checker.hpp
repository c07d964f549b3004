#pragma once

#include <deque>
#include <vector>

#include "netsim/cohort/session_evidence.hpp"
#include "netsim/report/report.hpp"

namespace packraid::netsim {

/// The checks that hold in every scenario, over all the sessions of a run.
class RuleChecker {
 public:
  /// Replays the session's recording, checking each tick, and returns the server's trace. With no recording
  /// it holds the peers against each other, and returns the fullest of their traces.
  Trace check_session(const SessionEvidence& evidence, int session, content::GameLibrary& library);

  std::vector<Check> checks() const;
  /// The rules that there was no evidence for.
  std::vector<PassedOver> passed_over() const;
  const std::vector<std::string>& final_hashes() const { return final_hashes_; }
  /// The last lines that scripts printed, and how many they printed in all.
  const std::deque<PrintedLine>& printed() const { return printed_; }
  std::size_t printed_count() const { return printed_count_; }

  /// One rule: how often it was tested, and its first breach.
  struct Rule {
    Check check;
    const char* unit;
    int tested = 0;
  };

 private:
  class SessionChecker;

  static Rule rule(const char* name, const char* expected, const char* unit) {
    return {{CheckKind::rule, name, true, expected}, unit};
  }
  std::vector<const Rule*> rules_of_recordings() const {
    return {&contact_, &budget_, &navmesh_, &agreement_, &replay_};
  }
  void check_scripts(const SessionEvidence& evidence, int session);
  void keep_printed(const session::Session& replayed, int session);
  Trace compare_peers(const SessionEvidence& evidence, int session);

  Rule replay_ = rule("The recording replays", "the server's state hash at every tick", "ticks");
  Rule contact_ = rule("No attack starts without personal contact",
                       "a clear line, in range, at the last decision", "attacks");
  Rule budget_ = rule("The path budget holds", "no more queries than the tactics allow", "ticks");
  Rule navmesh_ = rule("Nobody leaves the navmesh", "all feet on it, or on a link", "positions");
  Rule movement_ =
      rule("Players move as their rules allow",
           "none through a wall or a shut door, too fast, too high or hanging in the air", "positions");
  Rule agreement_ =
      rule("Each peer's trace agrees with the server", "the same entities and cues in every frame", "frames");
  Rule among_peers_ = rule("The peers' traces agree with each other",
                           "the same entities and cues at the same tick", "frames");
  Rule scripts_ = rule(no_script_fails, "no error, and no budget overrun", "sessions");
  bool had_recording_ = false;
  bool lacked_recording_ = false;
  std::vector<std::string> final_hashes_;
  std::deque<PrintedLine> printed_;
  std::size_t printed_count_ = 0;
};

}  // namespace packraid::netsim
