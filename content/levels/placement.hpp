#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/world/level.hpp"

namespace packraid::content {

/// The agent that fits wherever any does.
world::Agent narrowest_agent(const world::Level& level);

/// The part of a level that play is likely to use: all of it, less the emptiness of a vast ground plane.
world::Bounds played_part(const world::Level& level);

struct Placement {
  world::Markers markers;
  std::vector<std::string> warnings;
};

/// The level's markers, with player spawns, pack spawns, waypoints and a core where it has none. Players
/// start at `start` if there is one; it fails if that has no floor. The level must have some floor.
Result<Placement> place_markers(const std::shared_ptr<const world::Level>& level, std::optional<Vec3> start);

}  // namespace packraid::content
