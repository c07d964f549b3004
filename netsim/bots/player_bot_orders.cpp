// How a PlayerBot carries out its standing orders.

#include <algorithm>

#include "netsim/bots/player_bot.hpp"

namespace packraid::netsim {
namespace {

/// A search that fails is the costliest.
constexpr Ticks rest_after_no_path{30};
/// Each press of `interact` is one try, so it lets go in between.
constexpr Ticks between_tries{20};
constexpr float back_from_errand_m = 0.3F;

}  // namespace

void PlayerBot::keep_pressing(RepeatedPress order, bool stops) {
  std::erase_if(repeated_presses_, [&](const RepeatedPress& old) {
    return old.press.buttons == order.press.buttons && old.press.game_buttons == order.press.game_buttons;
  });
  if (!stops) repeated_presses_.push_back(std::move(order));
}

void PlayerBot::keep_running(Errand errand, bool stops) {
  std::erase_if(errands_, [&](const Errand& old) { return old.goal.type == errand.goal.type; });
  if (stops) return;
  const auto place = errand.goal.kind == Goal::peer ? errands_.begin() : errands_.end();
  errands_.insert(place, std::move(errand));
}

bool PlayerBot::meets(const Condition& condition) const { return !condition || condition(log_.trace.back()); }

void PlayerBot::repeat_presses(session::Input& input) {
  for (RepeatedPress& order : repeated_presses_) {
    if (order.left == Ticks{} && meets(order.condition)) order.left = order.press.duration + order.pause;
    if (order.left > order.pause) hold(order.press, input);
    if (order.left > Ticks{}) --order.left;
  }
}

std::optional<Steering> PlayerBot::run_errands() {
  const session::Player* self = peer_->view().player(peer_->seat());
  if (self == nullptr || self->down) return std::nullopt;
  if (errands_rest_ > Ticks{}) {
    --errands_rest_;
    return std::nullopt;
  }
  const bool stands = !goal_ && !roaming_to_ && !(fire_ && fire_->chase);
  for (const Errand& errand : errands_) {
    const std::optional<Steering> steering = run_errand(errand);
    if (!steering) continue;
    if (stands && !errand_began_at_) errand_began_at_ = prediction_.position();
    errands_rest_ = {};
    return steering;
  }
  if (!errand_began_at_) return std::nullopt;
  const std::optional<Steering> back = toward(*errand_began_at_, back_from_errand_m);
  if (back.value_or(Steering{}) == Steering{} && !is_in_motion()) errand_began_at_.reset();
  return back;
}

std::optional<Steering> PlayerBot::run_errand(const Errand& errand) {
  const Vec3 feet = prediction_.position();
  const wire::View& view = peer_->view();
  std::optional<Vec3> place;
  bool interacts = true;
  if (errand.goal.kind == Goal::peer) {
    const session::Player* fallen = nearest_of(
        view.players, [&](const session::Player& other) { return glm::distance(other.position, feet); },
        [](const session::Player& other) { return other.down; });
    if (fallen != nullptr) place = fallen->position;
  } else if (const session::GameEntity* entity = entity_for(errand.goal)) {
    place = entity->position;
    interacts =
        rules_.declared.kinds.at(entity->kind).interactive && view.tick % between_tries < between_tries / 2;
  }
  if (!place || !meets(errand.condition)) return std::nullopt;
  const float reach_m = rules_.player.interact_reach;
  std::optional<Steering> steering = toward(*place, reach_m / 4);
  if (!steering) {
    errands_rest_ = rest_after_no_path;
  } else if (interacts && glm::distance(feet, *place) < reach_m) {
    steering->buttons |= session::button::interact;
  }
  return steering;
}

}  // namespace packraid::netsim
