#include "content/levels/meshes/marker_nodes.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "content/levels/meshes/node_names.hpp"
#include "sim/core/text.hpp"

namespace packraid::content {
namespace {

constexpr std::size_t max_marker_nodes = 20'000;

bool is_empty_node(const SceneNode& node) { return !node.has_mesh && node.children.empty(); }

}  // namespace

std::optional<MarkerName> MarkerFinder::by_property(const SceneNode& node, const std::string& value) {
  if (const std::string word = lower_case(value); word == "none" || word == "false" || word == "0")
    return std::nullopt;
  std::optional<MarkerName> marker = parse_marker_name("marker_" + value);
  if (!marker) {
    unknown_kinds_.push_back(node.name);
  } else if (marker->label.empty() && marker->end == LinkEnd::none) {
    const std::optional<MarkerName> named = parse_marker_name(node.name);
    marker = named && named->kind == marker->kind ? named : labelled(marker->kind, {}, node.name);
    marker->certainty = Certainty::declared;
  }
  return marker;
}

std::optional<MarkerName> MarkerFinder::by_name(const SceneNode& node, const PlacedNode& placed) {
  std::optional<MarkerName> marker = parse_marker_name(node.name);
  if (marker && marker->certainty != Certainty::common_word) return marker;
  if (!is_empty_node(node)) {
    if (marker && !placed.marker && (node.has_mesh || marker->kind == MarkerKind::door))
      mesh_.solid_namesakes.try_emplace(marker->kind, node.name);
    return std::nullopt;
  }
  if (placed.group < graph_.nodes.size() && (!marker || marker->kind == MarkerKind::player_spawn)) {
    if (auto member = parse_name_in_group(node.name, graph_.nodes[placed.group].name)) return member;
  }
  if (marker && is_link(marker->kind) && marker->end == LinkEnd::none && marker->kind != MarkerKind::ladder) {
    if (!placed.marker && marker->kind == MarkerKind::drop) near_misses_.push_back(node.name);
    return std::nullopt;
  }
  if (!marker && !placed.marker && is_near_miss(node.name)) near_misses_.push_back(node.name);
  return marker;
}

void MarkerFinder::visit(PlacedNode& placed) {
  const SceneNode& node = graph_.nodes[placed.index];
  std::optional<MarkerName> name;
  if (!node.is_pivot && !node.cannot_mark) {
    const auto property = node.properties.find("marker");
    name = property != node.properties.end() ? by_property(node, property->second) : by_name(node, placed);
  }
  if (name && placed.marker) {
    MarkerNode& above = mesh_.markers[*placed.marker];
    const bool is_part = above.name.certainty == Certainty::declared && above.name.kind == name->kind &&
                         name->certainty != Certainty::declared && name->end == LinkEnd::none;
    if (is_part) {
      name.reset();
    } else if (above.name.certainty != Certainty::declared || name->end != LinkEnd::none) {
      above.is_group = true;
    }
  }
  if (name && mesh_.markers.size() == max_marker_nodes) {
    ++past_limit_;
  } else if (name) {
    const aiMatrix4x4& m = placed.transform;
    placed.marker = mesh_.markers.size();
    mesh_.markers.push_back({.node = node.name,
                             .name = *std::move(name),
                             .index = placed.index,
                             .group = placed.group,
                             .position = {m.a4, m.b4, m.c4},
                             .x_axis = {m.a1, m.b1, m.c1},
                             .properties = node.properties});
  }
}

/// A file that was made with no thought of markers may well have an empty called `Cover_light`, which must
/// not change how it plays.
void MarkerFinder::drop_accidental_markers(std::vector<PlacedNode>& solid) {
  const auto may_be_accident = [](const MarkerNode& marker) {
    return marker.name.certainty == Certainty::common_word && marker.name.end == LinkEnd::none;
  };
  if (mesh_.markers.empty() || !std::ranges::all_of(mesh_.markers, may_be_accident)) return;
  std::vector<std::string> names;
  for (const MarkerNode& marker : std::exchange(mesh_.markers, {})) names.push_back(marker.node);
  for (PlacedNode& placed : solid) placed.marker.reset();
  mesh_.warnings.push_back(fmt::format(
      "{} empty node(s) are not used as markers, since scenery has such names too and the file has "
      "no sure marker: {}; to use them, add a PlayerSpawn or begin a name with Marker_",
      names.size(), some_names(names)));
}

void MarkerFinder::finish(std::vector<PlacedNode>& solid) {
  drop_accidental_markers(solid);
  std::map<std::string, std::size_t> by_node;
  for (std::size_t index = 0; index < mesh_.markers.size(); ++index)
    by_node.emplace(lower_case(mesh_.markers[index].node), index);
  for (PlacedNode& placed : solid) {
    const auto target = by_node.empty() ? std::nullopt : collision_target(graph_.nodes[placed.index].name);
    if (!target) continue;
    for (const std::string& name : names_meant_by(*target)) {
      if (!placed.marker && by_node.contains(name)) placed.marker = by_node.at(name);
    }
  }
  if (!near_misses_.empty()) {
    mesh_.warnings.push_back(
        fmt::format("{} empty node(s) are named almost as markers, and are not used: {}; markers are called "
                    "PlayerSpawn, PackSpawn, Waypoint, HoldPost, Container, Core, Place, Cover, Door, and "
                    "Ladder, Drop or Leap with an end",
                    near_misses_.size(), some_names(near_misses_)));
  }
  if (!unknown_kinds_.empty()) {
    mesh_.warnings.push_back(
        fmt::format("the property `marker` of {} is no kind of marker, such as \"player_spawn\" or \"door\"",
                    some_names(unknown_kinds_)));
  }
  if (past_limit_ > 0) {
    mesh_.warnings.push_back(
        fmt::format("{} node(s) are not used as markers; the limit is {}", past_limit_, max_marker_nodes));
  }
}

}  // namespace packraid::content
