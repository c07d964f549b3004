#pragma once

#include <string>
#include <vector>

#include "packraid/v1/raid.pb.h"

// Reports of runs, briefly.
namespace packraid::testing {

/// The first report of a session's first run, which has three stages.
inline v1::ReportRunRequest run_report(const std::string& session, const std::vector<std::string>& players) {
  v1::ReportRunRequest report;
  v1::RunResult& run = *report.mutable_run();
  run.set_session_id(session);
  run.set_epoch(1);
  run.set_mission_id("heist");
  run.set_stage_count(3);
  for (const std::string& id : players) run.add_players()->set_player_id(id);
  return report;
}

/// A second later, with one more stage cleared by all who are there.
inline v1::ReportRunRequest with_stage(v1::ReportRunRequest report, std::int64_t amount,
                                       const std::string& item = "coins") {
  v1::ReportRunRequest::Stage& stage = *report.add_stages();
  for (const v1::RunPlayer& player : report.run().players()) {
    if (!player.absent() && !player.left()) stage.add_player_ids(player.player_id());
  }
  if (amount != 0) {
    v1::LootStack& stack = *stage.add_reward();
    stack.set_item(item);
    stack.set_amount(amount);
  }
  report.mutable_run()->set_stages_cleared(report.stages_size());
  report.mutable_run()->set_duration_ms(report.run().duration_ms() + 1000);
  return report;
}

inline v1::ReportRunRequest with_outcome(v1::ReportRunRequest report,
                                         v1::RunOutcome outcome = v1::RUN_OUTCOME_VICTORY) {
  report.mutable_run()->set_outcome(outcome);
  return report;
}

}  // namespace packraid::testing
