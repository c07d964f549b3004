#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "client/core/interpolation.hpp"
#include "client/core/peer.hpp"
#include "client/prediction/prediction.hpp"
#include "sim/session/plan.hpp"

namespace packraid::client {

/// What the player is doing now.
struct Controls {
  Vec2 move{};               ///< On the world's axes. Length 1 is full speed.
  Vec3 aim{};                ///< A direction from the eye, in the scene last shown. Zero keeps the last one.
  std::uint8_t buttons = 0;  ///< `session::button` bits. A press that lasts one poll is not missed.
  std::uint8_t weapon = 0;
  /// Bit N is the Nth of `Peer::declarations().buttons`. Here too a press of one poll is not missed.
  std::uint32_t game_buttons = 0;
};

/// What to draw.
struct Scene {
  /// The player and the doors at the present, predicted, and the player's fields as of the latest frame;
  /// everything else `PlayLoop::delay` in the past, interpolated.
  wire::View world;
  bool frozen = false;               ///< Frames ran out, so the others have not moved since the last scene.
  std::vector<session::Cue> cues;    ///< Those that the scene has reached since the last one.
  std::vector<v1::Answer> answers;   ///< To commands, and for refused inputs.
  std::vector<float> corrections_m;  ///< How far each frame since the last scene moved the prediction.
  std::vector<v1::PartyMessage> messages;  ///< Chat and pings since the last scene.
  /// For each input that a frame has confirmed since the last scene, the time from sending it to that frame.
  std::vector<Micros> input_delays;
  std::vector<wire::Lane> frame_lanes;  ///< How each frame since the last scene came.
  float stamina = 1;  ///< The share that the player has left, predicted. 1 in a game that has none.
};

/// A peer with the lag hidden. Call `poll` once for each frame that the game draws, at any rate.
class PlayLoop {
 public:
  /// `rules` and `plan` are those of the session; the content hash in `options` makes sure of it.
  PlayLoop(std::shared_ptr<Channel> channel, JoinOptions options, const session::Rules& rules,
           const session::RunPlan& plan);
  /// With no content of its own. `options` need no content hash.
  PlayLoop(std::shared_ptr<Channel> channel, JoinOptions options, const ServedGame& game);

  /// Never blocks. Sends an input for each tick that has passed. Empty until the first frame has come.
  std::optional<Scene> poll(const Controls& controls);

  /// For its state, results and commands. Do not poll it or give it inputs.
  Peer& peer() { return peer_; }
  const Peer& peer() const { return peer_; }
  /// The level, cover and doors as predicted. Needs a first scene.
  const world::Terrain& terrain() const { return prediction_.terrain(); }
  Micros delay() const { return interpolation_ ? interpolation_->delay() : Micros{}; }

 private:
  PlayLoop(std::shared_ptr<Channel> channel, JoinOptions options, Prediction prediction, Ticks step_credit);

  void take(const Update& update, Scene& scene);
  void spend(Micros elapsed, const Controls& controls);
  void press(const Controls& controls);
  bool too_far_ahead() const;
  void time_inputs(const Update& update, Scene& scene);
  void draw(Micros now, Scene& scene);
  void draw_own_player(Scene& scene) const;

  std::shared_ptr<Channel> channel_;
  Peer peer_;
  Prediction prediction_;
  std::optional<Interpolation> interpolation_;
  Ticks step_credit_;
  Micros polled_at_;
  Micros joining_since_;
  int rejoins_ = 0;
  std::size_t fewest_unconfirmed_ = SIZE_MAX;  ///< Seen when a frame confirmed an input: the round trip.
  std::deque<std::pair<std::uint32_t, Micros>> sent_at_;  ///< Of unconfirmed inputs, by sequence.
  std::uint32_t epoch_ = 0;

  session::Input next_;  ///< Gathered over the tick that is passing.
  float tick_part_ = 0;  ///< How much of that tick has passed.
  std::uint8_t pressed_for_next_tick_ = 0;
  std::uint32_t unsent_game_presses_ = 0;  ///< From polls in which no part of a tick was spent.
  Ticks shown_tick_{};
  float shown_fraction_ = 0;
  std::deque<session::Cue> cues_;
};

}  // namespace packraid::client
