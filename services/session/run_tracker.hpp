#pragma once

#include <memory>
#include <string>
#include <vector>

#include "services/session/run_reports.hpp"
#include "services/session/seating.hpp"

namespace packraid::services {

/// How the runs of one session reach the ledger.
struct RunSettings {
  v1::RunResult names;  ///< The session's id, and its mission and difficulty or its raid.
  std::string reward_item;
  OpenRunReport open_report;  ///< Empty if there is no ledger: then nothing is recorded or paid.
};

/// Follows a session's runs, and turns their cleared stages and their ends into reports.
class RunTracker {
 public:
  /// All four must outlive it.
  RunTracker(const RunSettings& settings, const session::Session& session, const Seating& seating,
             const Roster& roster)
      : settings_(settings), session_(session), seating_(seating), roster_(roster) {}

  /// After each tick. Returns whether it had something that players may see only once the ledger has it.
  bool follow_tick();
  /// Before the session is reset or goes. It does nothing to a run that is over.
  void abandon_run();
  /// Opens the run's report if it is worth recording by now, and takes nothing else from the last tick.
  void note_run();
  /// After a fault. It does not read the session.
  void lose_run();
  /// Whether the ledger knows of a run here, or is being told of it, that is not over.
  bool has_open_run() const { return report_ && !over_; }
  RunVerdict verdict() const { return report_ ? report_->verdict() : RunVerdict::recorded; }

 private:
  void note_cleared_stage();
  int paid_in_last_tick(Seat seat) const;
  bool is_worth_recording() const;
  void open_report();
  void update_report();
  v1::RunResult standings_so_far() const;
  void finish_run(v1::RunOutcome outcome);

  const RunSettings& settings_;
  const session::Session& session_;
  const Seating& seating_;
  const Roster& roster_;

  // Of the run in `epoch_`.
  std::uint32_t epoch_ = 0;
  std::vector<v1::ReportRunRequest::Stage> stages_;
  std::shared_ptr<RunReport> report_;  ///< Null until it is worth recording.
  bool over_ = false;
};

}  // namespace packraid::services
