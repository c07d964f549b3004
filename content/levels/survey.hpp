#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/world/level.hpp"

namespace packraid::content {

/// Removes small groups of triangles that lie far from all the rest, and returns them.
std::vector<world::Triangle> remove_strays(std::vector<world::Triangle>& triangles);

/// Where a level's walls are, such as the town on a vast plane. All of it, if it has none.
world::Bounds built_up_part(std::span<const world::Triangle> triangles);

/// A sign that a mesh was exported with other conventions than it is being read with.
struct Suspicion {
  std::string message;  ///< Names the likely cause and the setting that cures it.
  bool strong = false;  ///< Whether going on would almost surely give a useless level.
};

std::optional<Suspicion> suspect_up_axis(std::span<const world::Triangle> triangles, bool read_as_z_up);
std::optional<Suspicion> suspect_winding(std::span<const world::Triangle> triangles);
std::optional<Suspicion> suspect_units(std::span<const world::Triangle> triangles);
/// For tunnels and closed shapes, whose faces give nothing away. If little of the level became floor, bakes
/// it roughly with the other winding and the other up axis, to see whether either does much better.
std::optional<Suspicion> suspect_by_trial(const world::Level& level, world::Agent agent, bool read_as_z_up);

}  // namespace packraid::content
