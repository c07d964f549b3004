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

struct ServedGame;

/// Where a player will be once the server has applied the inputs that are on their way, worked out with the
/// server's own movement code.
class Prediction {
 public:
  /// `levels` has the level of each stage, baked as the server's are.
  Prediction(const session::PlayerRules& rules, std::vector<std::shared_ptr<const world::Level>> levels)
      : rules_(rules), controller_(session::controller_rules(rules)), levels_(std::move(levels)) {}
  Prediction(const session::Rules& rules, const session::RunPlan& plan);
  explicit Prediction(const ServedGame& game);

  /// Says which of the game's kinds INTERACT goes to. One that was made from `session::Rules` knows already.
  void declare(const session::Declarations& declared) { kinds_ = declared.kinds; }

  /// Takes the server's word for where the player was after `last_input`, and makes the later steps again.
  /// Returns how far that moved the prediction, or nothing if it began afresh: in a new stage or epoch, or at
  /// the spawn after a fall out of the level. With a controller it is exact only if the player in `view` has
  /// its `motion` and `own_movement`, as in `Peer::view`.
  std::optional<float> reconcile(const wire::View& view, Seat seat, std::uint32_t last_input);
  /// The server has dropped the inputs that were on their way, as it does on a rejoin.
  void forget_steps() { steps_.clear(); }

  // These need a first `reconcile`.
  /// `move` and `buttons` are those of the input.
  void step(std::uint32_t sequence, Vec2 move, std::uint8_t buttons = 0);
  /// After every step, and then `move`, which is not kept. A move shorter than 1 is that part of a step.
  Vec3 position(Vec2 move = {}) const;
  /// After every step. Empty with no controller.
  std::optional<movement::State> motion() const;
  /// Sets the position, stance and motion that the player has once `part` of the next step has passed, in
  /// which its moves have added up to `move`.
  void show(session::Player& player, Vec2 move, std::uint8_t buttons, float part) const;
  /// With the cover of the last frame, and its doors as the steps leave them.
  const world::Terrain& terrain() const { return *terrain_; }

  /// The mission's numbers.
  const std::optional<movement::Rules>& controller() const { return controller_; }
  /// Those of the next step, which the game's rules may have changed. Null with no controller.
  const movement::Rules* next_rules() const { return controller_ ? &rules_for(next_sequence()) : nullptr; }
  bool ready() const { return terrain_.has_value(); }
  std::size_t unconfirmed_steps() const { return steps_.size(); }

 private:
  /// What one step leaves for the next.
  struct Body {
    world::NavPoint at;        ///< With a controller, only its position counts.
    movement::State motion;    ///< With a controller.
    bool interacting = false;  ///< INTERACT is held, so the next step is no new press.
  };
  struct PredictedStep {
    std::uint32_t sequence = 0;
    Vec2 move{};
    std::uint8_t buttons = 0;
    Body after;
  };

  const Body& latest() const { return steps_.empty() ? confirmed_ : steps_.back().after; }
  bool can_act() const { return can_move_ && !refused_; }
  std::uint32_t next_sequence() const { return (steps_.empty() ? last_input_ : steps_.back().sequence) + 1; }
  /// Needs a controller.
  const movement::Rules& rules_for(std::uint32_t sequence) const {
    return own_movement_ ? own_movement_->for_input(sequence) : *controller_;
  }
  Body moved(Body body, std::uint32_t sequence, Vec2 move, std::uint8_t buttons) const;
  movement::State rested(const movement::State& motion, std::uint32_t sequence) const;
  Body take_step(const Body& from, const PredictedStep& step);
  bool were_refused(std::uint32_t last_input, const movement::State& actual) const;
  void adopt_position(Vec3 position);
  void adopt_motion(const session::Player& player);

  // The terrain, in prediction_terrain.cpp.
  void mirror_terrain(const wire::View& view, bool afresh);
  void mirror_cover(const wire::View& view);
  void use_door(const Body& body);

  session::PlayerRules rules_;
  std::optional<movement::Rules> controller_;
  std::optional<session::OwnMovement> own_movement_;
  std::vector<session::KindDeclaration> kinds_;
  std::vector<std::shared_ptr<const world::Level>> levels_;
  std::optional<world::Terrain> terrain_;
  std::uint32_t epoch_ = 0;
  std::uint32_t stage_ = 0;
  std::uint32_t last_input_ = 0;
  session::Phase phase_{};
  std::vector<EntityId> cover_;
  std::vector<session::Door> doors_;  ///< As in the last frame.
  std::vector<Vec3> before_doors_;    ///< What INTERACT goes to rather than to a door.
  bool down_ = false;
  bool can_move_ = true;
  bool refused_ = false;  ///< The server is not acting on inputs, as in a rejoin delay or a stun.
  Body confirmed_;
  std::deque<PredictedStep> steps_;
};

}  // namespace packraid::client
