#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "sim/world/level.hpp"

namespace packraid::content {

/// The island on which play starts: that of the first player spawn, else of the first place, else the
/// largest.
int starting_island(const world::Level& level, world::Agent agent);

/// The floor that the agent can get to from there, on foot and by its links.
std::vector<world::FloorPolygon> reachable_floor(const world::Level& level, world::Agent agent);

/// A marker that cannot be walked to from where play starts.
struct StrandedMarker {
  std::size_t kind = 0;  ///< Into `world::marker_lists`.
  std::size_t index = 0;
  std::string message;
};

/// Every agent size must be able to walk between the spawns; other markers need only the narrowest.
std::vector<StrandedMarker> stranded_markers(const std::shared_ptr<const world::Level>& level);

}  // namespace packraid::content
