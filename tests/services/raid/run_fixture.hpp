#pragma once

#include "tests/services/raid/ledger_fixture.hpp"
#include "tests/services/raid/run_reports.hpp"
#include "wire/raid_messages.hpp"

namespace packraid::testing {

/// "den" and "loft" have hideouts, whose stores take 100. "drifter" has none.
class RunsTest : public LedgerTest {
 protected:
  RunsTest() { must(send(about<v1::CreateHideoutRequest>("loft"))); }

  v1::ReportRunReply tell(const v1::ReportRunRequest& report) {
    v1::ReportRunReply reply;
    reply.ParseFromString(must(send(report)));
    return reply;
  }

  /// Stored and claimable.
  std::int64_t coins_of(const std::string& player) {
    const v1::LootStore store = must(ledger->ask(about<v1::GetHideoutRequest>(player))).store();
    return raid::amount_of(wire::from_message(store.stored()), "coins") +
           raid::amount_of(wire::from_message(store.claimable()), "coins");
  }

  v1::ListRunHistoryReply history_of(const std::string& player) {
    return must(ledger->ask(about<v1::ListRunHistoryRequest>(player)));
  }

  std::vector<v1::RaidEvent> events_of(const std::string& player, int kind = 0, std::int64_t after = 0) {
    std::vector<v1::RaidEvent> found;
    for (persistence::EventPage page{.searched_through = after}; !page.reached_end;) {
      page = must(ledger->events({player, kind}, page.searched_through));
      for (const auto& row : page.events) found.emplace_back().ParseFromString(row.record);
    }
    return found;
  }

  std::vector<v1::RaidEvent> results() { return events_of("", v1::RaidEvent::kSessionCompleted); }

  const v1::ReportRunRequest begun = run_report("s", {"den", "loft", "drifter", ""});
  const v1::ReportRunRequest one_stage = with_stage(begun, 30);
  const v1::ReportRunRequest two_stages = with_stage(one_stage, 90);
};

}  // namespace packraid::testing
