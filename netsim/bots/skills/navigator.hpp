#pragma once

#include <optional>

#include "netsim/bots/skills/manoeuvre.hpp"
#include "netsim/bots/skills/route.hpp"
#include "sim/core/random.hpp"
#include "sim/session/rules.hpp"

namespace packraid::netsim {

/// Takes one bot wherever it is going, in any game. With the controller it drops, leaps, climbs, opens doors
/// and frees itself from snags. Without, it is a `Route`.
class Navigator {
 public:
  Navigator(const session::PlayerRules& rules, Random random);

  /// One input toward a goal: zero once within `within_m`. Empty if no path leads there. `feet` and `motion`
  /// must be predicted, and not a frame's. `gait` is the sprint or crouch button, if the caller holds one
  /// while `is_crossing` is false.
  std::optional<Steering> toward(const world::Terrain& terrain, Vec3 feet,
                                 const std::optional<movement::State>& motion, Vec3 goal, float within_m,
                                 std::uint8_t gait = 0);
  /// For a player whose numbers a game's rules have changed.
  void move_by(const movement::Rules& rules) { rules_ = rules; }
  /// Has the next calls of `toward` cross a link first. False if the player cannot from where it stands.
  bool cross(const world::Terrain& terrain, const movement::State& motion, world::LinkKind kind, Vec3 to);
  /// In the middle of a link, which the next calls of `toward` finish whatever their goal.
  bool is_crossing() const { return manoeuvre_.has_value(); }
  /// The buttons of a player who waits for the door before it to swing. Each press toggles a door, so it
  /// leaves time for a frame to show the last, and is out of step with others who wait there.
  std::uint8_t press_at_door();

 private:
  std::optional<Steering> follow_path(const world::Terrain& terrain, const movement::State& motion,
                                      float within_m, std::uint8_t gait);
  bool plan(const world::Terrain& terrain, Vec3 feet, Vec3 goal);
  const world::Crossing* crossing_at(std::size_t corner) const;
  bool is_last_corner() const { return next_corner_ + 1 == path_.corners.size(); }
  Steering take_link(const world::Terrain& terrain, const movement::State& motion,
                     const world::Crossing& crossing);
  Steering free_from_snag(const world::Terrain& terrain, const movement::State& motion);
  void avoid(Vec3 place);

  Route route_;
  std::optional<movement::Rules> rules_;
  Random random_;

  world::Path path_;
  Vec3 goal_{};
  std::size_t next_corner_ = 0;
  int age_ = 0;
  bool was_airborne_ = false;
  std::optional<Manoeuvre> manoeuvre_;

  Vec3 last_progress_{};
  int steps_without_progress_ = 0;
  /// Where the navmesh promised a way that the controller does not have.
  std::optional<world::Zone> dead_end_;
  int steps_avoiding_ = 0;
  std::optional<int> steps_until_press_;
};

}  // namespace packraid::netsim
