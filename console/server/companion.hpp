#pragma once

#include <bitset>
#include <optional>
#include <vector>

#include "sim/session/input.hpp"
#include "sim/session/plan.hpp"
#include "sim/world/terrain.hpp"
#include "wire/snapshot.hpp"

namespace packraid::console {

using Seats = std::bitset<max_seats>;

/// The mind of a bot. It knows the levels and what frames tell any player, and nothing more.
class Companion {
 public:
  Companion(session::Rules rules, session::RunPlan plan) : rules_(std::move(rules)), plan_(std::move(plan)) {}

  /// It helps up whoever is down, else keeps near the closest of `people`, else heads for the stage's goal.
  /// All the while it shoots at what it sees.
  session::Input decide(const wire::View& view, Seat seat, Seats people);

 private:
  void survey(const wire::View& view);
  Vec3 middle_of(const pack::Enemy& enemy) const;
  const pack::Enemy* nearest_in_sight(const wire::View& view, Vec3 eye) const;
  Vec2 step_toward(Vec3 from, Vec3 goal, float near_enough_m);

  session::Rules rules_;
  session::RunPlan plan_;
  std::optional<world::Terrain> terrain_;
  std::vector<EntityId> cover_;  ///< That the terrain has.
  world::Path path_;
};

}  // namespace packraid::console
