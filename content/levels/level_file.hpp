#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "content/levels/load.hpp"

namespace packraid::content {

/// The key of each of `world::marker_lists`.
inline constexpr std::array<std::string_view, world::marker_lists.size()> marker_keys = {
    "player_spawns", "pack_spawns", "waypoints", "containers", "hold_posts", "cores", "places"};

/// What a level's TOML file says. A bare mesh is a file that says only where the mesh is.
struct LevelFile {
  std::filesystem::path mesh;
  Place mesh_place;
  std::optional<double> scale;
  std::optional<UpAxis> up;
  std::optional<bool> flip_winding;
  bool use_node_names = true;  ///< Whether names such as `UCX_Wall` and `Door-noimp` decide what is solid.
  world::LevelSource source;   ///< Without triangles.
  /// Where each marker is written.
  std::array<std::vector<Place>, world::marker_lists.size()> marker_places;
};

LevelFile read_level_file(const std::filesystem::path& path, Problems& problems);

}  // namespace packraid::content
