#include "client/prediction/prediction.hpp"

#include <algorithm>

namespace packraid::client {
namespace {

/// Frames round each axis to a centimetre.
bool same_in_a_frame(Vec3 a, Vec3 b) { return glm::distance(a, b) < 0.01F; }

}  // namespace

Prediction::Prediction(const session::Rules& rules, const session::RunPlan& plan) : rules_(rules.player) {
  for (const session::StagePlan& stage : plan.stages) levels_.push_back(stage.level);
}

std::optional<float> Prediction::reconcile(const wire::View& view, Seat seat, std::uint32_t last_input) {
  const session::Player* player = view.player(seat);
  if (player == nullptr || view.stage >= levels_.size()) return std::nullopt;
  const bool afresh = !ready() || view.epoch != epoch_ || view.stage != stage_;
  const Vec3 predicted = latest().position;

  if (std::exchange(epoch_, view.epoch) != view.epoch) steps_.clear();
  stage_ = view.stage;
  if (afresh || !std::ranges::equal(cover_, view.cover, {}, {}, &session::Cover::id)) mirror_cover(view);
  can_move_ = !player->down && view.phase <= session::Phase::playing;

  for (; !steps_.empty() && steps_.front().sequence <= last_input; steps_.pop_front())
    confirmed_ = steps_.front().after;
  // A prediction that the frame agrees with is more exact than the frame.
  if (afresh || !same_in_a_frame(confirmed_.position, player->position)) adopt(player->position);
  world::NavPoint at = confirmed_;
  for (PredictedStep& step : steps_) step.after = at = stepped(at, step.move);

  if (afresh) return std::nullopt;
  return glm::distance(predicted, at.position);
}

void Prediction::adopt(Vec3 position) {
  const auto on_floor = terrain_->project(session::player_agent, position);
  confirmed_ = on_floor.value_or(world::NavPoint{position});
  can_move_ &= on_floor.has_value();
}

void Prediction::mirror_cover(const wire::View& view) {
  terrain_.emplace(levels_[stage_]);
  const std::vector<world::PlacedCover> at_start(terrain_->cover().begin(), terrain_->cover().end());
  for (const world::PlacedCover& piece : at_start) terrain_->remove_cover(piece.id);

  cover_.clear();
  for (const session::Cover& piece : view.cover) {
    const auto exact = std::ranges::find_if(at_start, [&](const world::PlacedCover& original) {
      return !piece.owner && same_in_a_frame(original.cover.position, piece.box.position);
    });
    // Cover that cannot be added is walked through, until the next frame corrects that.
    std::ignore = terrain_->add_cover(exact != at_start.end() ? exact->cover : piece.box);
    cover_.push_back(piece.id);
  }
}

world::NavPoint Prediction::stepped(const world::NavPoint& from, Vec2 move) const {
  return can_move_ ? session::step_player(*terrain_, rules_, from, move) : from;
}

void Prediction::step(std::uint32_t sequence, Vec2 move) {
  steps_.push_back({sequence, move, stepped(latest(), move)});
}

Vec3 Prediction::position(Vec2 move) const { return stepped(latest(), move).position; }

}  // namespace packraid::client
