#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "content/levels/mesh.hpp"
#include "content/levels/meshes/scene_graph.hpp"

namespace packraid::content {

/// Lists the nodes of a scene that may be markers, as a walk of it comes to each.
class MarkerFinder {
 public:
  MarkerFinder(const SceneGraph& graph, Mesh& mesh) : graph_(graph), mesh_(mesh) {}

  /// `placed.marker` is that of the node above, and becomes the node's own if it is one.
  void visit(PlacedNode& placed);
  /// Gives markers the collision meshes that stand for them, and warns of names that are nearly markers'.
  void finish(std::vector<PlacedNode>& solid);

 private:
  void drop_accidental_markers(std::vector<PlacedNode>& solid);
  std::optional<MarkerName> by_property(const SceneNode& node, const std::string& value);
  std::optional<MarkerName> by_name(const SceneNode& node, const PlacedNode& placed);

  const SceneGraph& graph_;
  Mesh& mesh_;
  std::vector<std::string> near_misses_;
  std::vector<std::string> unknown_kinds_;
  std::size_t past_limit_ = 0;
};

}  // namespace packraid::content
