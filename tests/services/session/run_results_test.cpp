#include "sim/core/random.hpp"
#include "tests/services/session/simulated_encounter.hpp"

namespace packraid::testing {
namespace {

constexpr session::Input shot_at_the_dog{.aim = at_the_dog, .buttons = session::button::fire};
constexpr SimulatedChannel::Faults partition{.requests_cut = true, .replies_cut = true};

/// The dog twice over, for 100 scraps and then for 200.
std::string two_dogs() {
  const std::string stage = standing_dog.substr(standing_dog.find("[[stages]]"));
  return standing_dog + "reward = 100\n" + stage + "reward = 200\n";
}

std::int64_t paid_in(const v1::RunResult& run, const std::string& player_id) {
  const auto player = std::ranges::find(run.players(), player_id, &v1::RunPlayer::player_id);
  return player->paid().empty() ? 0 : player->paid(0).amount();
}

int rewards_shown(const Guest& guest) {
  int total = 0;
  for (const session::Cue& cue : guest.cues()) {
    if (cue.kind == session::CueKind::reward && cue.target == entity_of(guest.peer.seat()))
      total += cue.amount;
  }
  return total;
}

class RunResults : public ::testing::Test, public SimulatedEncounter {
 protected:
  RunResults() : SimulatedEncounter({.dev = true}) { session = create(two_dogs()); }

  Guest& join_as(const std::string& player) { return join(session, connect(player)); }

  void shoot_the_dog(Guest& guest) {
    guest.peer.send(shot_at_the_dog);
    run_for(1s);
  }

