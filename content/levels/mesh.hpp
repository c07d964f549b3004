#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "content/levels/load.hpp"
#include "content/levels/meshes/marker_names.hpp"
#include "sim/core/result.hpp"

namespace packraid::content {

/// Those of a node's custom properties that markers can have, as text. Keys are in lower case.
using NodeProperties = std::map<std::string, std::string>;

/// A node whose name or properties make it a marker, unless it proves too large or its kind is not wanted.
struct MarkerNode {
  std::string node;  ///< Its name as written.
  MarkerName name;
  std::size_t index = 0;  ///< Among the file's nodes.
  std::size_t group = 0;  ///< The node above it.
  Vec3 position{};
  Vec3 x_axis{};
  NodeProperties properties;
  bool is_group = false;  ///< It only holds other markers.
  /// Where the triangles of the node and of those below it begin and end, among the mesh's.
  std::vector<std::pair<std::ptrdiff_t, std::ptrdiff_t>> triangles;
};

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
  std::vector<MarkerNode> markers;
  /// The first mesh of each kind that has just a marker's name, such as `Door`, and is none.
  std::map<MarkerKind, std::string> solid_namesakes;
};

/// Reads OBJ, glTF, GLB or FBX, by the name's ending. Materials and textures are not looked at. With
/// `use_node_names`, nodes are skipped or replaced as Godot, Unreal and Unity take their names to mean, and
/// markers are found.
Result<Mesh> read_mesh(const std::filesystem::path& path, bool use_node_names = true);

}  // namespace packraid::content
