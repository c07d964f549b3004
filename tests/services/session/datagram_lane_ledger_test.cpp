#include "services/session/lane_budget.hpp"
#include "tests/services/session/simulated_encounter.hpp"

namespace packraid::testing {
namespace {

using wire::Lane;

TEST(DatagramLaneEncounter, APauseAndAnOutcomeAreShownAsOnTheStream) {
  const auto net = std::make_shared<SimulatedDatagrams>();
  net->down = {.delay = 75ms, .loss = 0.1};
  SimulatedEncounter world({.datagrams = net});
  Guest& player = world.play();
  world.run_for(2s);
  ASSERT_EQ(player.peer.lane(), Lane::datagram);

  world.stop_ledger();
  world.run_until([&] { return player.peer.notice().reason() == "LEDGER_UNREACHABLE"; });
  world.run_for(4s);
  world.start_ledger();
  world.run_until([&] { return player.peer.notice().reason().empty(); });
  world.run_for(1s);
  EXPECT_EQ(player.peer.lane(), Lane::datagram);
  EXPECT_EQ(net->offers(), 1);

  player.peer.send({.aim = at_the_dog, .buttons = session::button::fire});
  world.run_until([&] { return player.peer.view().phase == session::Phase::victory; });
  ASSERT_TRUE(player.peer.results());
  EXPECT_EQ(player.peer.results()->players.at(0).score.kills, 1);
  EXPECT_EQ(std::ranges::count(player.cues(), session::CueKind::victory, &session::Cue::kind), 1);
  EXPECT_EQ(player.cues().back().number - player.cues().front().number + 1, player.cues().size());
}

TEST(DatagramLaneEncounter, AStageThatWaitsForTheLedgerIsShownOnceItIsPaid) {
  const auto net = std::make_shared<SimulatedDatagrams>();
  net->down = {.delay = 75ms, .loss = 0.1};
  SimulatedEncounter world({.dev = true, .datagrams = net});
  const std::string second_stage = standing_dog.substr(standing_dog.find("[[stages]]"));
  Guest& player =
      world.join(world.create(standing_dog + "reward = 100\n" + second_stage), world.connect("den"));
  world.run_for(3s);
  ASSERT_EQ(player.peer.lane(), Lane::datagram);

  world.stop_ledger();
  player.peer.send({.aim = at_the_dog, .buttons = session::button::fire});
  world.run_for(2s);
  EXPECT_EQ(player.peer.notice().reason(), "OUTCOME_PENDING");
  EXPECT_EQ(player.peer.view().stage, 0);
  EXPECT_GE(player.peer.view().tick, 3s);
  world.start_ledger();
  world.run_until([&] { return player.peer.view().stage == 1; });
  world.run_for(1s);

  EXPECT_EQ(player.peer.notice().reason(), "");
  EXPECT_EQ(player.updates.back().lane, Lane::datagram);
  EXPECT_EQ(player.cues().back().number, player.cues().size());
}

TEST(DatagramLaneEncounter, AStageThatIsNeverPaidEndsAsOnTheStream) {
  SimulatedEncounter world({.dev = true, .datagrams = std::make_shared<SimulatedDatagrams>()});
  Guest& player = world.join(world.create(standing_dog + "reward = 100\n"), world.connect("den"));
  world.run_for(3s);
  ASSERT_EQ(player.peer.lane(), Lane::datagram);

  world.stop_ledger();
  player.peer.send({.aim = at_the_dog, .buttons = session::button::fire});
  world.run_until([&] { return player.ended(); });

  EXPECT_EQ(player.peer.ending()->reason, "OUTCOME_UNKNOWN");
  EXPECT_EQ(player.peer.view().phase, session::Phase::ended);
  EXPECT_EQ(player.peer.notice().reason(), "");
}

TEST(DatagramLaneEncounter, AWaitForTheLedgerDoesNotMakeALongLinkSeemNarrow) {
  const auto net = std::make_shared<SimulatedDatagrams>();
  net->up.delay = net->down.delay = 150ms;
  SimulatedEncounter world({.dev = true, .datagrams = net});
  const std::string crowd = R"(
    [[stages]]
    level = "arena"
    player_spawns = [[-2, 0, 36], [0, 0, 36], [2, 0, 36], [4, 0, 36]]
    packs = [{ spawn = "far", orders = "hunt", members = [{ type = "spitter", count = 240 }] }]
  )";
  Guest& player = world.join(world.create(standing_dog + "reward = 100\n" + crowd), world.connect("den"));
  world.run_for(3s);
  world.stop_ledger();
  player.peer.send({.aim = at_the_dog, .buttons = session::button::fire});
  world.run_for(1s);
  world.start_ledger();
  world.run_until([&] { return player.peer.view().stage == 1; });
  world.run_for(3s);

  EXPECT_EQ(player.updates.back().lane, Lane::datagram);
  EXPECT_GT(player.updates.back().bytes, services::LaneBudget::min_bytes);
  EXPECT_THAT(player.updates.back().deferred, ::testing::IsEmpty());
}

/// A server that was held up reads at once the acknowledgements of all that was on its way.
TEST(LaneBudget, IsNotCutAfterTheServerWasLate) {
  constexpr Ticks round_trip{9};
  services::LaneBudget budget;
  for (std::uint32_t frame = 1; frame < 200; ++frame) {
    const Ticks sent_at(frame);
    const bool was_on_its_way = frame > 50 && frame < 60;
    budget.learn({sent_at, budget.bytes(), frame, frame},
                 (was_on_its_way ? Ticks{50} : sent_at) + round_trip);
  }
  EXPECT_EQ(budget.bytes(), wire::max_datagram_payload);
}

}  // namespace
}  // namespace packraid::testing
