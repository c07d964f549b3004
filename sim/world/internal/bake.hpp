#pragma once

#include <memory>
#include <span>
#include <vector>

#include "sim/world/internal/navmesh.hpp"
#include "sim/world/internal/tiling.hpp"

namespace packraid::world {

/// A navmesh for each agent. Sizes that come to the same number of cells share one.
Result<std::vector<std::shared_ptr<const NavMesh>>> bake_navmeshes(const LevelSource& source,
                                                                   const Tiling& tiling,
                                                                   std::span<const AgentSize> agents);

}  // namespace packraid::world
