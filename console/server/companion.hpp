#pragma once

#include <bitset>

#include "client/prediction/prediction.hpp"
#include "packraid/v1/session.pb.h"
#include "sim/session/input.hpp"
#include "sim/session/plan.hpp"
#include "sim/world/terrain.hpp"
#include "wire/frames/view.hpp"

namespace packraid::console {

using Seats = std::bitset<max_seats>;

/// The mind of a bot. It knows the levels and what frames tell any player, and nothing more.
class Companion {
 public:
  Companion(session::Rules rules, const session::RunPlan& plan)
      : rules_(std::move(rules)), prediction_(rules_, plan) {}

  /// It helps up whoever is down, else keeps near the closest of `people`, else heads for the stage's goal.
  /// All the while it shoots at what it sees.
  session::Input decide(const wire::View& view, const v1::Party::Member& member, Seats people);

 private:
  std::uint8_t choose_weapon(const v1::Party::Member& member) const;
  Vec2 step_toward(Vec3 from, Vec3 goal, float near_enough_m);

  session::Rules rules_;
  client::Prediction prediction_;  ///< Only for its terrain, which has the cover that frames show.
  world::Path path_;
};

}  // namespace packraid::console
