#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// What game engines take the name of a node to mean. Letter case makes no difference, and names come back in
// lower case.
namespace packraid::content {

/// Godot's `-noimp`.
bool is_not_imported(std::string_view name);

/// Godot's `-navmesh` and `-occonly`, whose meshes are neither seen nor solid.
bool is_navmesh_or_occluder(std::string_view name);

/// If the node is a collision mesh, the rest of its name: "wall_00" of Unreal's `UCX_Wall_00`, and "wall" of
/// Godot's `Wall-colonly`.
std::optional<std::string> collision_target(std::string_view name);

/// The names that a `collision_target` may mean, the likeliest first: "wall_00", then "wall".
std::vector<std::string> names_meant_by(const std::string& target);

struct DetailLevel {
  std::string name;
  std::optional<int> level;
};

/// Unity's `Wall_LOD1` is "wall" at level 1.
DetailLevel split_detail_level(std::string_view name);

}  // namespace packraid::content
