#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <variant>

#include "sim/core/entity.hpp"
#include "sim/core/time.hpp"
#include "sim/core/vec.hpp"
#include "sim/world/level.hpp"

// What a game can tell one enemy to do, for set pieces. Orders are plain values, so a recording can hold
// them.
namespace packraid::pack {

/// The longest that a script, a stun or any other span of time may be.
constexpr Ticks max_duration = std::chrono::hours(24);

/// The member walks to `walk_to`, or stands, and does nothing else for `duration` from the next tick. It
/// still sees for its pack. Fails with BAD_SCRIPT unless the point is within `world::farthest_coordinate_m`
/// on each axis and `duration` is 0 to `max_duration`.
struct Script {
  std::optional<Vec3> walk_to;
  Ticks duration{};

  friend bool operator==(const Script&, const Script&) = default;
};

/// A disabled member sees nothing and does nothing. It can still be hurt.
struct SetEnabled {
  bool enabled = true;

  friend bool operator==(const SetEnabled&, const SetEnabled&) = default;
};

/// The member keeps its health, up to the new type's. Fails with BAD_ENEMY_TYPE if there is no such type, or
/// it does not fit where the member stands.
struct SetType {
  std::size_t type = 0;  ///< Index among the enemy types.

  friend bool operator==(const SetType&, const SetType&) = default;
};

/// The areas of the floor that the member may walk on.
struct SetAreas {
  world::AreaMask areas = world::all_areas;

  friend bool operator==(const SetAreas&, const SetAreas&) = default;
};

/// For example `Order{id, SetEnabled{false}}`. It holds for the member's present life, and makes it plan
/// anew.
struct Order {
  EntityId member;
  std::variant<Script, SetEnabled, SetType, SetAreas> what;

  friend bool operator==(const Order&, const Order&) = default;
};

}  // namespace packraid::pack
