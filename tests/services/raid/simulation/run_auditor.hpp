#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "services/raid/ledger.hpp"

namespace packraid::testing {

/// Compares what hosts reported of their runs with what the ledger answered and logged, and throws at the
/// first broken promise.
class RunAuditor {
 public:
  /// Before it is sent. Each is later than the last of its run.
  void reported(const v1::ReportRunRequest& report);
  /// No answer takes back what an earlier one said.
  void answered(const v1::ReportRunRequest& report, const v1::ReportRunReply& reply);
  /// A reward is one that was reported, and is paid once, before the result.
  void enter_reward(const v1::RaidEvent& event);
  /// A run has one result, which adds up to its rewards and is on each player's stream.
  void enter_result(const v1::RaidEvent& event, services::Ledger& ledger);
  /// Once the log has been read: all that was acknowledged is in it, and each stage wholly or not at all.
  void check_answers() const;
  /// Once every report has arrived and all time has passed: each run is in its players' histories.
  void check_settled(services::Ledger& ledger) const;

  int lost_with_rewards() const { return lost_with_rewards_; }

 private:
  using Payment = std::pair<int, std::string>;  ///< A stage and a player.

  struct Run {
    v1::ReportRunRequest latest;
    v1::ReportRunReply acknowledged;
    std::set<Payment> paid;
    std::optional<v1::RunResult> result;

    std::set<Payment> due_for(int stages) const;
  };

  std::map<std::string, Run> runs_;
  std::map<std::string, std::vector<std::string>> histories_;  ///< By player, oldest first, serialized.
  int lost_with_rewards_ = 0;
};

}  // namespace packraid::testing
