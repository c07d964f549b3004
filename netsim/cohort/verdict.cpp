#include "netsim/cohort/verdict.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "netsim/cohort/expectations.hpp"
#include "netsim/cohort/rule_checker.hpp"
#include "netsim/link/lane.hpp"
#include "netsim/scenario/game_measures.hpp"
#include "netsim/scenario/omissions.hpp"
#include "sim/core/reasons.hpp"
#include "sim/core/text.hpp"

namespace packraid::netsim {
namespace {

void list_omissions(const Scenario& scenario, RunReport& run) {
  for (const ScenarioStep& step : scenario.steps) {
    if (step.omission.extent == Omission::none) continue;
    run.passed_over.push_back(
        {CheckKind::step, scenario.title_of(step), file_and_line(step.place), step.omission.reason});
  }
  for (const Expectation& one : scenario.expectations) {
    if (one.omission.extent == Omission::none) continue;
    run.passed_over.push_back(
        {CheckKind::expectation, one.that, file_and_line(one.place), one.omission.reason});
  }
}

/// For an expectation that applies to this cohort, and yet got no verdict in any session.
void note_unjudged(const Expectation& expectation, bool script_ended, RunReport& run) {
  const std::string place = file_and_line(expectation.place);
  if (!script_ended) {
    run.passed_over.push_back(
        {CheckKind::expectation, expectation.that, place, "the run stopped before the end of its span"});
    return;
  }
  run.checks.push_back({.kind = CheckKind::expectation,
                        .name = expectation.that,
                        .expected = describe(expectation.claim),
                        .happened = "no session has both ends of its span",
                        .place = place,
                        .measured = false});
}

void require_own_verdict(const Scenario& scenario, RunReport& run) {
  const auto is_left_out = [](const Expectation& one) { return one.omission.extent == Omission::whole; };
  const auto can_fail = [](const Expectation& one) { return one.omission.leaves_a_verdict(); };
  const auto is_a_test = [&](const ScenarioStep& step) { return is_a_check(step, run.peers); };
  if (!scenario.expectations.empty() && std::ranges::all_of(scenario.expectations, is_left_out)) {
    run.checks.push_back({.kind = CheckKind::rule,
                          .name = "At least one expectation is judged",
                          .expected = "an expectation about peers that this cohort has",
                          .happened = fmt::format("none applies to {} peers", run.peers),
                          .measured = false});
  } else if (std::ranges::none_of(scenario.expectations, can_fail) &&
             std::ranges::none_of(scenario.steps, is_a_test)) {
    run.checks.push_back(
        {.kind = CheckKind::rule,
         .name = "The run judges something of its own",
         .expected = "an expectation, a wait or a raid that could fail",
         .happened = fmt::format("with {} peers, each is passed over or only lets time pass", run.peers),
         .measured = false});
  }
}

/// No file declares the ids of goals, and a claim that a misspelt one is not set would always hold.
void require_named_goals(const Scenario& scenario, std::span<const Trace> traces, RunReport& run) {
  std::set<std::string> named;
  for (const Claim* claim : scenario.claims()) {
    for (const Bound& bound : claim->bounds) named.insert(goal_named_by(*bound.measure));
  }
  named.erase("");
  std::set<std::string> set;
  for (const Trace& trace : traces) {
    for (const Snapshot& snapshot : trace) {
      for (const session::GameGoal& goal : snapshot.goals) set.insert(lower_case(goal.id));
    }
  }
  for (const std::string& id : named) {
    if (set.contains(id)) continue;
    run.checks.push_back({.kind = CheckKind::expectation,
                          .name = "The goals that the scenario names exist",
                          .expected = fmt::format("the goal {} is set at some tick", in_quotes(id)),
                          .happened = "it never was" + suggest(id, std::vector(set.begin(), set.end())),
                          .measured = false});
  }
}

/// A stream's first frames come before its lane can have connected, so a run of short sessions is judged
/// without them.
void require_lane(std::span<const SessionEvidence> sessions, RunReport& run) {
  constexpr Ticks time_to_connect{45};
  LaneShare all;
  LaneShare connected;
  for (const SessionEvidence& evidence : sessions) {
    for (const PeerLog& log : evidence.peers) {
      for (Ticks joined{}; const auto& [update, follows_on] : log.frames) {
        if (!follows_on) joined = update.snapshot.tick;
        if (update.snapshot.phase > session::Phase::playing) continue;  // Those are sent only on the stream.
        all.add(update.lane);
        if (update.snapshot.tick - joined >= time_to_connect) connected.add(update.lane);
      }
    }
  }
  run.datagram_frames_percent = std::round(all.percent() * 10) / 10;
  if (lane_named(run.lane) != wire::Lane::datagram || all.frames == 0) return;
  run.checks.push_back(
      {.kind = CheckKind::rule,
       .name = "The datagram lane carries the frames",
       .passed = all.is_mostly_datagrams() || connected.is_mostly_datagrams(),
       .expected = "most of them, once it has had time to connect",
       .happened = fmt::format("{} ({:.0f}% after the first {:g} s of each stream)", describe(all),
                               connected.percent(), to_seconds(time_to_connect))});
}

}  // namespace

std::vector<Trace> judge_run(const Scenario& scenario, std::span<const SessionEvidence> sessions,
                             content::GameLibrary& library, bool played, RunReport& run) {
  const bool script_ended = played && std::ranges::count(run.checks, CheckKind::step, &Check::kind) == 0;
  list_omissions(scenario, run);
  RuleChecker rules;
  std::vector<Trace> traces;
  std::vector<bool> judged(scenario.expectations.size());
  for (const SessionEvidence& evidence : sessions) {
    const int session = static_cast<int>(traces.size());
    const Trace& trace = traces.emplace_back(rules.check_session(evidence, session, library));
    for (std::size_t i = 0; i < judged.size() && !trace.empty(); ++i) {
      std::optional<Check> check = judge(scenario.expectations[i], evidence, trace);
      if (!check) continue;
      check->session = session;
      run.checks.push_back(*std::move(check));
      judged[i] = true;
    }
  }
  for (std::size_t i = 0; i < judged.size(); ++i) {
    const Expectation& expectation = scenario.expectations[i];
    if (!judged[i] && expectation.omission.extent != Omission::whole)
      note_unjudged(expectation, script_ended, run);
  }
  if (script_ended) require_own_verdict(scenario, run);
  if (script_ended) require_named_goals(scenario, traces, run);
  for (const Check& check : rules.checks()) run.checks.push_back(check);
  require_lane(sessions, run);
  for (const PassedOver& rule : rules.passed_over()) run.passed_over.push_back(rule);
  run.final_hashes = rules.final_hashes();
  run.printed.assign(rules.printed().begin(), rules.printed().end());
  run.printed_count = rules.printed_count();
  // A script's error goes first, as the likely cause of whatever else failed.
  std::ranges::stable_partition(run.checks,
                                [](const Check& one) { return !one.passed && one.name == no_script_fails; });
  return traces;
}

void set_outcome(const Status& played, const std::string& starvation, RunReport& run) {
  if (!played) run.reason = fmt::format("{} ({})", played.error().message, played.error().reason);
  // Steps and expectations depend on when inputs arrive. These faults do not, so no busy machine excuses
  // them.
  const bool left_something = played && !run.left_behind.empty();
  const bool is_inexcusable = left_something || (!played && has_reason(played.error(), "HOST_DIED")) ||
                              std::ranges::any_of(run.checks, [](const Check& one) {
                                return !one.passed && one.kind == CheckKind::rule;
                              });
  if (!starvation.empty() && !is_inexcusable) {
    run.outcome = Outcome::invalid;
    run.reason = fmt::format("The machine was too busy: {}.{}{}", starvation, played ? "" : " ", run.reason);
  } else if (!std::ranges::all_of(run.checks, &Check::passed) || left_something) {
    run.outcome = played || !run.must_fail ? Outcome::failed : Outcome::aborted;
  } else {
    run.outcome = played ? Outcome::passed : Outcome::aborted;
  }
}

}  // namespace packraid::netsim
