#pragma once

#include <cstdint>
#include <memory>
#include <vector>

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
  std::unique_ptr<const SightScene> sight;
};

}  // namespace packraid::world
