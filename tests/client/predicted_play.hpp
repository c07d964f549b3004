#pragma once

#include "client/prediction/play_loop.hpp"
#include "client/prediction/served_game.hpp"
#include "client/stages/stage_download.hpp"
#include "tests/services/session/simulated_host.hpp"

namespace packraid::testing {

constexpr int polls_in_a_tick = 3;

/// A `PlayLoop` that draws 90 frames a second, a round trip of 150 ms from its server.
class PredictedPlay : public ::testing::Test {
 protected:
  struct Client {
    wire::Lane lane = wire::Lane::datagram;
    bool has_content = true;
    double loss = 0.05;
  };

  explicit PredictedPlay(std::shared_ptr<content::GameLibrary> library = default_library())
      : host({.dev = true, .datagrams = net}, library), library_(std::move(library)) {}

  void start(const std::string& setup, Client client) {
    net->up = net->down = {.delay = 75ms, .jitter = 15ms, .loss = client.loss};
    lane_ = client.lane;
    session = host.create(setup);
    client::JoinOptions how{.ticket = session.ticket(), .datagrams = lane_ == wire::Lane::datagram};
    if (client.has_content) {
      const auto game = must(library_->game(setup));
      how.content_hash = game->content_hash;
      loop.emplace(channel, how, game->rules, game->plan);
    } else {
      client::MeshCache cache;
      client::StageDownload download(channel, session.ticket(), cache);
      host.run_until([&] { return download.poll().has_value(); });
      loop.emplace(channel, how, must(client::bake_served_game(must(download.wait()))));
    }
    play({}, 1s);
    ASSERT_EQ(loop->peer().lane(), lane_);
  }
  void start(const std::string& setup) { start(setup, Client{}); }

  void draw(const client::Controls& controls) {
    if (polls_++ % polls_in_a_tick == 0) {
      // The stream has no delay here, so it comes in bursts.
      channel->faults.replies_cut = lane_ == wire::Lane::stream && polls_ / polls_in_a_tick % 6 != 0;
      host.tick();
      next_tick_ = host.clock;
    }
    host.clock = next_tick_ - 11'111us * (polls_in_a_tick - 1 - (polls_ - 1) % polls_in_a_tick);
    std::optional<client::Scene> drawn = loop->poll(controls);
    if (!drawn) return;
    scene = *std::move(drawn);
    track.push_back(*scene.world.player(loop->peer().seat()));
    corrections.insert(corrections.end(), scene.corrections_m.begin(), scene.corrections_m.end());
    for (const session::Cue& cue : scene.cues) cues.push_back(cue.kind);
  }

  void play(const client::Controls& controls, Millis span) {
    for (const Micros end = host.clock + span; host.clock < end;) draw(controls);
  }

  /// Every move at random, about a place.
  void frolic(Vec2 about, Millis span) {
    namespace button = session::button;
    constexpr std::uint8_t moves = button::jump | button::sprint | button::crouch | button::dash;
    for (const Micros end = host.clock + span; host.clock < end;) {
      const Vec2 goal = about + Vec2(random_.between(-2, 2), random_.between(-2, 2));
      play({.move = goal - flat(shown()),
            .buttons = static_cast<std::uint8_t>(random_.next() & random_.next() & moves)},
           Millis(random_.below(300)));
    }
  }

  Vec3 shown() const { return track.back().position; }
  const session::Player& on_the_server() const { return *loop->peer().view().player(loop->peer().seat()); }
  auto count_corrections() const {
    return std::ranges::count_if(corrections, [](float metres) { return metres != 0; });
  }
  auto count_cues(session::CueKind kind) const { return std::ranges::count(cues, kind); }
  bool was_shown(bool session::Stance::* stance) const {
    return std::ranges::any_of(track, [&](const session::Player& player) { return player.stance.*stance; });
  }

  std::shared_ptr<SimulatedDatagrams> net = std::make_shared<SimulatedDatagrams>();
  SimulatedHost host;
  std::shared_ptr<SimulatedChannel> channel = host.connect();
  v1::CreateSessionReply session;
  std::optional<client::PlayLoop> loop;
  client::Scene scene;
  std::vector<session::Player> track;
  std::vector<float> corrections;
  std::vector<session::CueKind> cues;

 private:
  std::shared_ptr<content::GameLibrary> library_;
  wire::Lane lane_{};
  Random random_{1};
  int polls_ = 0;
  Micros next_tick_{};
};

}  // namespace packraid::testing
