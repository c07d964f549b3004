#pragma once

#include <assimp/types.h>

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "content/levels/mesh.hpp"
#include "sim/core/fail.hpp"
#include "sim/world/level.hpp"

// What the readers of all mesh formats share. A level's hash covers its triangles bit for bit and in order,
// so the arithmetic (Assimp's, in floats) and the order of nodes (the last child first) must stay as they
// are.
namespace packraid::content {

constexpr std::size_t max_mesh_bytes = std::size_t{256} << 20U;
constexpr std::size_t max_scene_nodes = 1'000'000;
constexpr std::size_t max_scene_depth = 1024;

template <class... Args>
Error bad_mesh(fmt::format_string<Args...> message, Args&&... args) {
  return fail("BAD_MESH", message, std::forward<Args>(args)...);
}

/// ".obj", in lower case.
std::string ending_of(const std::filesystem::path& path);

struct SceneNode {
  std::string name;
  aiMatrix4x4 transform;  ///< Within its parent.
  std::vector<std::size_t> children;
  bool has_mesh = false;
  bool hidden = false;       ///< With all below it.
  bool is_pivot = false;     ///< Assimp made it, for a part of the transform of the node below.
  bool cannot_mark = false;  ///< It is a light, a camera or a bone, or has no position.
  NodeProperties properties;
};

/// Keeps a custom property, if it is one that markers can have.
void add_property(SceneNode& node, std::string_view key, std::string_view value);

struct SceneGraph {
  std::vector<SceneNode> nodes;
  std::vector<std::size_t> roots;
};

struct PlacedNode {
  std::size_t index = 0;
  std::size_t parent = 0;             ///< Past the last node for a root.
  aiMatrix4x4 transform;              ///< Within the file.
  std::size_t group = 0;              ///< Its parent, passing over pivots.
  std::optional<std::size_t> marker;  ///< Of the mesh's, the one that it is or is a part of.
};

/// The nodes whose meshes make the level. Gives the mesh its markers, and a warning for each kind of node
/// that is left out.
Result<std::vector<PlacedNode>> solid_nodes(const SceneGraph& graph, bool use_node_names, Mesh& mesh);

/// Says that the mesh's triangles from `first` on are this node's.
void note_triangles_of(const PlacedNode& node, std::size_t first, Mesh& mesh);

/// Fails with LEVEL_TOO_DETAILED.
Status check_triangle_count(std::size_t count);

/// Appends one placed copy of a shape, with its faces still outward if the transform mirrors it.
Status add_placed(std::span<const world::Triangle> shape, const aiMatrix4x4& transform,
                  std::vector<world::Triangle>& triangles);

/// `"a", "b", "c" and 7 more`
std::string some_names(std::span<const std::string> names);

}  // namespace packraid::content
