#pragma once

#include <bitset>
#include <optional>
#include <span>
#include <vector>

#include "client/prediction/prediction.hpp"
#include "netsim/bots/skills/navigator.hpp"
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
  Companion(session::Rules rules, const session::RunPlan& plan, std::uint64_t seed);

  // It steers by where it predicts itself to be, so tell it of each latest frame and of every input.
  void see(const wire::View& view, Seat seat, std::uint32_t last_input);
  void note_sent(std::uint32_t sequence, const session::Input& input);
  /// The server has dropped those that were on their way.
  void forget_inputs() { prediction_.forget_steps(); }

  /// It helps up whoever is down, else keeps near the closest of `people`, else heads for the stage's goal or
  /// the place of one of the game's `goals`. All the while it shoots at what it sees.
  session::Input decide(const wire::View& view, std::span<const session::GameGoal> goals,
                        const v1::Party::Member& member, Seats people);

 private:
  std::uint8_t choose_weapon(const v1::Party::Member& member) const;
  bool outranks_stage_goal(const session::GameGoal& goal, const wire::View& view) const;
  void keep_to(const session::GameGoal& goal, const wire::View& view, Seat seat, session::Input& input);
  void go_and_use(Vec3 thing, session::Input& input);
  void head_for(Vec3 goal, float near_enough_m, session::Input& input);

  session::Rules rules_;
  std::vector<session::Goal> stage_goals_;
  client::Prediction prediction_;
  netsim::Navigator navigator_;
  std::optional<Vec3> goal_;
};

}  // namespace packraid::console
