#pragma once

#include <string>
#include <vector>

#include "packraid/v1/raid.pb.h"
#include "services/raid/run.hpp"

namespace packraid::services {

constexpr int max_run_stages = 16;
constexpr int max_run_players = 96;
/// In all the rewards of one run. Its result lists each kind for each player.
constexpr std::size_t max_reward_kinds = 4;

struct StagePayment {
  std::string player_id;  ///< Of one of the run's players, and never empty.
  raid::Loot loot;        ///< The stage's reward and the player's bonus. May be empty.
};

using ClearedStage = std::vector<StagePayment>;

/// What one ReportRun says. Nobody in it has been paid.
struct ReportedRun {
  RunState run;
  std::vector<ClearedStage> stages;
};

/// Refuses a report that is over a limit or at odds with itself.
Result<ReportedRun> read_report(const v1::ReportRunRequest& request);

/// `known` with whatever is new in `reported`, which may be older than it. What has been paid stays as it is.
Result<RunState> updated_run(RunState known, RunState reported);

}  // namespace packraid::services
