#include "tests/services/session/simulated_host.hpp"

namespace packraid::testing {
namespace {

/// One shot clears the first stage and earns 100. In the second, a crawler that stands 6 m ahead bites.
const std::string reward_then_dog = R"(
  player.shield = 0
  player.health = 1000
  enemies.crawler = { health = 1, speed = 0, lunge_range = 0, height = 1.8, reach = 3 }
  [[stages]]
  level = "arena"
  goal = "cleared"
  reward = 100
  player_spawns = [[0, 0, 6], [2, 0, 6], [4, 0, 6], [6, 0, 6]]
  packs = [{ members = [{ type = "crawler", at = [0, 0, 0] }] }]
  [[stages]]
  level = "arena"
  goal = "cleared"
  player_spawns = [[0, 0, 6], [2, 0, 6], [4, 0, 6], [6, 0, 6]]
  packs = [{ members = [{ type = "crawler", at = [0, 0, 0] }] }]
)";

/// Ada has earned 100, been bitten, and stepped out of reach. Bo looks on.
class Participants : public ::testing::Test {
 protected:
  Participants() {
    ada.peer.send({.aim = at_the_dog, .buttons = session::button::fire});
    server.run_until([&] { return ada.peer.view().stage == 1; });
    walk(-1);
    server.run_until([&] { return player_of(ada).health < 1000; });
    walk(1);
    server.run_for(2s);
    wounded = player_of(ada).health;
  }

  void walk(float z) {
    for (int step = 0; step < 24; ++step) {
      ada.peer.send({.move = {0, z}});
      server.tick();
    }
  }
  static const session::Player& player_of(const Guest& guest) {
    return *guest.peer.view().player(guest.peer.seat());
  }
  Guest& join_as(const std::string& player, std::optional<Seat> seat = {}) {
    return server.join(run, server.connect(player), seat);
  }
  void expect_ada(const Guest& guest) const {
    EXPECT_EQ(guest.peer.welcome().participant(), adas_id);
    EXPECT_EQ(player_of(guest).health, wounded);
    EXPECT_EQ(player_of(guest).score.rewards, 100);
  }

  SimulatedHost server;
  const v1::CreateSessionReply run = server.create(reward_then_dog);
  Guest& ada = join_as("ada");
  Guest& bo = join_as("bo");
  const std::uint32_t adas_id = ada.peer.welcome().participant();
  int wounded = 0;
};

TEST_F(Participants, OneWhoLeavesComesBackAsItWasInAnySeat) {
  server.leave(ada);
  expect_ada(join_as("ada", Seat{3}));
}

TEST_F(Participants, LeavingAndJoiningWithinOneTickHealsNobody) {
  ada.peer.leave();
  expect_ada(join_as("ada"));
}

TEST_F(Participants, OneWhoseSeatLapsedAndWasTakenComesBackAsItWas) {
  server.drop(ada);
  server.run_for(33s);
  const Guest& newcomer = join_as("cy");
  EXPECT_EQ(newcomer.peer.seat(), Seat{0});
  EXPECT_EQ(player_of(newcomer).score.rewards, 0);
  expect_ada(join_as("ada"));
}

TEST_F(Participants, ACrowdThatComesAndGoesDoesNotPushOutWhatWasEarned) {
  server.leave(ada);
  for (std::size_t i = 0; i < 2 * session::max_participants; ++i) {
    Guest& passer_by = join_as("passer-by " + std::to_string(i));
    ASSERT_TRUE(passer_by.playing());
    server.leave(passer_by);
  }
  expect_ada(join_as("ada"));
}

TEST_F(Participants, ResultsIncludeThoseWhoLeft) {
  server.leave(ada);
  bo.peer.end();
  server.run_until([&] { return bo.ended(); });
  const std::vector<session::PlayerResult>& players = bo.peer.results()->players;
  ASSERT_EQ(players.size(), 2);
  EXPECT_EQ(players[0].participant.value, bo.peer.welcome().participant());
  EXPECT_FALSE(players[0].left);
  EXPECT_EQ(players[1].participant.value, adas_id);
  EXPECT_TRUE(players[1].left);
  EXPECT_EQ(players[1].score.rewards, 100);
  EXPECT_EQ(players[1].score.damage_taken, 1000 - wounded);
}

}  // namespace
}  // namespace packraid::testing
