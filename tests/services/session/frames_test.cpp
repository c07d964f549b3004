#include <limits>

#include "services/session/playback.hpp"
#include "tests/services/session/party.hpp"
#include "wire/snapshot.hpp"

namespace packraid::testing {
namespace {

using ::testing::ElementsAre;

class Frames : public Party {
 protected:
  void play_a_fight() {
    create();
    Guest& guest = join();
    for (int i = 0; i < 200; ++i) {
      guest.peer.send(
          {.move = {i % 40 < 20 ? 1 : -1, 0}, .aim = {0, 0, -1}, .buttons = session::button::fire});
      tick();
    }
  }
};

TEST_F(Frames, APeerHoldsExactlyWhatTheServerHadAtEveryTickItReceived) {
  play_a_fight();
  services::Playback server_side = must(services::Playback::open(recording, *default_library()));
  ASSERT_GT(guests[0].updates.size(), 20);
  for (const client::Update& update : guests[0].updates) {
    while (server_side.session().now() < update.snapshot.tick) ASSERT_TRUE(must(server_side.step()));
    ASSERT_EQ(update.snapshot, wire::snapshot_of(server_side.session())) << update.snapshot.tick.count();
  }
  const session::Player& truth = *server_side.session().player(Seat{0});
  EXPECT_LT(glm::distance(guests[0].position(), truth.position), 0.01);
  EXPECT_LT(glm::distance(guests[0].peer.view().players[0].aim, truth.aim), 0.01);
}

TEST_F(Frames, AClientThatStopsReadingGetsFewerFramesThenAReasonAndLosesNoCue) {
  create();
  Guest& guest = join();
  guest.polling = false;
  const auto read_before = static_cast<std::ptrdiff_t>(guest.updates.size());
  run_until([&] { return !status().seats(0).connected(); });
  const Ticks cut_at(status().tick());

  guest.polling = true;
  run_until([&] { return guest.peer.state() == client::PeerState::rejoining; });
  EXPECT_EQ(guest.peer.ending()->reason, "TOO_SLOW");
  EXPECT_NEAR(guest.updates.size() - read_before, 1.5 * 20 + 8.5 * 2, 8);

  run_until([&] { return guest.playing() && guest.peer.view().tick > cut_at + 5s; });
  const std::vector<session::Cue> cues = guest.cues();
  ASSERT_GT(cues.size(), 10);
  for (std::size_t i = 0; i < cues.size(); ++i) ASSERT_EQ(cues[i].number, cues[0].number + i);
  EXPECT_GT(cues.back().tick, cut_at);
}

TEST_F(Frames, ANumberThatIsNotFiniteIsRefusedAndPlayGoesOn) {
  create();
  Guest& guest = join();
  const Vec3 spawn = guest.position();
  guest.peer.queue({.move = {std::numeric_limits<float>::quiet_NaN(), 0}});
  const std::uint32_t step = guest.peer.send({.move = {1000, 0}});
  run_until([&] { return guest.updates.back().last_input == step; });
  EXPECT_THAT(guest.answers(), ElementsAre("BAD_INPUT"));
  EXPECT_NEAR(guest.position().x - spawn.x, 5.0 / 30, 0.02);
}

TEST_F(Frames, ASenderThatFloodsIsCutOffAndTheOthersPlayOn) {
  create();
  const Guest& calm = join();
  Guest& flooder = join();
  while (!flooder.ended()) {  // No tick runs meanwhile.
    flooder.peer.flush();
    flooder.peer.poll();
  }
  EXPECT_EQ(flooder.peer.ending()->reason, "TOO_MANY_MESSAGES");
  run_until([&] { return !calm.peer.view().player(flooder.peer.seat())->connected; });
  EXPECT_TRUE(calm.playing());
}

TEST_F(Frames, PeersAreToldWhenTheServerStops) {
  create();
  client::JoinOptions once = options();
  once.rejoin_for = {};
  const Guest& guest = knock(once);
  run_until([&] { return guest.playing(); });
  server.reset();
  run_until([&] { return guest.ended(); });
  EXPECT_EQ(guest.peer.ending()->reason, "SERVER_STOPPING");
}

}  // namespace
}  // namespace packraid::testing
