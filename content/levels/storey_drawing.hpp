#pragma once

#include <span>
#include <string>

#include "content/levels/storeys.hpp"

namespace packraid::content {

/// Places that a picture points out.
struct Findings {
  std::vector<Vec3> perches;
  std::vector<Vec3> traps;
};

/// A whole `<svg>`, with a plan of each storey for the level's first agent, and a key.
std::string draw_storeys(const world::Level& level, std::span<const Storey> storeys,
                         const Findings& findings = {});

}  // namespace packraid::content
