#include "tests/services/raid/simulation/hosts.hpp"

#include <array>

#include "tests/services/raid/run_reports.hpp"

namespace packraid::testing {
namespace {

// "eaves" has a hideout only later, "drifter" never has one, and the last is a bot.
constexpr std::array run_players{"attic", "burrow", "culvert", "eaves", "drifter", ""};

}  // namespace

v1::ReportRunRequest Hosts::new_run() {
  v1::ReportRunRequest report = run_report("session-" + std::to_string(runs_ / 2), {});
  report.mutable_run()->set_epoch(1 + runs_++ % 2);
  for (const char* id : run_players) {
    if (!random_.chance(0.4)) continue;
    v1::RunPlayer& player = *report.mutable_run()->add_players();
    player.set_player_id(id);
    player.set_absent(random_.chance(0.1));
  }
  return report;
}

void Hosts::play(v1::ReportRunRequest& report) {
  report.mutable_run()->set_duration_ms(report.run().duration_ms() + 4000);
  for (v1::RunPlayer& player : *report.mutable_run()->mutable_players()) {
    player.set_kills(player.kills() + 1);
    if (random_.chance(0.05)) player.set_left(!player.left());
  }
  while (report.stages_size() < report.run().stage_count() && random_.chance(0.35)) {
    const auto amount = static_cast<std::int64_t>(10 * random_.below(4));
    report = with_stage(report, amount, random_.chance(0.5) ? "coins" : "fish");
  }
  if (report.stages_size() == report.run().stage_count()) {
    report = with_outcome(report);
  } else if (random_.chance(0.1)) {
    report = with_outcome(report, random_.chance(0.5) ? v1::RUN_OUTCOME_DEFEAT : v1::RUN_OUTCOME_ABANDONED);
  }
}

v1::ReportRunRequest Hosts::next_report() {
  if (cut_off_.size() > 2 && random_.chance(0.2)) {
    playing_.push_back(cut_off_.front());
    cut_off_.erase(cut_off_.begin());
  }
  if (playing_.size() < 3) playing_.push_back(new_run());
  std::swap(playing_.back(), playing_[random_.below(playing_.size())]);
  v1::ReportRunRequest report = std::move(playing_.back());
  playing_.pop_back();
  play(report);
  const bool host_dies = random_.chance(0.07);
  if (report.run().outcome() == v1::RUN_OUTCOME_UNSPECIFIED && !host_dies)
    (random_.chance(0.1) ? cut_off_ : playing_).push_back(report);
  return report;
}

}  // namespace packraid::testing
