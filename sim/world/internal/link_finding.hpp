#pragma once

#include <vector>

#include "sim/world/internal/geometry.hpp"
#include "sim/world/internal/nav_link.hpp"

namespace packraid::world {

// Both need the geometry's navmeshes and its scene.

/// The level's own links and ladders that the agent takes and fits, with their ends moved onto its navmesh.
std::vector<NavLink> fit_written_links(const Geometry& geometry, Agent agent);

/// Adds the drops and leaps that the agent can make from the edges of its navmesh.
void find_links(const Geometry& geometry, Agent agent, std::vector<NavLink>& links);

}  // namespace packraid::world
