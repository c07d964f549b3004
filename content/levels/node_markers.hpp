#pragma once

#include "content/levels/level_file.hpp"
#include "content/levels/mesh.hpp"

namespace packraid::content {

/// Adds the markers, doors and links that the mesh's nodes stand for to a level file, but for the kinds that
/// it lists itself, and takes their triangles out of the mesh. The mesh must be in metres, with Y up. What
/// cannot be used becomes one of its warnings.
void take_node_markers(Mesh& mesh, LevelFile& file);

}  // namespace packraid::content
