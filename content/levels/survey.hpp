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
  std::string evidence;
  bool strong = false;  ///< Whether going on would almost surely give a useless level.
};

std::optional<Suspicion> suspect_up_axis(std::span<const world::Triangle> triangles);
std::optional<Suspicion> suspect_winding(std::span<const world::Triangle> triangles);
std::optional<Suspicion> suspect_units(std::span<const world::Triangle> triangles);

}  // namespace packraid::content
