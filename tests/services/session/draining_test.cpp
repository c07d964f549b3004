#include "tests/services/session/simulated_encounter.hpp"

namespace packraid::testing {
namespace {

/// How many seconds a host that is asked to stop now goes on for.
double seconds_to_drain(SimulatedHost& server) {
  const Micros start = server.clock;
  server.host->drain();
  server.run_until([&] { return server.host->tally().drained; });
  return to_seconds(server.clock - start);
}

TEST(Draining, ASessionThatNobodyHasJoinedYetIsKeptUntilItExpires) {
  SimulatedHost server;
  server.create();
  EXPECT_NEAR(seconds_to_drain(server), 60, 0.2);
}

TEST(Draining, AHeldSeatIsKeptUntilItLapses) {
  SimulatedHost server;
  server.drop(server.join(server.create(), server.connect()));
  EXPECT_NEAR(seconds_to_drain(server), 30, 0.2);
}

TEST(Draining, ASessionThatEveryoneHasLeftIsNotKept) {
  SimulatedHost server;
  server.leave(server.join(server.create(), server.connect()));
  EXPECT_LT(seconds_to_drain(server), 0.1);
}

TEST(Draining, PlayersAreSentTheResultsFirstOnWhicheverTickTheyWin) {
  for (Ticks wait{}; wait < Ticks(3); ++wait) {
    SimulatedHost server;
    Guest& guest = server.join(server.create(standing_dog), server.connect());
    server.run_for(wait);
    guest.peer.send({.aim = at_the_dog, .buttons = session::button::fire});
    EXPECT_LT(seconds_to_drain(server), 0.2);
    EXPECT_TRUE(guest.peer.results()) << wait.count();
  }
}

TEST(Draining, ASessionWhoseLevelsAreBeingBakedStillOpens) {
  std::function<void()> bake;
  SimulatedHost server({.dev = true, .in_background = [&](auto job) { bake = std::move(job); }});
  v1::CreateSessionRequest request;
  request.set_setup(hunted_arena);
  auto created = server.calls().create_session(request);
  server.tick();
  server.host->drain();
  server.run_for(1s);
  EXPECT_FALSE(server.host->tally().drained);
  bake();
  EXPECT_EQ(reason_of(server.ask(std::move(created))), "ok");

  auto late = server.calls().create_session(request);
  server.tick();
  bake();
  EXPECT_EQ(reason_of(server.ask(std::move(late))), "SERVER_DRAINING");
}

TEST(Draining, AnEncounterWhoseLeaseIsBeingTakenIsStillPlayed) {
  SimulatedEncounter night;
  night.link().replies_cut = true;
  auto asked = night.ask_to_play();
  night.run_until([&] { return night.encounter().has_live(); });
  night.host->drain();
  night.run_for(1s);
  EXPECT_FALSE(night.host->tally().drained);

  night.link().replies_cut = false;
  Guest& guest = night.join(must(night.ask(std::move(asked))), night.connect("den"));
  EXPECT_EQ(reason_of(night.ask(night.ask_to_play())), "SERVER_DRAINING");
  guest.peer.send({.aim = at_the_dog, .buttons = session::button::fire});
  EXPECT_LT(seconds_to_drain(night), 1);
  EXPECT_TRUE(night.encounter().result().passed());
  EXPECT_EQ(guest.peer.view().phase, session::Phase::victory);
}

}  // namespace
}  // namespace packraid::testing
