#include <gmock/gmock.h>

#include "content/files/files.hpp"
#include "netsim/cohort/peer_comparison.hpp"
#include "netsim/cohort/rule_checker.hpp"
#include "netsim/cohort/scenario_runner.hpp"
#include "netsim/cohort/verdict.hpp"
#include "tests/support/results.hpp"
#include "tests/support/scratch.hpp"

namespace packraid::netsim {
namespace {

using ::testing::HasSubstr;
using testing::must;

constexpr const char* firefight = R"(
steps = [{ do = "shoot" }, { do = "wait", seconds = 6 }]
[setup]
player.health = 100000
enemies.crawler.health = 100000
stages = [{ level = "arena", goal = "none", packs = [{ members = [{ type = "crawler", at = [0, 0, 0] }] }] }]
)";

/// A real fight on the datagram lane, in which B's frames are then tampered with. Its frames are whole, so
/// the tests defer the crawler themselves.
class LaneEvidence : public ::testing::Test {
 protected:
  /// B's lane is up by then, and the crawler is running.
  static constexpr std::size_t early = 30;

  void SetUp() override {
    content::Problems problems;
    const testing::Scratch scratch;
    scenario = must(load_scenario(scratch.write("firefight.toml", firefight),
                                  content::load_session_content(content::shipped("content"), problems),
                                  {.game = content::shipped("content")}));
    const auto test_host = must(open_virtual_test_host({.peers = 2, .lane = wire::Lane::datagram}, library));
    const RunResult result = run_scenario(
        {scenario, {must(library->game(scenario.cases[0].setup))}, {}, 2, 1, *library}, *test_host);
    must(result.played);
    ASSERT_THAT(test_host->close(), ::testing::IsEmpty());
    untouched = result.sessions.at(0);
    untouched.recording = must(test_host->recording(untouched.session_id));
    evidence = untouched;
  }

  client::Update& frame(std::size_t index) { return evidence.peers[1].frames.at(index).update; }
  wire::EntityRow& crawler(std::size_t index) { return frame(index).snapshot.entities.back(); }

  /// The frames after `from` show the crawler as that one does.
  void defer(std::size_t from, std::size_t frames) {
    for (std::size_t index = from + 1; index <= from + frames; ++index) {
      crawler(index) = crawler(from);
      frame(index).deferred = {{crawler(from).id, frame(from).snapshot.tick}};
    }
  }

  void leave_undescribed(std::size_t from, std::size_t frames) {
    for (std::size_t index = from; index < from + frames; ++index) {
      frame(index).deferred = {{crawler(index).id}};
      frame(index).snapshot.entities.pop_back();
    }
  }

  /// The cues of these frames come with the one after them.
  void delay_cues(std::size_t from, std::size_t frames) {
    for (std::size_t index = from; index < from + frames; ++index) {
      const std::vector<session::Cue> cues = std::exchange(frame(index).cues, {});
      frame(index + 1).cues.insert(frame(index + 1).cues.begin(), cues.begin(), cues.end());
      frame(index).cues_through = frame(from - 1).cues_through;
    }
  }

  std::size_t frame_with_cues() {
    std::size_t index = early;
    while (frame(index).cues.size() < 2) ++index;
    return index;
  }

  std::string violations(const SessionEvidence& of) const {
    RuleChecker rules;
    rules.check_session(of, 0, *library);
    std::string text;
    for (const Check& check : rules.checks()) text += check.passed ? "" : describe(check);
    return text;
  }

  /// Judges the evidence with its recording and without, and then puts it back as it was.
  void expect_verdicts(const ::testing::Matcher<std::string>& recorded,
                       const ::testing::Matcher<std::string>& among_peers) {
    EXPECT_THAT(violations(evidence), recorded);
    evidence.recording.clear();
    EXPECT_THAT(violations(evidence), among_peers);
    evidence = untouched;
  }
  void expect_fault(const std::string& words) { expect_verdicts(HasSubstr(words), HasSubstr(words)); }

