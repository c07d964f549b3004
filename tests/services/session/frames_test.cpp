#include <limits>

#include "services/session/playback.hpp"
#include "tests/services/session/party.hpp"

namespace packraid::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Frames : public Party {
 protected:
  /// How a replay ends: "N ticks", or its error.
  static std::string replay(const std::string& bytes) {
    Result<services::Playback> playback = services::Playback::open(bytes, *default_library());
    if (!playback) return playback.error().reason + ": " + playback.error().message;
    Result<bool> stepped = true;
    while (stepped && *stepped) stepped = playback->step();
    if (!stepped) return stepped.error().reason + ": " + stepped.error().message;
    return std::to_string(playback->session().now().count()) + " ticks";
  }

  /// The recording written again, after `change` has seen its header and each tick with its number.
  std::string rewritten(
      const std::function<void(v1::RecordingHeader&, v1::RecordedTick&, int)>& change) const {
    wire::RecordingReader reader = must(wire::RecordingReader::open(recording));
    v1::RecordingHeader header = reader.header();
    std::string ticks;
    for (int number = 1; auto next = must(reader.next()); ++number) {
      change(header, *next, number);
      ticks += wire::encode_tick(*next);
    }
    return wire::encode_start(header) + ticks;
  }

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

TEST_F(Frames, AReplayNamesTheFirstTickThatDiffers) {
  play_a_fight();
  EXPECT_THAT(replay(recording), ::testing::EndsWith(" ticks"));
  int changed_at = 0;
  const std::string altered = rewritten([&](v1::RecordingHeader& header, v1::RecordedTick& tick, int number) {
    header.set_build("0.0.1+elsewhere");
    if (changed_at != 0 || tick.calls().empty() || tick.calls(0).input().sequence() < 50) return;
    changed_at = number;
    tick.add_calls()->set_kind(v1::RecordedCall::DISCONNECT);
  });
  EXPECT_THAT(replay(altered),
              HasSubstr("REPLAY_DIVERGED: tick " + std::to_string(changed_at) + " is the first"));
  EXPECT_THAT(replay(altered), HasSubstr("recorded by build \"0.0.1+elsewhere\""));
}

TEST_F(Frames, ARecordingThatCannotBeReplayedSaysWhy) {
  play_a_fight();
  std::string flipped = recording;
  flipped[flipped.size() - 3] ^= 1;
  std::string newer = recording;
  newer[recording.find('\n') + 1] = 2;
  EXPECT_THAT(replay(flipped), HasSubstr("does not match its checksum"));
  EXPECT_THAT(replay(recording.substr(0, recording.size() - 3)), HasSubstr("is cut short"));
  EXPECT_THAT(replay(newer), HasSubstr("RECORDING_TOO_NEW"));
  EXPECT_THAT(replay("v 0 0 0\n"), HasSubstr("NOT_A_RECORDING"));
  EXPECT_THAT(replay(rewritten([](auto& header, auto&, int) { header.set_content_hash("0123"); })),
              HasSubstr("CONTENT_MISMATCH"));
}

}  // namespace
}  // namespace packraid::testing
