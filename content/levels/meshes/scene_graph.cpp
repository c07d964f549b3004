#include "content/levels/meshes/scene_graph.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <tuple>

#include "content/levels/meshes/marker_nodes.hpp"
#include "content/levels/meshes/node_names.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"

namespace packraid::content {
namespace {

constexpr std::size_t max_names_listed = 3;
constexpr std::size_t max_property_bytes = 1024;
constexpr std::array<std::string_view, 7> property_keys{"marker", "priority",  "items", "open",
                                                        "fixed",  "both_ways", "size"};

/// The names of the nodes that are left out, by the reason.
using LeftOut = std::map<std::string_view, std::vector<std::string>>;

struct Visit {
  PlacedNode node;
  std::size_t depth = 0;
  bool hidden = false;
  bool skipped = false;
};

/// Every node with a mesh that is neither hidden nor skipped, by itself or by a node above it.
Result<std::vector<PlacedNode>> walk_scene(const SceneGraph& graph, bool use_node_names,
                                           MarkerFinder& markers, LeftOut& left_out) {
  std::vector<PlacedNode> placed;
  std::vector<Visit> pending;
  std::size_t visits = 0;
  const auto add_children = [&](const std::vector<std::size_t>& children, const Visit& parent) -> Status {
    if (visits += children.size(); visits > max_scene_nodes)
      return bad_mesh("the scene has more than {} nodes", max_scene_nodes);
    const bool is_pivot = parent.node.index < graph.nodes.size() && graph.nodes[parent.node.index].is_pivot;
    const std::size_t group = is_pivot ? parent.node.group : parent.node.index;
    for (const std::size_t index : children) {
      if (index >= graph.nodes.size()) return bad_mesh("it is damaged: there is no node {}", index);
      if (parent.depth == max_scene_depth)
        return bad_mesh("its nodes are nested more than {} deep, or in a circle", max_scene_depth);
      const SceneNode& node = graph.nodes[index];
      pending.push_back(
          {{index, parent.node.index, parent.node.transform * node.transform, group, parent.node.marker},
           parent.depth + 1,
           parent.hidden || node.hidden,
           parent.skipped || (use_node_names && is_not_imported(node.name))});
    }
    return {};
  };
  TRY(add_children(graph.roots, {.node = {.index = graph.nodes.size()}}));
  while (!pending.empty()) {
    Visit visit = pending.back();
    pending.pop_back();
    const SceneNode& node = graph.nodes[visit.node.index];
    if (use_node_names && !visit.skipped) markers.visit(visit.node);
    TRY(add_children(node.children, visit));
    if (!node.has_mesh) continue;
    if (visit.skipped) {
      left_out["that Godot skips (-noimp)"].push_back(node.name);
    } else if (visit.hidden && !(use_node_names && collision_target(node.name))) {
      left_out["that the file hides"].push_back(node.name);
    } else {
      placed.push_back(visit.node);
    }
  }
  return placed;
}

/// The visible meshes of one name.
struct Namesakes {
  aiMatrix4x4 transform;
  bool in_one_place = true;
  bool replaced = false;
};

/// Finds what each collision mesh stands for: the mesh of that name above it, beside it, or anywhere.
class CollisionMatcher {
 public:
  CollisionMatcher(const SceneGraph& graph, std::span<const PlacedNode> placed) : graph_(graph) {
    for (const PlacedNode& node : placed) {
      if (collision_target(graph.nodes[node.index].name)) continue;
      for (const Key& key : keys_of(node)) {
        Namesakes& group = groups_.try_emplace(key, Namesakes{node.transform}).first->second;
        group.in_one_place = group.in_one_place && group.transform == node.transform;
      }
    }
  }

  /// False if it is not clear which of several meshes is meant.
  bool replace(const PlacedNode& collision, const std::string& target) {
    for (const std::string& name : names_meant_by(target)) {
      for (const Key& key : {Key{Scope::node, collision.parent, name},
                             Key{Scope::children, collision.parent, name}, Key{Scope::file, 0, name}}) {
        const auto group = groups_.find(key);
        if (group != groups_.end()) return group->second.replaced = group->second.in_one_place;
      }
    }
    return true;
  }

  bool is_replaced(const PlacedNode& node) const {
    return !collision_target(graph_.nodes[node.index].name) &&
           std::ranges::any_of(keys_of(node), [&](const Key& key) { return groups_.at(key).replaced; });
  }

 private:
  enum class Scope : std::uint8_t { node, children, file };
  using Key = std::tuple<Scope, std::size_t, std::string>;

  std::array<Key, 3> keys_of(const PlacedNode& node) const {
    const std::string name = split_detail_level(graph_.nodes[node.index].name).name;
    return {{{Scope::node, node.index, name}, {Scope::children, node.parent, name}, {Scope::file, 0, name}}};
  }

