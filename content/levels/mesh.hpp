#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "content/levels/load.hpp"
#include "sim/core/result.hpp"

namespace packraid::content {

/// A mesh file's solid triangles, placed by its nodes, in its own units and axes.
struct Mesh {
  std::vector<world::Triangle> triangles;
  /// What the file says of itself. Only FBX says anything.
  double metres_per_unit = 1;
  UpAxis up = UpAxis::y;
  /// What was left out, replaced or not followed.
  std::vector<std::string> warnings;
  /// The other files that were read: a glTF's buffers.
  std::vector<std::filesystem::path> buffer_files;
};

/// Reads OBJ, glTF, GLB or FBX, by the name's ending. Materials and textures are not looked at. With
/// `use_node_names`, nodes are skipped or replaced as Godot, Unreal and Unity take their names to mean.
Result<Mesh> read_mesh(const std::filesystem::path& path, bool use_node_names = true);

}  // namespace packraid::content
