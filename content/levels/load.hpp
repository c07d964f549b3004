#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>

#include "content/files/problems.hpp"
#include "sim/world/level.hpp"

namespace packraid::content {

enum class UpAxis : std::uint8_t { y, z };

constexpr double smallest_scale = 1e-6;
constexpr double largest_scale = 1e6;

/// Settings from the command line, which win over a level's own.
struct LevelOverrides {
  std::optional<double> scale;
  std::optional<UpAxis> up;
  bool flip_winding = false;
  std::optional<Vec3> start;  ///< Markers that are placed automatically go on the floor reached from here.
};

/// Loads and bakes a level from its TOML file or from a bare mesh (OBJ, glTF, GLB, FBX). Null after an error.
///
/// Every marker of the result is on the floor. Player spawns, pack spawns, waypoints and a core are placed
/// automatically where neither the file nor the mesh has any, so there is at least one of each, unless the
/// level has only places.
std::shared_ptr<const world::Level> load_level(const std::filesystem::path& path,
                                               std::span<const world::AgentSize> agents, Problems& problems,
                                               const LevelOverrides& overrides = {});

}  // namespace packraid::content
