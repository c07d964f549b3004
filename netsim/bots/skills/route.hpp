#pragma once

#include <cstddef>
#include <optional>

#include "sim/world/terrain.hpp"

namespace packraid::netsim {

/// Finds a player's path to the nearest floor by `goal` that it can reach. False if there is none.
bool find_player_path(const world::Terrain& terrain, Vec3 from, Vec3 goal, world::Path& path,
                      world::Reach around_goal = {}, const world::PathOptions& search = {});

/// A bot's way to wherever it is going. It finds the path again now and then, and when the goal moves. It
/// steers to within centimetres of each corner, so `from` must be a predicted position and not a frame's.
class Route {
 public:
  explicit Route(float step_m) : step_m_(step_m) {}

  /// The move that leads toward a goal: zero once within `within_m`. Empty if no path leads there.
  std::optional<Vec2> toward(const world::Terrain& terrain, Vec3 from, Vec3 goal, float within_m);

 private:
  bool plan(const world::Terrain& terrain, Vec3 from, Vec3 goal);

  float step_m_;  ///< Of a move at full speed.
  world::Path path_;
  Vec3 goal_{};
  std::size_t next_corner_ = 0;
  int age_ = 0;
};

}  // namespace packraid::netsim
