#include "client/prediction/prediction.hpp"

#include <algorithm>

#include "client/prediction/served_game.hpp"
#include "sim/session/input.hpp"

namespace packraid::client {
namespace {

/// A player who has fallen out of the level is at least 10 m from its spawn.
constexpr float min_return_to_spawn_m = 9;

/// Frames round each axis to a centimetre.
bool same_in_a_frame(Vec3 a, Vec3 b) { return glm::distance(a, b) < 0.01F; }

}  // namespace

Prediction::Prediction(const session::Rules& rules, const session::RunPlan& plan)
    : Prediction(rules.player, {}) {
  for (const session::StagePlan& stage : plan.stages) levels_.push_back(stage.level);
  declare(rules.declared);
}

Prediction::Prediction(const ServedGame& game)
    : rules_(game.player), controller_(game.controller), levels_(game.levels) {}

std::optional<float> Prediction::reconcile(const wire::View& view, Seat seat, std::uint32_t last_input) {
  const session::Player* player = view.player(seat);
  if (player == nullptr || view.stage >= levels_.size()) return std::nullopt;
  const bool afresh = !ready() || view.epoch != epoch_ || view.stage != stage_;
  const Vec3 predicted = latest().at.position;

  if (std::exchange(epoch_, view.epoch) != view.epoch) {
    steps_.clear();
    confirmed_ = {};
  }
  stage_ = view.stage;
  phase_ = view.phase;
  down_ = player->down;
  mirror_terrain(view, afresh);
  const bool could_move = std::exchange(can_move_, !down_ && view.phase <= session::Phase::playing);
  refused_ =
      controller_ && player->motion && !afresh && could_move && were_refused(last_input, *player->motion);
  // Only now, since a frame does not give the numbers of the steps that it confirms.
  own_movement_ = player->own_movement;
  last_input_ = last_input;

  for (; !steps_.empty() && steps_.front().sequence <= last_input; steps_.pop_front())
    confirmed_ = steps_.front().after;
  const bool fell_out = confirmed_.motion.airborne &&
                        glm::distance(confirmed_.at.position, player->position) > min_return_to_spawn_m;
  if (controller_) {
    adopt_motion(*player);
  } else if (afresh || !same_in_a_frame(confirmed_.at.position, player->position)) {
    adopt_position(player->position);  // A prediction that the frame agrees with is more exact than it.
  }
  const Body* before = &confirmed_;
  for (PredictedStep& step : steps_) before = &(step.after = take_step(*before, step));

  if (afresh || fell_out) return std::nullopt;
  return glm::distance(predicted, before->at.position);
}

/// No frame says that a player may not act yet. It shows in steps that should have moved it, and did not.
bool Prediction::were_refused(std::uint32_t last_input, const movement::State& actual) const {
  const auto end =
      std::ranges::find_if(steps_, [&](const PredictedStep& step) { return step.sequence > last_input; });
  if (end == steps_.begin()) return refused_;
  if (!refused_ && std::prev(end)->after.motion == actual) return false;
  movement::State if_acted = confirmed_.motion;
  movement::State if_refused = confirmed_.motion;
  for (auto step = steps_.begin(); step != end; ++step) {
    if_acted =
        session::step_player(*terrain_, rules_for(step->sequence), if_acted, step->move, step->buttons);
    if_refused = rested(if_refused, step->sequence);
  }
  return actual == if_refused && actual != if_acted;
}

void Prediction::adopt_position(Vec3 position) {
  const auto on_floor = terrain_->project(session::player_agent, position);
  confirmed_.at = on_floor.value_or(world::NavPoint{position});
  can_move_ &= on_floor.has_value();
}

void Prediction::adopt_motion(const session::Player& player) {
  movement::State& motion = confirmed_.motion;
  if (player.motion) {
    motion = *player.motion;
  } else {
    // What anyone is told, and for the rest what was predicted.
    if (!same_in_a_frame(confirmed_.at.position, player.position))
      motion.position = session::to_millimetres(player.position);
    motion.crouched = player.stance.crouched;
    motion.airborne = player.stance.airborne;
    if (!motion.airborne) motion.rise_speed = 0;
  }
  confirmed_.at = {session::to_metres(motion.position)};
}

movement::State Prediction::rested(const movement::State& motion, std::uint32_t sequence) const {
  return session::step_player(*terrain_, rules_for(sequence), motion, {},
                              session::resting_buttons(session::stance_of(motion), down_));
}

Prediction::Body Prediction::moved(Body body, std::uint32_t sequence, Vec2 move, std::uint8_t buttons) const {
  if (!controller_) {
    if (can_act()) body.at = session::step_player(*terrain_, rules_, body.at, move);
  } else if (phase_ <= session::Phase::playing) {
    body.motion = can_act() ? session::step_player(*terrain_, rules_for(sequence), body.motion, move, buttons)
                            : rested(body.motion, sequence);
    body.at = {session::to_metres(body.motion.position)};
  }
  return body;
}

Prediction::Body Prediction::take_step(const Body& from, const PredictedStep& step) {
  Body body = moved(from, step.sequence, step.move, step.buttons);
  if (!can_act() || phase_ != session::Phase::playing) return body;
  body.interacting = (step.buttons & session::button::interact) != 0;
  if (body.interacting && !from.interacting) use_door(body);
  return body;
}

void Prediction::step(std::uint32_t sequence, Vec2 move, std::uint8_t buttons) {
  // The server refuses such an input, and the controller has no answer to it.
  if (!std::isfinite(move.x) || !std::isfinite(move.y)) return;
  PredictedStep step{sequence, move, buttons};
  step.after = take_step(latest(), step);
  steps_.push_back(step);
}

Vec3 Prediction::position(Vec2 move) const {
  session::Player player;
  const std::uint8_t buttons = session::resting_buttons(session::stance_of(latest().motion), down_);
  show(player, move, buttons, std::min(glm::length(move), 1.0F));
  return player.position;
}

std::optional<movement::State> Prediction::motion() const {
  return controller_ ? std::optional(latest().motion) : std::nullopt;
}

void Prediction::show(session::Player& player, Vec2 move, std::uint8_t buttons, float part) const {
  const Body& from = latest();
  player.motion = motion();
  if (!controller_) {
    player.position = moved(from, next_sequence(), move, buttons).at.position;
    return;
  }
  // A whole step, of which a part is shown: the controller has no shorter one, and gravity acts in each.
  const Body to = part > 0 ? moved(from, next_sequence(), move / part, buttons) : from;
  player.position = from.at.position + (to.at.position - from.at.position) * part;
  player.stance = session::stance_of(to.motion);
}

}  // namespace packraid::client
