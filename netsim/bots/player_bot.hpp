#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "client/core/peer.hpp"
#include "client/prediction/prediction.hpp"
#include "netsim/bots/fighter.hpp"
#include "netsim/bots/skills/navigator.hpp"
#include "netsim/bots/skills/targeting.hpp"
#include "netsim/bots/skills/unconfirmed_inputs.hpp"
#include "netsim/bots/standing_orders.hpp"
#include "netsim/scenario/scenario.hpp"

namespace packraid::netsim {

/// What one peer got from one session. Nothing of the server's is in it.
struct PeerLog {
  struct Frame {
    client::Update update;
    bool follows_on = false;  ///< From the frame before, so that no cue may be missing between them.
  };

  std::vector<Frame> frames;
  Trace trace;  ///< The same frames, in the terms of claims.
  std::vector<InputLatency> latencies;
  bool asked_for_datagrams = false;
  std::optional<client::StreamEnd> script_fault;  ///< If its stream ended with one.
};

/// A player that follows orders, through the public client. It sends one input for each tick of the
/// channel's clock, and knows only the level and what its frames have shown. It steers from its predicted
/// position, so a walk ends in the same place however the link stalls.
class PlayerBot {
 public:
  /// `rules` and `plan` must outlive it.
  PlayerBot(std::shared_ptr<client::Channel> channel, client::JoinOptions join, const session::Rules& rules,
            const session::RunPlan& plan, Random random);

  /// Also returns to the same seat after `disconnect`.
  void join();
  /// Drops the stream without a word, as a crash would.
  void disconnect();
  /// Never blocks.
  void poll();

  // An order to move replaces the last order to move, and likewise for shooting and pressing.
  void walk(const Goal& goal);
  void roam();
  void stand();
  /// Holds the sprint or the crouch button from now on, or with 0 neither.
  void hold_gait(std::uint8_t button) { gait_ = button; }
  void shoot(const std::optional<FireOrder>& order) { fire_ = order; }
  void press(const Press& press);
  // A standing order replaces the one for the same button or kind. With `stops`, nothing takes its place.
  void keep_pressing(RepeatedPress order, bool stops);
  void keep_running(Errand errand, bool stops);
  /// From now on it decides for itself, and ignores orders. Its log gets no frames, since it may play long.
  void fight(const session::Loadout& loadout) { fighter_.emplace(rules_, loadout, random_.fork()); }

  // Each is true until the server has confirmed that the order was carried out.
  bool is_walking() const { return goal_.has_value(); }
  bool is_pressing() const;
  bool is_changing_gait() const;
  bool owes_a_shot() const { return fire_ && fire_->once; }
  /// Whether its last try found no path to its goal.
  bool is_lost() const { return is_lost_; }
  /// Whether that is because its frames show no such thing.
  bool sees_no_goal() const { return goal_ && is_playing() && !place_of(*goal_); }

  /// Null before joining and while disconnected.
  client::Peer* peer() const { return peer_.get(); }
  bool is_playing() const { return peer_ && peer_->state() == client::PeerState::playing; }
  std::optional<v1::Answer> answer_to(std::uint32_t command) const;
  const PeerLog& log() const { return log_; }
  PeerLog take_log() { return std::move(log_); }

 private:
  void apply_update(client::Update update);
  void forget_inputs();
  void send_input();
  session::Input choose_input();
  Steering choose_steering();
  Steering choose_roaming_steering();
  void aim_and_press(session::Input& input);
  void hold(const Press& press, session::Input& input) const;
  Targeting targeting() const;
  /// The nearest that the fire order names and that can be hit within this part of its weapon's range.
  const pack::Enemy* target_within(float part_of_range) const;

  // In player_bot_goals.cpp.
  std::optional<Steering> toward(Vec3 goal, float within_m);
  /// In the air or in a dash, as predicted.
  bool is_in_motion() const;
  bool has_come_to_rest() const;
  Steering pursue_goal();
  Steering go_straight();
  Steering take_ladder();
  Steering swing_door();
  /// Empty while its frames show no such thing.
  std::optional<Vec3> place_of(const Goal& goal) const;
  const session::GameEntity* entity_for(const Goal& goal) const;
  void arrive();

  // In player_bot_orders.cpp.
  bool meets(const Condition& condition) const;
  void repeat_presses(session::Input& input);
  /// Empty if it has no errand to run, or to come back from.
  std::optional<Steering> run_errands();
  std::optional<Steering> run_errand(const Errand& errand);

  std::shared_ptr<client::Channel> channel_;
  client::JoinOptions join_;
  const session::Rules& rules_;
  Random random_;
  std::unique_ptr<client::Peer> peer_;
  client::Prediction prediction_;
  Navigator navigator_;
  PeerLog log_;
  bool follows_on_ = false;
  // Of the latest frame.
  std::optional<std::uint32_t> epoch_;
  std::uint32_t last_input_ = 0;
  bool lacks_entities_ = false;  ///< Some exist that no frame has had room for yet.
  std::vector<v1::Answer> answers_;
  UnconfirmedInputs unconfirmed_;
  Micros began_{};
  Ticks sent_until_{};

  std::optional<Fighter> fighter_;
  std::optional<Goal> goal_;
  std::optional<Vec3> near_end_;  ///< Where it goes first, for a ladder or a door.
  bool is_lost_ = false;
  std::uint8_t gait_ = 0;
  std::uint8_t sent_gait_ = 0;
  std::optional<Vec3> roaming_to_;
  Ticks rest_left_{};
  std::optional<FireOrder> fire_;
  Press press_;  ///< Its duration is what is left of it.
  std::uint32_t sent_game_buttons_ = 0;
  std::vector<RepeatedPress> repeated_presses_;
  std::vector<Errand> errands_;  ///< Reviving first.
  std::optional<Vec3> errand_began_at_;
  Ticks errands_rest_{};  ///< After it found no path.
};

}  // namespace packraid::netsim
