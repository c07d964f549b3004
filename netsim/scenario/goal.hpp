#pragma once

#include <string>

#include "sim/core/entity.hpp"
#include "sim/world/level.hpp"

namespace packraid::netsim {

/// Where to go or to face: a place, something that may move, the other end of a ladder, or a door to swing.
struct Goal {
  enum Kind : std::uint8_t { point, core, member, ladder, door, peer, marker, game_goal, game_entity };
  /// How to get to a point. All but `path` take no notice of the navmesh.
  enum Way : std::uint8_t { path, straight, jump, jump_on_the_spot };

  Kind kind = point;
  Vec3 position{};
  std::string type;  ///< Of the member or the game's entity. Empty for any.
  float within_m = 0.3F;
  Way way = path;
  std::string name;        ///< Of the ladder, the door, the marker or the game's goal.
  std::size_t index = 0;   ///< Of the same, among the level's links or doors. `find_in_level` sets it.
  bool open = false;       ///< How to leave the door.
  EntityId entity;         ///< The peer's player or the game's entity. 0 for the nearest.
  bool interacts = false;  ///< On arrival.
};

/// Looks up the ladder, the door or the marker that a goal names, if it names one. A marker becomes a point.
/// Fails with BAD_SCENARIO.
Result<Goal> find_in_level(Goal goal, const world::Level& level);

}  // namespace packraid::netsim
