#pragma once

#include <string>

#include "sim/world/level.hpp"

namespace packraid::netsim {

/// Where to go: a point, the core, the nearest member, the other end of a ladder, or a door to swing.
struct Goal {
  enum Kind : std::uint8_t { point, core, member, ladder, door };
  /// How to get to a point. All but `path` take no notice of the navmesh.
  enum Way : std::uint8_t { path, straight, jump, jump_on_the_spot };

  Kind kind = point;
  Vec3 position{};
  std::string type;  ///< Of the member. Empty for any.
  float within_m = 0.3F;
  Way way = path;
  std::string name;       ///< Of the ladder or the door.
  std::size_t index = 0;  ///< Of the same, among the level's links or doors. `find_in_level` sets it.
  bool open = false;      ///< How to leave the door.
};

/// Looks up the ladder or the door that a goal names, if it names one. Fails with BAD_SCENARIO.
Result<Goal> find_in_level(Goal goal, const world::Level& level);

}  // namespace packraid::netsim
