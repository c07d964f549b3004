#include "tests/services/raid/simulation/run_auditor.hpp"

#include <algorithm>

#include "tests/services/raid/requests.hpp"
#include "tests/services/raid/simulation/bookkeeping.hpp"
#include "tests/support/results.hpp"

namespace packraid::testing {
namespace {

template <class Message>
std::string run_name(const Message& message) {
  return message.session_id() + "/" + std::to_string(message.epoch());
}

void check_on_stream(services::Ledger& ledger, v1::RaidEvent event, const std::string& player) {
  const std::int64_t number = must(services::parse_cursor(event.cursor())).number;
  const auto rows = must(ledger.events({player, v1::RaidEvent::kSessionCompleted}, number - 1)).events;
  event.set_hideout_id(player);
  require(!rows.empty() && rows[0].record == event.SerializeAsString(), "a result is not on the stream of",
          player);
  require(rows.size() == 1 || rows[1].number > number, "a result is twice on the stream of", player);
}

}  // namespace

std::set<RunAuditor::Payment> RunAuditor::Run::due_for(int stages) const {
  std::set<Payment> due;
  for (int stage = 0; stage < stages; ++stage) {
    for (const std::string& player : latest.stages().at(stage).player_ids()) {
      if (!player.empty() && !latest.stages(stage).reward().empty()) due.emplace(stage, player);
    }
  }
  return due;
}

void RunAuditor::reported(const v1::ReportRunRequest& report) {
  runs_[run_name(report.run())].latest = report;
}

void RunAuditor::answered(const v1::ReportRunRequest& report, const v1::ReportRunReply& reply) {
  const std::string name = run_name(report.run());
  const v1::ReportRunReply before = std::exchange(runs_.at(name).acknowledged, reply);
  require(reply.stages_paid() >= before.stages_paid(), "a paid stage was taken back:", name);
  if (before.outcome() != v1::RUN_OUTCOME_UNSPECIFIED)
    require(reply.SerializeAsString() == before.SerializeAsString(), "a result changed:", name);
  if (reply.outcome() == v1::RUN_OUTCOME_LOST) return;
  require(reply.stages_paid() >= report.stages_size(), "a reported stage was not paid:", name);
  require(report.run().outcome() == v1::RUN_OUTCOME_UNSPECIFIED || reply.outcome() == report.run().outcome(),
          "a reported outcome was not recorded:", name);
}

void RunAuditor::enter_reward(const v1::RaidEvent& event) {
  const v1::StageReward& reward = event.stage_rewarded();
  const std::string name = run_name(reward);
  Run& run = runs_.at(name);
  const Payment payment{reward.stage(), event.hideout_id()};
  require(!run.result, "a reward after the result:", name);
  require(run.due_for(run.latest.stages_size()).contains(payment), "a reward that was not earned:", name);
  require(sum_of_stacks(reward.loot()) == sum_of_stacks(run.latest.stages(reward.stage()).reward()),
          "a reward of the wrong amount:", name);
  require(run.paid.insert(payment).second, "a stage was paid twice:", name);
}

void RunAuditor::enter_result(const v1::RaidEvent& event, services::Ledger& ledger) {
  const v1::RunResult& result = event.session_completed();
  const std::string name = run_name(result);
  Run& run = runs_.at(name);
  require(!std::exchange(run.result, result), "a second result:", name);
  require(event.hideout_id().empty(), "the whole log gives a result to one hideout:", name);
  require(run.paid == run.due_for(result.stages_cleared()), "the result and the rewards disagree:", name);
  require(result.players_size() == run.latest.run().players_size(), "a player is missing from", name);
  if (result.outcome() == v1::RUN_OUTCOME_LOST) {
    lost_with_rewards_ += run.paid.empty() ? 0 : 1;
  } else {
    require(result.outcome() == run.latest.run().outcome() &&
                result.duration_ms() == run.latest.run().duration_ms(),
            "the result is not the last report:", name);
  }
  for (const v1::RunPlayer& player : result.players()) {
    raid::Loot paid;
    for (const auto& [stage, id] : run.paid) {
      if (id == player.player_id()) add(paid, run.latest.stages(stage).reward(), +1);
    }
    require(paid == sum_of_stacks(player.paid()), "a player's pay does not add up:", name);
    if (player.player_id().empty()) continue;
    histories_[player.player_id()].push_back(result.SerializeAsString());
    check_on_stream(ledger, event, player.player_id());
  }
}

void RunAuditor::check_answers() const {
  for (const auto& [name, run] : runs_) {
    const v1::ReportRunReply& reply = run.acknowledged;
    if (run.result) {
      require(reply.stages_paid() <= run.result->stages_cleared(), "the result lacks a paid stage:", name);
      require(reply.outcome() == v1::RUN_OUTCOME_UNSPECIFIED || reply.outcome() == run.result->outcome(),
              "the result is not the one acknowledged:", name);
      continue;
    }
    require(reply.outcome() == v1::RUN_OUTCOME_UNSPECIFIED, "an acknowledged result is gone:", name);
    const int stages = std::max(reply.stages_paid(), run.paid.empty() ? 0 : run.paid.rbegin()->first + 1);
    require(run.paid == run.due_for(stages), "a stage is unpaid, or paid in part:", name);
  }
}

void RunAuditor::check_settled(services::Ledger& ledger) const {
  for (const auto& [name, run] : runs_) require(run.result.has_value(), "no result:", name);
  for (const auto& [player, logged] : histories_) {
    std::vector<std::string> listed;
    auto request = about<v1::ListRunHistoryRequest>(player);
    do {
      const v1::ListRunHistoryReply page = must(ledger.ask(request));
      for (const v1::RunResult& result : page.runs()) listed.push_back(result.SerializeAsString());
      request.set_page_token(page.next_page_token());
    } while (!request.page_token().empty());
    std::ranges::reverse(listed);
    require(listed == logged, "the history disagrees with the log for", player);
  }
}

}  // namespace packraid::testing