  v1::RunResult only_run_of(const std::string& player) {
    const std::vector<v1::RunResult> runs = runs_of(player);
    EXPECT_EQ(runs.size(), 1);
    return runs.at(0);
  }
};

TEST_F(RunResults, EachStageIsInTheStoreBeforeAnyPlayerSeesItCleared) {
  Guest& den = join_as("den");
  for (int ticks = 0; !den.peer.results() && ticks < 300; ++ticks) {
    den.peer.send(shot_at_the_dog);
    tick();
    ASSERT_LE(rewards_shown(den), scraps_of_the_den());
    ASSERT_LE(den.peer.view().stage * 100, scraps_of_the_den());
  }
  EXPECT_EQ(rewards_shown(den), 300);
  EXPECT_EQ(scraps_of_the_den(), 300);
  const v1::RunResult run = only_run_of("den");
  EXPECT_EQ(run.outcome(), v1::RUN_OUTCOME_VICTORY);
  EXPECT_EQ(run.session_id(), session.session_id());
  EXPECT_EQ(run.stages_cleared(), 2);
  EXPECT_EQ(run.players(0).kills(), 2);
  const std::vector<session::Cue> cues = den.cues();
  EXPECT_EQ(cues.back().number, cues.size()) << "no cue is lost or repeated";
}

TEST_F(RunResults, APlayerWithNoHideoutHasAResultAndOneWhoLeftKeepsItsStage) {
  Guest& den = join_as("den");
  Guest& drifter = join_as("drifter");
  join_as("");
  shoot_the_dog(den);
  leave(drifter);
  shoot_the_dog(den);
  const v1::RunResult run = only_run_of("drifter");
  ASSERT_EQ(run.players_size(), 3);
  EXPECT_EQ(paid_in(run, "den"), 300);
  EXPECT_EQ(paid_in(run, "drifter"), 100);
  EXPECT_EQ(paid_in(run, ""), 0);
  EXPECT_TRUE(run.players(2).left());
}

TEST_F(RunResults, TheGameWaitsAtAStagesEndForARaidServerThatIsRestarting) {
  Guest& den = join_as("den");
  stop_ledger();
  shoot_the_dog(den);
  den.peer.reset();
  Guest& late = join_as("");
  run_for(30s);
  EXPECT_EQ(den.peer.state(), client::PeerState::playing);
  EXPECT_EQ(den.peer.notice().reason(), "OUTCOME_PENDING");
  EXPECT_EQ(den.peer.view().stage, 0);
  EXPECT_EQ(status(session).run().stage(), 0);
  EXPECT_THAT(den.answers(), ::testing::ElementsAre("OUTCOME_PENDING"));
  EXPECT_TRUE(late.updates.empty());

  start_ledger();
  run_for(2s);
  EXPECT_EQ(rewards_shown(den), 100);
  shoot_the_dog(den);
  EXPECT_EQ(scraps_of_the_den(), 300);
}

TEST_F(RunResults, APlayerWhoComesBackDuringTheWaitIsToldOfItAndThenOfItsReward) {
  stop_ledger();
  shoot_the_dog(join_as("den"));
  const Guest& again = join_as("den");
  run_for(40s);
  EXPECT_EQ(again.peer.notice().reason(), "OUTCOME_PENDING");
  EXPECT_EQ(again.peer.view().player(again.peer.seat())->score.rewards, 0);

  start_ledger();
  run_for(2s);
  EXPECT_EQ(rewards_shown(again), 100);
  EXPECT_EQ(again.peer.view().stage, 1);
}

TEST_F(RunResults, NoPlayerCanPlayABackendsSessionTwiceOrEndIt) {
  v1::CreateSessionRequest request;
  request.set_setup(two_dogs());
  request.set_backend_owned(true);
  EXPECT_EQ(reason_of(ask(calls_as("den").create_session(request))), "BACKEND_ONLY");
  session = must(ask(calls().create_session(request)));
  Guest& den = join_as("den");
  shoot_the_dog(den);
  den.peer.end();
  den.peer.reset();
  for (int shots = 0; shots < 3; ++shots) shoot_the_dog(den);
  EXPECT_THAT(den.answers(), ::testing::ElementsAre("BACKEND_ONLY", "BACKEND_ONLY"));
  EXPECT_EQ(scraps_of_the_den(), 300);
}

TEST_F(RunResults, ABackendOnlyMissionCannotBeReset) {
  v1::CreateSessionRequest request;
  request.set_mission_id("midnight_feast");
  session = must(ask(calls().create_session(request)));
  Guest& den = join_as("den");
  den.peer.reset();
  run_for(1s);
  EXPECT_EQ(den.peer.view().epoch, 1);
  EXPECT_THAT(den.answers(), ::testing::ElementsAre("BACKEND_ONLY"));
}

TEST_F(RunResults, AStageThatOutwaitsThePlayersIsStillPaid) {
  Guest& den = join_as("den");
  stop_ledger();
  shoot_the_dog(den);
  run_until([&] { return den.ended(); });
  EXPECT_EQ(den.peer.ending()->reason, "OUTCOME_UNKNOWN");
  EXPECT_EQ(rewards_shown(den), 0);

  start_ledger();
  run_for(2s);
  EXPECT_EQ(scraps_of_the_den(), 100);
  EXPECT_EQ(only_run_of("den").outcome(), v1::RUN_OUTCOME_ABANDONED);
}

TEST_F(RunResults, ARunThatTheLedgerHasGivenUpIsNotPlayedOnAndKeepsItsFirstStage) {
  Guest& den = join_as("den");
  shoot_the_dog(den);
  link() = partition;
  run_for(25s);
  shoot_the_dog(den);
  link() = {};
  run_until([&] { return den.ended(); });
  EXPECT_EQ(den.peer.ending()->reason, "LEASE_LOST");
  EXPECT_EQ(rewards_shown(den), 100);
  EXPECT_FALSE(den.peer.results());
  EXPECT_EQ(scraps_of_the_den(), 100);
  EXPECT_EQ(only_run_of("den").outcome(), v1::RUN_OUTCOME_LOST);
}

TEST_F(RunResults, AShortPartitionAndALongRunLoseNothing) {
  Guest& den = join_as("den");
  run_for(61s);
  link() = partition;
  run_for(12s);
  link() = {};
  run_for(2s);
  shoot_the_dog(den);
  shoot_the_dog(den);
  EXPECT_EQ(scraps_of_the_den(), 300);
}

TEST_F(RunResults, AResetEndsOneRunAndTheNextIsPaidAfresh) {
  Guest& den = join_as("den");
  for (int ticks = 0; ticks < 5; ++ticks, tick()) den.peer.send(shot_at_the_dog);
  den.peer.reset();
  run_for(1s);
  EXPECT_EQ(den.updates.back().last_input, 0);
  shoot_the_dog(den);
  shoot_the_dog(den);
  const std::vector<v1::RunResult> runs = runs_of("den");
  ASSERT_EQ(runs.size(), 2);
  EXPECT_EQ(runs[0].epoch(), 2);
  EXPECT_EQ(runs[1].outcome(), v1::RUN_OUTCOME_ABANDONED);
  EXPECT_EQ(scraps_of_the_den(), 400);
}

TEST_F(RunResults, ResettingOverAndOverDoesNotFillTheLedger) {
  Guest& den = join_as("den");
  for (int resets = 0; resets < 40; ++resets, run_for(Ticks(5))) den.peer.reset();
  EXPECT_EQ(den.peer.view().epoch, 41);
  EXPECT_EQ(runs_of("den").size(), 1);
}

TEST_F(RunResults, ADefeatKeepsTheStageThatWasCleared) {
  Guest& den = join_as("den");
  shoot_the_dog(den);
  run_until([&] {
    den.peer.send({.move = {0, -1}});
    return den.peer.results().has_value();
  });
  const v1::RunResult run = only_run_of("den");
  EXPECT_EQ(run.outcome(), v1::RUN_OUTCOME_DEFEAT);
  EXPECT_EQ(run.players(0).downs(), 1);
  EXPECT_EQ(scraps_of_the_den(), 100);
}

TEST_F(RunResults, ABackendGetsAResultEvenIfNoGuestComes) {
  v1::CreateSessionRequest request;
  request.add_guests()->set_player_id("den");
  must(ask(calls().create_session(request)));
  run_for(62s);
  const v1::RunResult run = only_run_of("den");
  EXPECT_EQ(run.mission_id(), "default");
  EXPECT_EQ(run.outcome(), v1::RUN_OUTCOME_ABANDONED);
  EXPECT_TRUE(run.players(0).absent());
}

TEST_F(RunResults, AServerStopsOnlyOnceTheLedgerHasTheRunThatEveryoneLeft) {
  Guest& den = join_as("den");
  shoot_the_dog(den);
  leave(den);
  link().refusal = Error{Code::unavailable, "UNREACHABLE"};
  host->drain();
  run_for(3s);
  EXPECT_FALSE(host->tally().drained);
  link() = {};
  run_until([&] { return host->tally().drained; });
  EXPECT_EQ(only_run_of("den").outcome(), v1::RUN_OUTCOME_ABANDONED);
}

TEST_F(RunResults, ARaidServerThatKnowsNoRunsHoldsNobodyUp) {
  link().refusal = Error{Code::unimplemented, "UNKNOWN_METHOD"};
  Guest& den = join_as("den");
  shoot_the_dog(den);
  shoot_the_dog(den);
  EXPECT_EQ(den.peer.view().phase, session::Phase::victory);
}

TEST_F(RunResults, ALiveEncounterIsInItsPlayersHistory) {
  shoot_the_dog(play());
  const v1::RunResult run = only_run_of("den");
  EXPECT_EQ(run.raid_id(), "raid-1");
  EXPECT_EQ(run.outcome(), v1::RUN_OUTCOME_VICTORY);
}

TEST_F(RunResults, WhateverTheLinkDoesNoRewardIsShownUnpaidOrPaidTwice) {
  Random dice(7);
  std::int64_t shown = 0;
  for (int run = 0; run < 12; ++run) {
    session = create(two_dogs());
    Guest& den = join_as("den");
    while (!den.ended() && !den.peer.results()) {
      link() = {.requests_cut = dice.chance(0.4), .replies_cut = dice.chance(0.4)};
      den.peer.send(shot_at_the_dog);
      run_for(Ticks(1 + dice.below(400)));
      ASSERT_LE(shown + rewards_shown(den), scraps_of_the_den());
    }
    shown += rewards_shown(den);
    link() = {};
    leave(den);
  }
  run_for(70s);
  std::int64_t recorded = 0;
  for (const v1::RunResult& run : runs_of("den")) {
    EXPECT_EQ(paid_in(run, "den"), (std::array{0, 100, 300}.at(run.stages_cleared())));
    recorded += paid_in(run, "den");
  }
  EXPECT_GT(shown, 0);
  EXPECT_EQ(recorded, scraps_of_the_den());
}

}  // namespace
}  // namespace packraid::testing