  std::shared_ptr<content::GameLibrary> library =
      must(content::GameLibrary::open(content::shipped("content")));
  Scenario scenario;
  SessionEvidence untouched;
  SessionEvidence evidence;
};

TEST_F(LaneEvidence, EntitiesAndCuesMayBeLeftForLater) {
  ASSERT_EQ(frame(early).lane, wire::Lane::datagram);
  ASSERT_NE(crawler(early), crawler(early + 3));
  leave_undescribed(early - 10, 5);
  defer(early, max_frames_behind);
  delay_cues(early, max_frames_behind);
  expect_verdicts("", "");
}

TEST_F(LaneEvidence, AnOwnMotionThatIsAMillimetreOffIsCaught) {
  ++frame(early).own_motion.value().position.y;
  EXPECT_THAT(violations(evidence), HasSubstr("its own motion"));
}

TEST_F(LaneEvidence, EachFaultInAnEntityIsCaught) {
  ++crawler(early).fields[0];
  expect_fault("differs");

  frame(early).snapshot.entities.pop_back();
  expect_fault("is missing");

  frame(early).deferred = {{crawler(early).id + 1}};
  expect_fault("should not be there");

  defer(early, 3);
  frame(early + 3).deferred.clear();
  expect_fault("differs");

  defer(early, 3);
  frame(early + 3).deferred[0].as_of = frame(early - 3).snapshot.tick;
  expect_fault("differs from what it was at tick");

  frame(early).deferred = {{crawler(early).id, frame(early + 1).snapshot.tick}};
  expect_fault("is not shown as its deferral says");

  frame(early).deferred = {{entity_of_peer(1).value, frame(early).snapshot.tick}};
  expect_fault("its own player was deferred");
}

TEST_F(LaneEvidence, StarvationIsCaught) {
  defer(early, max_frames_behind + 1);
  expect_fault("was deferred for more than 60 frames");

  leave_undescribed(early, max_frames_behind + 1);
  expect_fault("was deferred for more than 60 frames");

  delay_cues(early, max_frames_behind + 1);
  expect_fault("its cues were more than 60 frames behind");

  const std::size_t last = evidence.peers[1].frames.size() - 1;
  frame(last).cues_through = frame(last - 1).cues_through;
  expect_fault("the run is over");
}

TEST_F(LaneEvidence, EachFaultInTheCuesIsCaught) {
  const std::size_t index = frame_with_cues();
  const auto not_the_servers = HasSubstr("cues are not the server's");

  frame(index).cues.pop_back();
  expect_verdicts(not_the_servers, HasSubstr("is missing"));

  frame(index + 1).cues.insert(frame(index + 1).cues.begin(), frame(index).cues.back());
  expect_verdicts(not_the_servers, HasSubstr("came twice"));

  std::ranges::reverse(frame(index).cues);
  expect_verdicts(not_the_servers, HasSubstr("out of order"));

  ++frame(index).cues[0].amount;
  expect_verdicts(not_the_servers, HasSubstr("differs"));

  delay_cues(index, 1);
  frame(index).cues_through = frame(index).snapshot.tick;
  expect_verdicts(not_the_servers, HasSubstr("is missing"));
}

TEST_F(LaneEvidence, APeerThatAskedForNoLaneMayBeOwedNothing) {
  evidence.peers[1].asked_for_datagrams = false;
  defer(early, 1);
  expect_fault("a frame of the stream left something for later");
}

TEST_F(LaneEvidence, ARunThatFellBackToTheStreamFails) {
  for (PeerLog& log : evidence.peers) {
    for (std::size_t index = early; index < log.frames.size(); ++index)
      log.frames[index].update.lane = wire::Lane::stream;
  }
  const auto trouble = [&](const SessionEvidence& of) {
    RunReport run{.peers = 2, .lane = "datagram"};
    judge_run(scenario, {&of, 1}, *library, true, run);
    return trouble_in(run);
  };
  EXPECT_THAT(trouble(evidence), HasSubstr("frames came on the datagram lane"));
  EXPECT_THAT(trouble(untouched), ::testing::Not(HasSubstr("lane")));
}

TEST(PeersTrace, HasOnlyWholeFramesAndPutsLateCuesAtTheirTicks) {
  SessionEvidence evidence;
  evidence.game = std::make_shared<const content::Game>();
  evidence.peers.emplace_back().trace = {
      {.tick = Ticks(2)},
      {.tick = Ticks(3), .cues = {{.number = 1, .tick = Ticks(2)}}, .oldest_deferred = Ticks(2)},
      {.tick = Ticks(5), .cues = {{.number = 2, .tick = Ticks(3)}}}};
  const Trace trace = fullest_trace_of_peers(evidence);
  ASSERT_EQ(trace.size(), 2);
  EXPECT_EQ(trace[0].cues.at(0).number, 1);
  EXPECT_EQ(trace[1].cues.at(0).number, 2);
}

}  // namespace
}  // namespace packraid::netsim
