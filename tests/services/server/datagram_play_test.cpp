#include <gmock/gmock.h>

#include <deque>
#include <thread>

#include "client/core/session_client.hpp"
#include "content/files/files.hpp"
#include "services/server/datagram_address.hpp"
#include "services/server/server.hpp"
#include "tests/services/transport/datagram/udp_relay.hpp"
#include "tests/support/results.hpp"

namespace packraid::testing {
namespace {

using namespace std::chrono_literals;

constexpr const char* quiet_arena = R"(
  [[stages]]
  level = "arena"
  goal = "none"
  packs = [{ members = [{ type = "crawler", at = [-32, 0, -32], scripted = 600.0 }] }]
)";
constexpr float share_of_full_speed = 0.12F;  // A step is then a whole number of millimetres.

/// A real channel, whose datagrams go through a relay.
class ChannelWithRelay final : public client::Channel {
 public:
  ChannelWithRelay(const std::string& address, const UdpRelay& relay)
      : real_(client::connect(address)), relay_port_(relay.port()) {}

  std::unique_ptr<client::Call> open(const std::string& method, std::optional<Millis> timeout) override {
    return real_->open(method, timeout);
  }
  void wait(Micros timeout) override { real_->wait(timeout); }
  Micros now() const override { return real_->now(); }
  bool carries_datagrams() const override { return true; }
  std::unique_ptr<client::DatagramSocket> open_datagrams(const v1::DatagramOffer& offer) override {
    v1::DatagramOffer relayed = offer;
    relayed.set_port(relay_port_);
    relayed.set_same_port_as_grpc(false);
    return real_->open_datagrams(relayed);
  }

 private:
  const std::shared_ptr<client::Channel> real_;
  const std::uint16_t relay_port_;
};

struct WatchedPeer {
  client::Peer peer;
  std::vector<std::tuple<std::uint32_t, Ticks::rep, session::CueKind>> cues;
  std::uint32_t last_input = 0;
  wire::Lane last_lane = wire::Lane::stream;
  int stream_frames = 0;

  void poll() {
    for (const client::Update& update : peer.poll()) {
      for (const session::Cue& cue : update.cues) cues.emplace_back(cue.number, cue.tick.count(), cue.kind);
      last_input = update.last_input;
      last_lane = update.lane;
      if (update.lane == wire::Lane::stream) ++stream_frames;
    }
  }
};

/// A session with a player who walks and fires behind a relay, and a witness on the stream.
struct RelayedGame {
  RelayedGame(const services::Server& server, const v1::CreateSessionReply& session)
      : relay(must(services::split_address(server.datagram_address())).port),
        player{{std::make_shared<ChannelWithRelay>(server.address(), relay),
                {.ticket = session.ticket(), .content_hash = session.content_hash()}}},
        witness{{client::connect(server.address()),
                 {.ticket = session.ticket(), .content_hash = session.content_hash(), .datagrams = false}}} {}

  Vec3 position() const { return player.peer.view().player(player.peer.seat())->position; }
  bool is_on_the_lane() const {
    return player.last_lane == wire::Lane::datagram && player.peer.lane() == wire::Lane::datagram;
  }
  void block(bool up, bool down) {
    relay.passes_up = [up](const std::string&) { return !up; };
    relay.passes_down = [down](const std::string&) { return !down; };
  }

  UdpRelay relay;
  WatchedPeer player;
  WatchedPeer witness;
  Vec3 start{};
  std::uint32_t inputs = 0;
};

class PlayOverUdp : public ::testing::Test {
 protected:
  RelayedGame& new_game() {
    v1::CreateSessionRequest request;
    request.set_setup(quiet_arena);
    request.set_start_players(2);
    return games.emplace_back(*server, must(client::SessionClient(channel).create_session(request).wait()));
  }

  template <class Condition>
  void play_until_all(Condition holds) {
    for (const Micros start = channel->now(); !std::ranges::all_of(games, holds);) {
      if (channel->now() - start > 90s) throw std::runtime_error("the condition never held");
      const bool is_input_due = is_walking && channel->now() >= next_input_;
      if (is_input_due) next_input_ = channel->now() + 34ms;
      for (RelayedGame& game : games) play(game, is_input_due);
      std::this_thread::sleep_for(4ms);
    }
  }

  const std::unique_ptr<services::Server> server =
      must(services::Server::start({.sessions = {{.content = content::shipped("content"),
                                                  .host = {.dev = true, .max_load = 1},
                                                  .datagrams = {{.listen = "127.0.0.1:0"}}}}}));
  const std::shared_ptr<client::Channel> channel = client::connect(server->address());
  std::deque<RelayedGame> games;
  bool is_walking = false;

