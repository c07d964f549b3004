// Co-op runs in the ledger: rewards, results, leases and history.

#include <gmock/gmock.h>

#include "services/raid/json_size.hpp"
#include "tests/services/raid/run_fixture.hpp"

namespace packraid::testing {
namespace {

using namespace std::chrono_literals;
using Runs = RunsTest;
using Report = v1::ReportRunRequest;

/// In the last stage.
Report with_bonus(Report report, const std::string& player, std::int64_t amount,
                  const std::string& item = "coins") {
  Report::Bonus& bonus = *report.mutable_stages()->rbegin()->add_bonuses();
  bonus.set_player_id(player);
  v1::LootStack& stack = *bonus.add_reward();
  stack.set_item(item);
  stack.set_amount(amount);
  return report;
}

/// With ids and names as long as they may be, and every seat paid for every stage.
Report largest_report(const std::string& session) {
  std::vector<std::string> ids{"den"};
  for (int i = 100; i < 195; ++i) ids.push_back(std::string(125, 'p') + std::to_string(i));
  Report report = run_report(session, ids);
  report.mutable_run()->set_stage_count(16);
  for (int i = 0; i < report.run().players_size(); ++i) {
    report.mutable_run()->mutable_players(i)->set_name(std::string(64, 'n'));
    report.mutable_run()->mutable_players(i)->set_left(i >= 16);
  }
  for (int stage = 0; stage < 16; ++stage) report = with_stage(report, 1'000'000);
  return with_outcome(report);
}

ON_BOTH_STORES(Runs);

TEST_P(Runs, EachStageIsPaidOnceHoweverReportsAreRepeatedOrReordered) {
  for (const Report& report : {one_stage, one_stage, begun}) EXPECT_EQ(tell(report).stages_paid(), 1);
  EXPECT_EQ(coins_of("den"), 30);
  cut_power_for(1h);
  for (const Report& report : {two_stages, one_stage, two_stages}) EXPECT_EQ(tell(report).stages_paid(), 2);
  EXPECT_EQ(coins_of("den"), 120);
  EXPECT_EQ(coins_of("loft"), 120);
  EXPECT_EQ(den().store().claimable(0).amount(), 20);
  const std::vector<v1::RaidEvent> rewards = events_of("", v1::RaidEvent::kStageRewarded);
  ASSERT_EQ(rewards.size(), 6U);
  EXPECT_EQ(rewards[3].stage_rewarded().ShortDebugString(),
            R"(session_id: "s" epoch: 1 stage: 1 loot { item: "coins" amount: 90 } )"
            R"(overflow { item: "coins" amount: 20 })");
}

TEST_P(Runs, ABonusIsPaidOnceWithItsStageEvenIfThatPaysNothingElse) {
  const Report first = with_bonus(with_bonus(one_stage, "den", 5), "drifter", 2);
  const Report won_early = with_outcome(with_bonus(with_stage(first, 0), "loft", 8));
  tell(first);
  tell(first);
  cut_power_for(1h);
  for (const Report& report : {first, won_early, won_early}) tell(report);
  must(send(about<v1::CreateHideoutRequest>("drifter")));
  EXPECT_EQ(coins_of("den"), 35);
  EXPECT_EQ(coins_of("loft"), 38);
  EXPECT_EQ(coins_of("drifter"), 32);

  const std::vector<v1::RaidEvent> rewards = events_of("den", v1::RaidEvent::kStageRewarded);
  ASSERT_EQ(rewards.size(), 1U);
  EXPECT_EQ(rewards[0].stage_rewarded().loot(0).amount(), 35);
  const v1::RunResult run = history_of("loft").runs(0);
  EXPECT_EQ(run.outcome(), v1::RUN_OUTCOME_VICTORY);
  EXPECT_EQ(run.stages_cleared(), 2);
  EXPECT_EQ(run.players(1).paid(0).amount(), 38);
}

TEST_P(Runs, AFirstReportMayBeTheLastAndNothingIsPaidAfterIt) {
  tell(with_outcome(one_stage, v1::RUN_OUTCOME_DEFEAT));
  const v1::ReportRunReply late = tell(with_outcome(two_stages));
  EXPECT_EQ(late.outcome(), v1::RUN_OUTCOME_DEFEAT);
  EXPECT_EQ(late.stages_paid(), 1);
  wait(30s);
  EXPECT_EQ(coins_of("den"), 30);
  EXPECT_EQ(results().size(), 1U);

  Report after_reset = one_stage;
  after_reset.mutable_run()->set_epoch(2);
  tell(after_reset);
  EXPECT_EQ(coins_of("den"), 60);
}

TEST_P(Runs, TheResultIsWhatWasReportedWithWhatWasReallyPaid) {
  Report report = run_report("s", {"den", "", "guest"});
  v1::RunResult& run = *report.mutable_run();
  run.set_difficulty("hard");
  run.set_raid_id("raid-4");
  run.mutable_players(2)->set_absent(true);
  v1::RunPlayer& player = *run.mutable_players(0);
  player.set_name("Ada");
  player.set_items(1);
  player.set_kills(2);
  player.set_damage_dealt(3);
  player.set_damage_taken(4);
  player.set_downs(5);
  player.set_revives(6);
  player.set_kicked(true);
  *player.mutable_paid() = wire::to_message(raid::Loot{{"forged", 9}});
  report = with_outcome(with_stage(with_stage(report, 0), 7));
  report.mutable_run()->mutable_players(0)->set_left(true);
  wait(1s);
  tell(report);

  v1::RunResult expected = report.run();
  *expected.mutable_players(0)->mutable_paid() = wire::to_message(raid::Loot{{"coins", 7}});
  expected.set_completed_at_ms(den().now_ms());
  for (const char* id : {"den", "guest"})
    EXPECT_EQ(history_of(id).runs(0).DebugString(), expected.DebugString());
  EXPECT_EQ(events_of("", v1::RaidEvent::kStageRewarded).size(), 1U);
}

TEST_P(Runs, ARunWhoseHostFallsSilentIsLostAsLastReportedAndStaysPaid) {
  Report latest = one_stage;
  latest.mutable_run()->mutable_players(0)->set_kills(5);
  for (int renewal = 0; renewal < 8; ++renewal, wait(4s)) {
    latest.mutable_run()->set_duration_ms(latest.run().duration_ms() + 4000);
    EXPECT_EQ(tell(latest).lease_ms(), 20'000);
  }
  tell(one_stage);
  const std::int64_t last_report_at = den().now_ms();
  EXPECT_EQ(ledger->end_of_log().number, 2 + 3);
  wait(21s);

  const v1::RunResult result = history_of("den").runs().at(0);
  EXPECT_EQ(result.outcome(), v1::RUN_OUTCOME_LOST);
  EXPECT_EQ(result.completed_at_ms(), last_report_at + 20'000);
  EXPECT_EQ(result.players(0).kills(), 5);
  EXPECT_EQ(result.players(0).paid(0).amount(), 30);
  EXPECT_EQ(tell(with_outcome(two_stages)).outcome(), v1::RUN_OUTCOME_LOST);
  EXPECT_EQ(coins_of("den"), 30);
}

TEST_P(Runs, AReportThatComesAsTheLeaseRunsOutIsTooLate) {
  tell(begun);
  wait(20s);
  EXPECT_EQ(tell(one_stage).outcome(), v1::RUN_OUTCOME_LOST);
  EXPECT_EQ(coins_of("den"), 0);
}

TEST_P(Runs, AnOutdatedOrForgetfulReportTakesNothingOutOfTheResult) {
  tell(two_stages);
  tell(with_outcome(begun, v1::RUN_OUTCOME_ABANDONED));
  EXPECT_EQ(history_of("den").runs().at(0).stages_cleared(), 2);

  tell(with_stage(run_report("other", {"den", "loft"}), 5));
  tell(with_outcome(with_stage(run_report("other", {"den"}), 5)));
  EXPECT_EQ(history_of("loft").runs().at(0).players(1).paid(0).amount(), 5);
}

TEST_P(Runs, RewardsAreHeldForAPlayerWithNoHideoutUntilItHasOne) {
  tell(with_outcome(two_stages));
  EXPECT_EQ(history_of("drifter").runs().at(0).players(2).paid(0).amount(), 120);
  for (int retry = 0; retry < 2; ++retry) must(send(about<v1::CreateHideoutRequest>("drifter"), "create"));
  must(send(about<v1::ClaimLootRequest>("drifter")));
  EXPECT_EQ(coins_of("drifter"), 120);

  const std::vector<v1::RaidEvent> log = events_of("drifter");
  ASSERT_EQ(log.size(), 5U);
  EXPECT_TRUE(log[0].stage_rewarded().held() && log[1].stage_rewarded().held());
  EXPECT_TRUE(log[2].has_session_completed() && log[3].has_hideout_created());
  EXPECT_EQ(log[4].loot_granted().overflow().at(0).amount(), 20);
}

TEST_P(Runs, AHideoutAtItsLimitOfLootIsPaidOnceItHasRoom) {
  raid::Loot every_kind;
  for (std::size_t i = 0; i < raid::max_held_kinds; ++i) every_kind["item " + std::to_string(i)] = 1;
  auto grant = about<v1::GrantLootRequest>("den");
  *grant.mutable_loot() = wire::to_message(every_kind);
  must(send(grant));
  tell(one_stage);
  must(send(recruit("den", "Gus", 5)));
  EXPECT_EQ(coins_of("den"), 0);
  EXPECT_EQ(coins_of("loft"), 30);
  must(send(take("den", "item 0", 1)));
  EXPECT_EQ(coins_of("den"), 30);
}

TEST_P(Runs, TheStorageQuotaRefusesNoReport) {
  retention.max_hideout_bytes_a_day = 1;
  start();
  std::array batch{change(one_stage), change(recruit("den", "Gus", 5))};
  for (services::Change& each : batch) each.limited_by_quota = true;
  must(ledger->commit(batch));
  batch = {change(two_stages), change(recruit("den", "Hal", 5))};
  for (services::Change& each : batch) each.limited_by_quota = true;
  EXPECT_EQ(reason_of(must(ledger->commit(batch)).outcomes[1]), "STORAGE_QUOTA");
  EXPECT_EQ(coins_of("den"), 120);
}

TEST_P(Runs, ARaidThatWasDueComesHomeBeforeTheReward) {
  must(send(dispatch("den", "shed", {1})));
  wait(Millis(raid(1).completes_at_ms() - den().now_ms()));
  tell(with_stage(begun, 100));
  EXPECT_EQ(raid(1).haul().overflow_size(), 0);
  EXPECT_EQ(events().back().stage_rewarded().overflow().at(0).amount(), 30);
}

TEST_P(Runs, AResultIsOnceOnEachStreamUntilItIsForgotten) {
  tell(one_stage);
  const services::Commit done = must(ledger->commit(std::array{change(with_outcome(one_stage))}));
  const services::Cursor cursor = ledger->end_of_log();
  must(send(recruit("den", "Gus", 5)));
  for (const char* player : {"", "den", "loft", "drifter"}) {
    const std::vector<v1::RaidEvent> found = events_of(player, v1::RaidEvent::kSessionCompleted);
    ASSERT_EQ(found.size(), 1U) << player;
    EXPECT_EQ(found[0].hideout_id(), player);
    EXPECT_EQ(found[0].cursor(), to_string(cursor));
    EXPECT_EQ(events_of(player, v1::RaidEvent::kSessionCompleted, cursor.number).size(), 0U);
    EXPECT_EQ(done.changed.at(player), std::uint64_t{1} << 27U);
  }
  EXPECT_EQ(events_of("stranger").size(), 0U);
  EXPECT_TRUE(events_of("den").at(2).has_session_completed());

  retention.max_events = 0;
  start();
  EXPECT_EQ(reason_of(ledger->events({"den"}, cursor.number - 1)), "CURSOR_TOO_OLD");
  EXPECT_EQ(history_of("den").runs_size(), 1);
}

TEST_P(Runs, HistoryIsPagedFromTheLatestToEnd) {
  tell(run_report("first to begin", {"drifter"}));
  for (const char* session : {"a", "b", "first to begin"})
    tell(with_outcome(run_report(session, {"drifter"})));
  tell(run_report("under way", {"drifter"}));
  auto request = about<v1::ListRunHistoryRequest>("drifter");
  request.set_page_size(2);
  const v1::ListRunHistoryReply first = must(ledger->ask(request));
  ASSERT_EQ(first.runs_size(), 2);
  EXPECT_EQ(first.runs(0).session_id() + first.runs(1).session_id(), "first to beginb");
  request.set_page_token(first.next_page_token());
  const v1::ListRunHistoryReply last = must(ledger->ask(request));
  ASSERT_EQ(last.runs_size(), 1);
  EXPECT_EQ(last.runs(0).session_id() + last.next_page_token(), "a");
  request.set_page_token("nonsense");
  EXPECT_EQ(reason_of(ledger->ask(request)), "BAD_PAGE");
  EXPECT_EQ(reason_of(ledger->ask(about<v1::ListRunHistoryRequest>(""))), "BAD_ID");
}

TEST_P(Runs, TheLargestRunIsTakenAndPagesOfSuchRunsStaySmall) {
  Report report = largest_report("s");
  EXPECT_EQ(tell(report).stages_paid(), 16);
  EXPECT_EQ(coins_of("den"), 16'000'000);
  report.clear_stages();
  for (int epoch = 2; epoch <= 40; ++epoch) {
    report.mutable_run()->set_epoch(epoch);
    tell(report);
  }
  EXPECT_LT(services::max_json_bytes(results().front()), 65'535U);
  EXPECT_LT(services::max_json_bytes(history_of("den")), 65'535U);
  auto request = about<v1::ListRunHistoryRequest>("den");
  request.set_page_size(100);
  const v1::ListRunHistoryReply page = must(ledger->ask(request));
  EXPECT_LT(page.runs_size(), 40);
  request.set_page_token(page.next_page_token());
  EXPECT_EQ(page.runs_size() + must(ledger->ask(request)).runs_size(), 40);
}

TEST_P(Runs, ABadReportIsRefusedWhole) {
  const std::vector<std::pair<std::string, std::function<void(Report&)>>> faults{
      {"BAD_ID", [](Report& bad) { bad.clear_run(); }},
      {"BAD_ID", [](Report& bad) { bad.mutable_run()->set_mission_id(std::string(129, 'm')); }},
      {"BAD_ID", [](Report& bad) { bad.mutable_run()->add_players()->set_player_id("a\nb"); }},
      {"BAD_NAME", [](Report& bad) { bad.mutable_run()->add_players()->set_name(std::string(129, 'n')); }},
      {"BAD_OUTCOME", [](Report& bad) { bad = with_outcome(bad, static_cast<v1::RunOutcome>(9)); }},
      {"BAD_REQUEST", [](Report& bad) { bad.mutable_run()->set_epoch(0); }},
      {"BAD_REQUEST", [](Report& bad) { bad.mutable_run()->set_stage_count(1); }},
      {"BAD_REQUEST", [](Report& bad) { bad.mutable_run()->set_duration_ms(-1); }},
      {"BAD_REQUEST", [](Report& bad) { bad.mutable_run()->add_players()->set_kills(-1); }},
      {"BAD_REQUEST", [](Report& bad) { bad.mutable_run()->add_players()->set_player_id("den"); }},
      {"BAD_REQUEST", [](Report& bad) { bad.mutable_stages(1)->add_player_ids("den"); }},
      {"BAD_REQUEST", [](Report& bad) { bad.mutable_stages(1)->add_player_ids("stranger"); }},
      {"BAD_REQUEST", [](Report& bad) { bad = with_bonus(bad, "stranger", 1); }},
      {"BAD_REQUEST", [](Report& bad) { bad = with_bonus(bad, "", 1); }},
      {"BAD_REQUEST", [](Report& bad) { bad = with_bonus(with_bonus(bad, "den", 1), "den", 1); }},
      {"BAD_LOOT", [](Report& bad) { bad = with_bonus(bad, "den", -1); }},
      {"BAD_LOOT", [](Report& bad) { bad = with_bonus(bad, "den", raid::max_granted_amount); }},
      {"BAD_LOOT", [](Report& bad) { bad = with_bonus(bad, "den", INT64_MAX); }},
      {"BAD_LOOT", [](Report& bad) { bad = with_stage(bad, -1); }},
      {"BAD_LOOT", [](Report& bad) { bad = with_stage(bad, raid::max_granted_amount + 1); }},
      {"BAD_LOOT", [](Report& bad) { bad = with_stage(bad, 1, ""); }},
      {"REQUEST_TOO_LARGE", [](Report& bad) { bad = with_stage(largest_report("s"), 1); }},
      {"REQUEST_TOO_LARGE", [](Report& bad) { (bad = largest_report("s")).mutable_run()->add_players(); }},
      {"REQUEST_TOO_LARGE",
       [](Report& bad) {
         bad = with_bonus(with_bonus(with_stage(bad, 1, "a"), "den", 1, "b"), "loft", 1, "c");
         bad = with_bonus(bad, "drifter", 1, "d");
       }},
      {"REQUEST_TOO_LARGE",
       [](Report& bad) {
         *bad.mutable_stages(1)->mutable_reward() =
             wire::to_message(raid::Loot{{"a", 1}, {"b", 1}, {"c", 1}, {"d", 1}});
       }},
  };
  for (const auto& [reason, spoil] : faults) {
    Report report = two_stages;
    spoil(report);
    const Result<std::string> refusal = send(report);
    EXPECT_EQ(reason_of(refusal), reason) << message_of(refusal);
  }
  wait(21s);
  EXPECT_EQ(ledger->end_of_log().number, 2);
}

}  // namespace
}  // namespace packraid::testing
