#include "netsim/cohort/verdict.hpp"

#include <gmock/gmock.h>

#include "content/files/files.hpp"
#include "netsim/cohort/rule_checker.hpp"
#include "netsim/cohort/scenario_runner.hpp"
#include "tests/support/results.hpp"

namespace packraid::netsim {
namespace {

using ::testing::HasSubstr;
using testing::must;
using ::testing::Not;

/// A real fight on the virtual link, whose evidence the tests then tamper with.
class Evidence : public ::testing::Test {
 protected:
  void SetUp() override {
    content::Problems problems;
    const Scenario scenario =
        must(load_scenario("must-fail", content::load_session_content(content::shipped("content"), problems),
                           {.game = content::shipped("content")}));
    const auto test_host = must(open_virtual_test_host({.peers = 2}, library));
    const RunResult result = run_scenario(
        {scenario, {must(library->game(scenario.cases[0].setup))}, {}, 2, 1, *library}, *test_host);
    must(result.played);
    ASSERT_THAT(test_host->close(), ::testing::IsEmpty());
    evidence = result.sessions.at(0);
    evidence.recording = must(test_host->recording(evidence.session_id));
  }

  /// Empty if every rule holds.
  std::string violations() const {
    RuleChecker rules;
    rules.check_session(evidence, 0, *library);
    std::string text;
    for (const Check& check : rules.checks()) text += check.passed ? "" : describe(check);
    return text;
  }

  std::shared_ptr<content::GameLibrary> library =
      must(content::GameLibrary::open(content::shipped("content")));
  SessionEvidence evidence;
};

TEST_F(Evidence, UntouchedItHolds) { EXPECT_EQ(violations(), ""); }

TEST_F(Evidence, APeerThatIsOneCentimetreOffIsCaughtWithOrWithoutARecording) {
  wire::Snapshot& got = evidence.peers[1].frames[20].update.snapshot;
  ++got.entities.back().fields[0];
  const std::string when_and_who = "at tick:  " + std::to_string(got.tick.count()) + "\n  peer:     B";
  EXPECT_THAT(violations(), HasSubstr(when_and_who));
  evidence.recording.clear();
  EXPECT_THAT(violations(), HasSubstr(when_and_who));
}

TEST_F(Evidence, ALostCueIsCaught) {
  for (PeerLog::Frame& frame : evidence.peers[0].frames) frame.update.cues.clear();
  EXPECT_THAT(violations(), HasSubstr("cues are not the server's"));
}

TEST_F(Evidence, ARecordingThatStopsShortIsCaught) {
  evidence.recording.resize(evidence.recording.size() / 2);
  EXPECT_THAT(violations(), HasSubstr("never recorded"));
}

TEST_F(Evidence, OnlyAKilledHostMayLeaveItsLastTicksUnrecorded) {
  evidence.recording.resize(evidence.recording.size() * 19 / 20);
  evidence.killed_after = evidence.peers[0].trace.back().tick;
  EXPECT_THAT(violations(), HasSubstr("never recorded"));
  evidence.killed_after = Ticks(30);
  EXPECT_EQ(violations(), "");
  std::ranges::reverse(evidence.peers[0].frames);
  std::ranges::reverse(evidence.peers[0].trace);
  EXPECT_THAT(violations(), HasSubstr("out of order"));
}

RunReport run_that(Outcome outcome, bool must_fail = false, CheckKind failing = CheckKind::expectation) {
  return {.must_fail = must_fail,
          .outcome = outcome,
          .checks = {{.kind = failing, .passed = outcome != Outcome::failed}}};
}

bool passes(std::vector<RunReport> runs) { return SuiteReport{.runs = std::move(runs)}.passed(); }

TEST(Suites, PassOnlyIfEveryRunWentAsIntendedAndOneReallyPassed) {
  const RunReport fine = run_that(Outcome::passed);
  EXPECT_TRUE(passes({fine, run_that(Outcome::failed, true)}));
  EXPECT_FALSE(passes({}));
  EXPECT_FALSE(passes({run_that(Outcome::failed, true)}));
  EXPECT_FALSE(passes({fine, run_that(Outcome::passed, true)}));
  EXPECT_FALSE(passes({fine, run_that(Outcome::failed, true, CheckKind::rule)}));
  EXPECT_FALSE(passes({fine, run_that(Outcome::aborted, true)}));
  EXPECT_FALSE(passes({fine, run_that(Outcome::invalid)}));
  EXPECT_FALSE((SuiteReport{.interrupted = true, .runs = {fine}}.passed()));
}

RunReport on_a_starved_machine(RunReport run, const Status& played = {}) {
  set_outcome(played, "the host gave up 20 ticks", run);
  return run;
}

TEST(Starvation, ExcusesOnlyWhatDependsOnTime) {
  EXPECT_EQ(on_a_starved_machine(run_that(Outcome::failed)).outcome, Outcome::invalid);
  EXPECT_EQ(on_a_starved_machine(run_that(Outcome::failed, false, CheckKind::step)).outcome,
            Outcome::invalid);
  EXPECT_EQ(on_a_starved_machine({}, Error{Code::deadline_exceeded, "TIMED_OUT", ""}).outcome,
            Outcome::invalid);
  EXPECT_EQ(on_a_starved_machine(run_that(Outcome::failed, false, CheckKind::rule)).outcome, Outcome::failed);
  EXPECT_EQ(on_a_starved_machine({.left_behind = {"a port"}}).outcome, Outcome::failed);
  EXPECT_EQ(on_a_starved_machine({}, Error{Code::internal, "HOST_DIED", ""}).outcome, Outcome::aborted);
}

TEST(Starvation, NoSecondTryHidesAFailedCheck) {
  EXPECT_TRUE(on_a_starved_machine(run_that(Outcome::passed)).may_be_retried());
  EXPECT_TRUE(on_a_starved_machine(run_that(Outcome::failed, true)).may_be_retried());
  EXPECT_FALSE(on_a_starved_machine(run_that(Outcome::failed)).may_be_retried());
}

TEST(Reports, AScenariosWordsStayText) {
  RunReport run = run_that(Outcome::failed);
  run.scenario = run.about = run.checks[0].name = "<script>\x1b[2J";
  const SuiteReport suite{.runs = {run}};
  for (const std::string& markup : {as_html(suite), as_junit(suite)}) {
    EXPECT_THAT(markup, HasSubstr("&#60;script&#62;"));
    EXPECT_THAT(markup, Not(HasSubstr("<script>")));
  }
  EXPECT_THAT(as_text(suite) + as_junit(suite) + as_json(suite), Not(HasSubstr("\x1b")));
}

}  // namespace
}  // namespace packraid::netsim