 private:
  static void play(RelayedGame& game, bool is_input_due) {
    // On a starved machine more might come at once than the server makes up, on any lane.
    if (is_input_due && game.inputs - game.player.last_input < 15) {
      game.inputs = game.player.peer.send(
          {.move = {share_of_full_speed, 0}, .aim = {0, 1, 0}, .buttons = session::button::fire});
    }
    game.relay.pump();
    game.player.poll();
    game.witness.poll();
  }

  Micros next_input_{};
};

TEST_F(PlayOverUdp, WhateverBefallsTheLaneNoCueOrInputIsLostAndItComesBack) {
  RelayedGame& blocked_at_first = new_game();
  blocked_at_first.block(true, true);
  RelayedGame& cut = new_game();
  RelayedGame& cut_up = new_game();
  RelayedGame& cut_down = new_game();
  RelayedGame& moved = new_game();
  play_until_all(
      [](const RelayedGame& game) { return game.player.peer.view().phase == session::Phase::playing; });
  for (RelayedGame& game : games) game.start = game.position();
  is_walking = true;
  play_until_all([&](const RelayedGame& game) {
    return game.player.last_input > 10 && (&game == &blocked_at_first || game.is_on_the_lane());
  });

  cut.block(true, true);
  cut_up.block(true, false);
  cut_down.block(false, true);
  moved.relay.change_source_port();
  const std::uint32_t cut_at = std::ranges::max_element(games, {}, &RelayedGame::inputs)->inputs;
  for (RelayedGame& game : games) game.player.stream_frames = 0;
  // Over the 3 s after which a lane is given up, so that a new one is needed.
  play_until_all([&](const RelayedGame& game) {
    return game.player.last_input > cut_at + 100 && game.player.stream_frames > 10;
  });
  for (RelayedGame& game : games) game.block(false, false);
  play_until_all([](const RelayedGame& game) { return game.is_on_the_lane(); });

  is_walking = false;
  play_until_all([](const RelayedGame& game) {
    return game.player.last_input == game.inputs && game.witness.cues.size() == game.player.cues.size();
  });
  for (const RelayedGame& game : games) {
    const float step = game.player.peer.welcome().player_speed() * share_of_full_speed * seconds_per_tick;
    EXPECT_NEAR(game.position().x - game.start.x, step * game.inputs, step * 0.6);
    EXPECT_GT(game.player.cues.size(), 10);
    EXPECT_EQ(game.player.cues, game.witness.cues);
    EXPECT_EQ(game.player.peer.rejoins(), 0);
  }
}

TEST(OfferedAddress, ItIsWhatWasAdvertisedOrElseFollowsTheGrpcPort) {
  const auto offered = [](const services::PortAddresses& datagram, const services::PortAddresses& grpc) {
    const auto address = services::offered_address(datagram, grpc);
    if (!address) return address.error().reason;
    return fmt::format("{} {}{}", address->host, address->port, address->same_port_as_grpc ? " same" : "");
  };
  EXPECT_EQ(offered({"[::]:7400"}, {"0.0.0.0:7400"}), " 7400 same");
  EXPECT_EQ(offered({"[::]:7500"}, {"0.0.0.0:7400"}), " 7500");
  EXPECT_EQ(offered({"[::]:7400"}, {"0.0.0.0:7400", "play.example:443"}), "play.example 443 same");
  EXPECT_EQ(offered({"[::]:7500"}, {"0.0.0.0:7400", "play.example:443"}), "play.example 7500");
  EXPECT_EQ(offered({"[::]:7400", ":7001"}, {"0.0.0.0:7400", "[2001:db8::7]:7000"}), "2001:db8::7 7001");
  EXPECT_EQ(offered({"[::]:7500", "udp.example"}, {"0.0.0.0:7400"}), "udp.example 7500");
  EXPECT_EQ(offered({"[::]:7500", "[2001:DB8::7]"}, {"0.0.0.0:7400"}), "2001:DB8::7 7500");
  EXPECT_EQ(offered({"[::]:7500", "[::1]:9"}, {"0.0.0.0:7400"}), "::1 9");
  EXPECT_EQ(offered({"[::1]:7400"}, {"dns:///localhost:7400"}), "::1 7400 same");
  for (const char* bad : {"7400", ":", ":0", "a:65536", "2001:db8::7", "udp://a:1", "a b", "[]", "[::1"})
    EXPECT_EQ(offered({"[::]:7400", bad}, {"0.0.0.0:7400"}), "BAD_ADDRESS") << bad;
}

}  // namespace
}  // namespace packraid::testing