  const SceneGraph& graph_;
  std::map<Key, Namesakes> groups_;
};

template <class Predicate>
void leave_out(const SceneGraph& graph, std::vector<PlacedNode>& placed, std::vector<std::string>& names,
               Predicate unwanted) {
  std::erase_if(placed, [&](const PlacedNode& node) {
    if (!unwanted(node)) return false;
    names.push_back(graph.nodes[node.index].name);
    return true;
  });
}

void leave_out_helpers(const SceneGraph& graph, std::vector<PlacedNode>& placed, LeftOut& left_out) {
  const auto is_helper = [&](const PlacedNode& node) {
    return is_navmesh_or_occluder(graph.nodes[node.index].name);
  };
  // A navmesh that is exported alone is meant as the level.
  if (std::ranges::all_of(placed, is_helper)) return;
  leave_out(graph, placed, left_out["that are navmeshes or occluders in Godot"], is_helper);
}

void leave_out_lower_detail(const SceneGraph& graph, std::vector<PlacedNode>& placed, LeftOut& left_out) {
  std::set<std::string> in_full_detail;
  for (const PlacedNode& node : placed) {
    DetailLevel detail = split_detail_level(graph.nodes[node.index].name);
    if (detail.level == 0) in_full_detail.insert(std::move(detail.name));
  }
  leave_out(graph, placed, left_out["that are lower levels of detail"], [&](const PlacedNode& node) {
    const DetailLevel detail = split_detail_level(graph.nodes[node.index].name);
    return detail.level > 0 && in_full_detail.contains(detail.name);
  });
}

void apply_collision_meshes(const SceneGraph& graph, std::vector<PlacedNode>& placed,
                            std::vector<std::string>& warnings) {
  const auto target_of = [&](const PlacedNode& node) {
    return collision_target(graph.nodes[node.index].name);
  };
  if (std::ranges::none_of(placed, [&](const PlacedNode& node) { return target_of(node).has_value(); }))
    return;
  CollisionMatcher matcher(graph, placed);
  std::vector<std::string> collision;
  std::vector<std::string> unclear;
  for (const PlacedNode& node : placed) {
    if (const auto target = target_of(node))
      (matcher.replace(node, *target) ? collision : unclear).push_back(graph.nodes[node.index].name);
  }
  std::vector<std::string> replaced;
  leave_out(graph, placed, replaced, [&](const PlacedNode& node) { return matcher.is_replaced(node); });
  if (!replaced.empty()) {
    warnings.push_back(fmt::format("collision meshes ({}) replace {} mesh(es): {}", some_names(collision),
                                   replaced.size(), some_names(replaced)));
  }
  if (!unclear.empty()) {
    warnings.push_back(
        fmt::format("collision meshes ({}) replace nothing, as several meshes have the name that they stand "
                    "for; give each its own",
                    some_names(unclear)));
  }
}

}  // namespace

std::string ending_of(const std::filesystem::path& path) { return lower_case(path.extension().string()); }

void add_property(SceneNode& node, std::string_view key, std::string_view value) {
  std::string lowered = lower_case(trimmed(key));
  if (std::ranges::find(property_keys, lowered) != property_keys.end() && value.size() <= max_property_bytes)
    node.properties[std::move(lowered)] = trimmed(value);
}

Result<std::vector<PlacedNode>> solid_nodes(const SceneGraph& graph, bool use_node_names, Mesh& mesh) {
  std::vector<std::string>& warnings = mesh.warnings;
  MarkerFinder markers(graph, mesh);
  LeftOut left_out;
  std::vector<PlacedNode> placed = TRY(walk_scene(graph, use_node_names, markers, left_out));
  if (use_node_names) {
    leave_out_helpers(graph, placed, left_out);
    leave_out_lower_detail(graph, placed, left_out);
    apply_collision_meshes(graph, placed, warnings);
    markers.finish(placed);
  }
  for (const auto& [reason, names] : left_out) {
    if (!names.empty())
      warnings.push_back(fmt::format("left out {} mesh(es) {}: {}", names.size(), reason, some_names(names)));
  }
  return placed;
}

void note_triangles_of(const PlacedNode& node, std::size_t first, Mesh& mesh) {
  if (node.marker) mesh.markers[*node.marker].triangles.emplace_back(first, mesh.triangles.size());
}

Status check_triangle_count(std::size_t count) {
  if (count <= world::max_triangles) return {};
  return fail("LEVEL_TOO_DETAILED", "the mesh has more than {} triangles; export only its collision geometry",
              world::max_triangles);
}

Status add_placed(std::span<const world::Triangle> shape, const aiMatrix4x4& transform,
                  std::vector<world::Triangle>& triangles) {
  TRY(check_triangle_count(triangles.size() + shape.size()));
  const bool mirrored = transform.Determinant() < 0;
  const auto place = [&](Vec3 corner) {
    const aiVector3D placed = transform * aiVector3D(corner.x, corner.y, corner.z);
    return Vec3(placed.x, placed.y, placed.z);
  };
  for (const auto& [a, b, c] : shape)
    triangles.push_back({place(a), place(mirrored ? c : b), place(mirrored ? b : c)});
  return {};
}

std::string some_names(std::span<const std::string> names) {
  std::string list;
  for (const std::string& name : names.first(std::min(names.size(), max_names_listed)))
    list += (list.empty() ? "" : ", ") + in_quotes(name, 64);
  if (names.size() > max_names_listed) list += fmt::format(" and {} more", names.size() - max_names_listed);
  return list;
}

}  // namespace packraid::content
