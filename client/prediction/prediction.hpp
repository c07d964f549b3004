#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "sim/session/movement.hpp"
#include "sim/session/plan.hpp"
#include "wire/frames/view.hpp"

namespace packraid::client {

/// Where a player will be once the server has applied the inputs that are on their way, worked out with the
/// server's own movement code.
class Prediction {
 public:
  /// `levels` has the level of each stage, baked as the server's are.
  Prediction(const session::PlayerRules& rules, std::vector<std::shared_ptr<const world::Level>> levels)
      : rules_(rules), levels_(std::move(levels)) {}
  Prediction(const session::Rules& rules, const session::RunPlan& plan);

  /// Takes the server's word for where the player was after `last_input`, and makes the later steps again.
  /// Returns how far that moved the prediction, or nothing if it began afresh: in a new stage or epoch.
  std::optional<float> reconcile(const wire::View& view, Seat seat, std::uint32_t last_input);
  /// The server has dropped the inputs that were on their way, as it does on a rejoin.
  void forget_steps() { steps_.clear(); }

  // These need a first `reconcile`.
  void step(std::uint32_t sequence, Vec2 move);
  /// After every step, and then `move`, which is not kept.
  Vec3 position(Vec2 move = {}) const;
  const world::Terrain& terrain() const { return *terrain_; }

  bool ready() const { return terrain_.has_value(); }
  std::size_t unconfirmed_steps() const { return steps_.size(); }

 private:
  struct PredictedStep {
    std::uint32_t sequence = 0;
    Vec2 move{};
    world::NavPoint after;
  };

  const world::NavPoint& latest() const { return steps_.empty() ? confirmed_ : steps_.back().after; }
  world::NavPoint stepped(const world::NavPoint& from, Vec2 move) const;
  void mirror_cover(const wire::View& view);
  void adopt(Vec3 position);

  session::PlayerRules rules_;
  std::vector<std::shared_ptr<const world::Level>> levels_;
  std::optional<world::Terrain> terrain_;
  std::uint32_t epoch_ = 0;
  std::uint32_t stage_ = 0;
  std::vector<EntityId> cover_;
  bool can_move_ = true;
  world::NavPoint confirmed_;
  std::deque<PredictedStep> steps_;
};

}  // namespace packraid::client
