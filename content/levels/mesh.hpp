#pragma once

#include <filesystem>
#include <vector>

#include "content/levels/load.hpp"
#include "sim/core/result.hpp"

namespace packraid::content {

/// A mesh file's triangles, placed by its nodes, in its own units and axes.
struct Mesh {
  std::vector<world::Triangle> triangles;
  /// What the file says of itself. Only FBX says anything.
  double metres_per_unit = 1;
  UpAxis up = UpAxis::y;
};

/// Reads OBJ, glTF, GLB or FBX, by the name's ending. Materials and textures are not looked at.
Result<Mesh> read_mesh(const std::filesystem::path& path);

}  // namespace packraid::content
