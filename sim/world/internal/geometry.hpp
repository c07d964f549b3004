#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "sim/world/internal/link_graph.hpp"
#include "sim/world/internal/navmesh.hpp"
#include "sim/world/internal/sight.hpp"
#include "sim/world/level.hpp"

namespace packraid::world {

/// The costly part of a Level, which copies with other markers share.
struct Geometry {
  LevelSource source;  ///< Without markers.
  Bounds bounds;
  float cell_size_m = 0;
  std::uint64_t hash = 0;
  std::vector<AgentSize> agents;
  std::vector<std::shared_ptr<const NavMesh>> navmeshes;  ///< By agent.
  std::vector<std::unique_ptr<const LinkGraph>> links;    ///< By agent; null for one that has none.
  std::vector<Cover> doors;  ///< The boxes at which the navmeshes' polygons were cut.
  std::unique_ptr<const SightScene> sight;

  /// The index in `doors` of a box like this.
  std::optional<std::size_t> door_at(const Cover& box) const {
    const auto found = std::ranges::find_if(doors, [&](const Cover& door) {
      return door.position == box.position && door.size == box.size && door.yaw_rad == box.yaw_rad;
    });
    return found == doors.end() ? std::nullopt : std::optional<std::size_t>(found - doors.begin());
  }
};

}  // namespace packraid::world
