#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "content/levels/load.hpp"

namespace packraid::content {

/// The key of each of `world::marker_lists`.
inline constexpr std::array<std::string_view, world::marker_lists.size()> marker_keys = {
    "player_spawns", "pack_spawns", "waypoints", "containers", "hold_posts", "cores", "places"};

constexpr std::size_t max_markers = 1024;  ///< Of each kind.
constexpr double min_priority = 0.001;
constexpr double max_priority = 1000;

/// Whether the markers of this key take a priority.
bool has_priority(std::string_view key);

/// Where a marker is written: at a key of the level file, or as a node of its mesh.
struct Origin {
  Place place;
  std::optional<std::string> node;

  /// What a message about it begins with.
  std::string prefix() const;
};

enum class DoorSize : std::uint8_t { written, of_mesh, of_doorway };

struct WrittenDoor {
  world::Door door;
  DoorSize size{};
  Origin origin;
};

struct WrittenLink {
  world::Link link;
  Origin from;
  Origin to;
  /// Of a ladder whose ends may both be on its rungs. A climber faces this way or at a right angle to it.
  std::optional<Vec2> facing;
};

/// What a level's TOML file says. A bare mesh is a file that says only where the mesh is.
struct LevelFile {
  std::filesystem::path mesh;
  Place mesh_place;
  std::optional<double> scale;
  std::optional<UpAxis> up;
  std::optional<bool> flip_winding;
  bool use_node_names = true;  ///< Whether names such as `UCX_Wall` and `PlayerSpawn` mean anything.
  world::LevelSource source;   ///< Without triangles, doors and links.
  std::array<std::vector<Origin>, world::marker_lists.size()> marker_origins;
  std::vector<WrittenDoor> doors;
  std::vector<WrittenLink> links;     ///< Ladders too.
  std::set<std::string_view> listed;  ///< The keys of markers that the file has, even with an empty list.
  std::optional<Vec3> start;
  Place start_place;
};

LevelFile read_level_file(const std::filesystem::path& path, Problems& problems);

}  // namespace packraid::content
