#include "netsim/scenario/scenario.hpp"

#include <gmock/gmock.h>

#include "content/files/files.hpp"
#include "netsim/cohort/expectations.hpp"
#include "netsim/link/shipped.hpp"
#include "tests/support/results.hpp"
#include "tests/support/scratch.hpp"

namespace packraid::netsim {
namespace {

using ::testing::HasSubstr;
using testing::message_of;
using testing::must;

const content::SessionContent& game() {
  static content::Problems problems;
  static const content::SessionContent content =
      content::load_session_content(content::shipped("content"), problems);
  return content;
}

Result<Scenario> load(const std::string& text) {
  const testing::Scratch scratch;
  return load_scenario(scratch.write("mine.toml", text), game(), {.game = content::shipped("content")});
}

constexpr const char* a_step = "steps = [{ do = 'pause', seconds = 1 }]\n";

/// Ticks 1 to 60. Member 17 walks 0.1 m a tick up to tick 30 and then holds in grace; 18 never moves. B is
/// hit by 17 at tick 40.
Trace two_members() {
  Trace trace;
  for (int tick = 1; tick <= 60; ++tick) {
    const pack::Intent intent = tick <= 30 ? pack::Intent::engage : pack::Intent::cover_grace;
    Snapshot& now =
        trace.emplace_back(Snapshot{.tick = Ticks(tick), .epoch = 1, .phase = session::Phase::playing});
    now.players = {{.seat = {0}, .shield = 50}, {.seat = {1}, .shield = tick < 40 ? 50 : 30}};
    now.enemies = {{.id = {17}, .position = {0.1F * std::min(tick, 30), 0, 0}, .intent = intent},
                   {.id = {18}, .position = {0, 0, 5}, .intent = intent}};
    if (tick == 40)
      now.cues = {
          {.tick = now.tick, .kind = session::CueKind::hit, .source = {17}, .target = {2}, .amount = 20}};
  }
  return trace;
}

/// With the mark "lost" on a wait for grace, which a peer saw only at tick 45.
std::optional<Check> verdict(const std::string& keys) {
  const Scenario scenario =
      must(load("steps = [{ do = 'wait', members = 'all', intent = 'CoverGrace', mark = 'lost' }]\n"
                "expect = [{ that = 'it', " +
                keys + " }]"));
  const SessionEvidence evidence{
      .game = std::make_shared<content::Game>(content::Game{.rules = game().rules}),
      .marks = {{"lost", {Ticks(45), &scenario.steps[0].claim}}, {"end", {Ticks(60)}}},
      .peers = std::vector<PeerLog>(2)};
  return judge(scenario.expectations[0], evidence, two_members());
}

bool holds(const std::string& keys) { return verdict(keys).value().passed; }

TEST(Expectations, AWaitsMarkIsTheTickOnWhichItCameTrueHoweverLateAPeerSawIt) {
  EXPECT_TRUE(holds("from = 'lost', seconds = 1"));
  EXPECT_TRUE(holds("members = 'all', from = 'lost', moved = 0"));
  EXPECT_TRUE(holds("members = 'all', to = 'lost', intent = 'engage'"));
  EXPECT_FALSE(holds("members = 'all', to = 'lost + 0.04', intent = 'engage'"));
}

TEST(Expectations, EachAnyAndTogether) {
  EXPECT_FALSE(holds("members = 'all', moved = '> 2'"));
  EXPECT_TRUE(holds("members = 'all', need = 'any', moved = '> 2'"));
  EXPECT_TRUE(holds("members = 'all', need = 'together', moved = '2.8 to 3'"));
}

TEST(Expectations, AlwaysEverAndAtEnd) {
  EXPECT_FALSE(holds("peers = 'B', shield = 30"));
  EXPECT_TRUE(holds("peers = 'B', when = 'ever', shield = 50"));
  EXPECT_FALSE(holds("peers = 'B', when = 'at_end', shield = 50"));
  EXPECT_FALSE(holds("peers = 'A', when = 'ever', shield = '< 50'"));
}

TEST(Expectations, PeersNarrowWhatAMemberIsMeasuredAgainst) {
  EXPECT_TRUE(holds("members = 'all', peers = 'A', damage_dealt = 0"));
  EXPECT_TRUE(holds("members = 'all', peers = 'B', need = 'together', damage_dealt = 20"));
}

TEST(Expectations, AFailureSaysWhatWhenAndWho) {
  const Check check = verdict("peers = 'all', damage_taken = '<= 5'").value();
  EXPECT_EQ(check.expected, "each peer: damage_taken <= 5, in ticks 1 to 60");
  EXPECT_EQ(check.happened, "peer B (seat 1): damage_taken 20");
  EXPECT_EQ(check.tick, 40);
  EXPECT_EQ(check.seat, 1);
}

TEST(Expectations, NothingHoldsForWantOfEvidence) {
  EXPECT_FALSE(holds("members = 'matriarch', windups = 0"));
  EXPECT_FALSE(holds("members = 'all', guidance_error = '< 5'"));
  EXPECT_FALSE(holds("from = 'end', to = 'lost', windups = 0"));
  EXPECT_FALSE(holds("to = 'lost + 20', windups = 0"));
}

TEST(Expectations, OneAboutAbsentPeersGivesNoVerdict) { EXPECT_FALSE(verdict("peers = 'C, D', shield = 1")); }

TEST(ScenarioFiles, EveryShippedOneLoads) {
  EXPECT_GE(shipped_names("scenarios").size(), 14);
  for (const std::string& name : shipped_names("scenarios", Subfolders::yes))
    EXPECT_EQ(message_of(load_scenario(name, game(), {.peers = 4, .game = content::shipped("content")})),
              "ok");
}

TEST(ScenarioFiles, MistakesAreNamed) {
  const auto problem = [](const std::string& keys) {
    return message_of(load(a_step + ("expect = [{ that = 'it', " + keys + " }]")));
  };
  EXPECT_THAT(problem("members = 'all', movd = 1"), HasSubstr("\"moved\""));
  EXPECT_THAT(problem("members = 'crawlr', moved = 1"), HasSubstr("\"crawler\""));
  EXPECT_THAT(problem("members = 'all', moved = '1,5'"), HasSubstr("mine.toml:2: error"));
  EXPECT_THAT(problem("members = 'all', intent = 'engag'"), HasSubstr("\"engage\""));
  EXPECT_THAT(problem("members = 'all', shield = 1"), HasSubstr("is measured on peers"));
  EXPECT_THAT(problem("peers = 'Z', shield = 1"), HasSubstr("letters from A"));
  EXPECT_THAT(problem("from = 'strat', epoch = 1"), HasSubstr("\"start\""));
  EXPECT_THAT(problem("members = 'all'"), HasSubstr("nothing to measure"));
  EXPECT_THAT(message_of(load(a_step)), HasSubstr("something that must hold"));
  EXPECT_THAT(message_of(load("steps = [{ do = 'wait', splinter = 1 }]")),
              HasSubstr("peers cannot see this"));
  EXPECT_THAT(message_of(load("version = 2")), HasSubstr("newer packraid"));
}

TEST(ScenarioFiles, ACaseIsPlayedInTheSharedSetupWithItsOwnOnTop) {
  const Scenario scenario =
      must(load("\xEF\xBB\xBFSteps = [{ do = 'Wait', seconds = 1 }]\r\n"
                "Setup.Tactics = { flank_radius = 2, commitment = 3 }\r\n"
                "cases = [{ name = 'a' }, { name = 'b', setup.tactics.FLANK_RADIUS = 0.000001 }]\r\n"));
  EXPECT_EQ(scenario.cases.at(0).content.rules.tactics.flank_radius, 2);
  EXPECT_EQ(scenario.cases.at(1).content.rules.tactics.flank_radius, 0.000001F);
  EXPECT_EQ(scenario.cases.at(1).content.rules.tactics.commitment, Ticks(90));
}

}  // namespace
}  // namespace packraid::netsim
