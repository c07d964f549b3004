#include "content/levels/node_markers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>
#include <tuple>

#include "sim/core/text.hpp"
#include "sim/world/shapes.hpp"

namespace packraid::content {
namespace {

/// A larger mesh that is merely named as a marker is scenery, such as `PlayerSpawnRoom`.
constexpr float max_undeclared_mesh_m = 3;
constexpr float min_box_side_m = 0.1F;
constexpr std::size_t max_node_warnings = 20;

std::string_view key_of(MarkerKind kind) {
  if (kind < MarkerKind::cover) return marker_keys[static_cast<std::size_t>(kind)];
  if (kind == MarkerKind::cover) return "cover";
  if (kind == MarkerKind::door) return "doors";
  return kind == MarkerKind::ladder ? "ladders" : "links";
}

/// Sorts "Waypoint2" before "Waypoint10".
std::string in_natural_order(std::string_view name) {
  constexpr std::size_t padded_digits = 12;
  std::string key;
  for (std::size_t at = 0; at < name.size();) {
    const std::size_t digits = std::min(name.find_first_not_of("0123456789", at), name.size()) - at;
    if (digits > 0) key.append(padded_digits - std::min(digits, padded_digits), '0');
    key += name.substr(at, std::max<std::size_t>(digits, 1));
    at += std::max<std::size_t>(digits, 1);
  }
  return lower_case(key);
}

/// Of `a, b` or of `["a", "b"]`, which is how tools with no lists are given one.
std::vector<std::string> split_list(std::string_view text, std::string_view between) {
  constexpr std::string_view around = " \t\"'[]()";
  std::vector<std::string> parts;
  while (!text.empty()) {
    std::string_view part = text.substr(0, text.find_first_of(between));
    text.remove_prefix(std::min(part.size() + 1, text.size()));
    part.remove_prefix(std::min(part.find_first_not_of(around), part.size()));
    if (!part.empty()) parts.emplace_back(part.substr(0, part.find_last_not_of(around) + 1));
  }
  return parts;
}

/// NaN for what is no number.
float to_float(std::string_view text) {
  float value = NAN;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return end == text.data() + text.size() && error == std::errc() ? value : NAN;
}

/// The yaw that turns X this way, or the opposite way, which is all one to a box.
float yaw_along(Vec2 way) {
  constexpr float least = 1e-4F;
  if (!(std::abs(way.y) > least * std::abs(way.x))) return 0;
  if (way.x < 0) way = -way;
  return static_cast<float>(std::atan2(-double{way.y}, double{way.x}));
}

/// The upright box around a shape whose X lies along its largest wall, so that it matters not whether a
/// rotation is the node's or was applied to the vertices.
world::Cover box_around(std::span<const world::Triangle> shape) {
  const auto wall_area = [](const world::Triangle& t) { return glm::length(flat(world::area_vector(t))); };
  const Vec3 normal = world::area_vector(std::ranges::max(shape, {}, wall_area));
  world::Cover box{.yaw_rad = yaw_along({normal.z, -normal.x})};
  const Vec2 x = world::x_axis_of(box);
  world::Bounds turned{Vec3(INFINITY), Vec3(-INFINITY)};
  for (const world::Triangle& triangle : shape) {
    for (const Vec3 corner : {triangle.a, triangle.b, triangle.c}) {
      const Vec3 at{glm::dot(flat(corner), x), corner.y, world::cross(x, flat(corner))};
      turned = world::merged(turned, {at, at});
    }
  }
  const Vec3 middle = world::centre_of(turned);
  box.position = {middle.x * x.x - middle.z * x.y, turned.min.y, middle.x * x.y + middle.z * x.x};
  box.size = glm::max(turned.max - turned.min, min_box_side_m);
  return box;
}

/// The middle of a shape's part that is about as high as `height`.
Vec3 middle_at_height(std::span<const world::Triangle> shape, float height) {
  constexpr float band_m = 0.2F;
  world::Bounds part{Vec3(INFINITY), Vec3(-INFINITY)};
  for (const world::Triangle& triangle : shape) {
    for (const Vec3 corner : {triangle.a, triangle.b, triangle.c}) {
      if (std::abs(corner.y - height) < band_m) part = world::merged(part, {corner, corner});
    }
  }
  return {world::centre_of(part).x, height, world::centre_of(part).z};
}

class NodeReader {
 public:
  NodeReader(Mesh& mesh, LevelFile& file) : mesh_(mesh), file_(file), taken_(mesh.triangles.size()) {}

  void read() {
    std::vector<std::tuple<std::string, std::size_t, const MarkerNode*>> sorted;
    sorted.reserve(mesh_.markers.size());
    for (const MarkerNode& node : mesh_.markers)
      sorted.emplace_back(in_natural_order(node.node), node.index, &node);
    std::ranges::sort(sorted);
    for (const auto& [key, index, node] : sorted) read_node(*node);
    for (auto& [key, ends] : ends_) pair_ends(ends);
    warn_of_solid_namesakes();
    for (const auto& [key, count] : past_limit_)
      mesh_.warnings.push_back(fmt::format("left out {} node(s) past the limit for `{}`", count, key));
    if (warnings_ > max_node_warnings)
      mesh_.warnings.push_back(fmt::format("{} more node(s) have faults", warnings_ - max_node_warnings));

    std::size_t kept = 0;
    for (std::size_t index = 0; index < taken_.size(); ++index) {
      if (!taken_[index]) mesh_.triangles[kept++] = mesh_.triangles[index];
    }
    mesh_.triangles.resize(kept);
  }

 private:
  struct End {
    const MarkerNode* node;
    Vec3 position;
  };

  void warn(const MarkerNode& node, std::string_view message) {
    if (++warnings_ <= max_node_warnings)
      mesh_.warnings.push_back(origin_of(node).prefix() + std::string(message));
  }

  Origin origin_of(const MarkerNode& node) const { return {file_.mesh_place, node.node}; }

  std::vector<world::Triangle> shape_of(const MarkerNode& node) const {
    std::vector<world::Triangle> shape;
    for (const auto& [first, end] : node.triangles)
      shape.insert(shape.end(), mesh_.triangles.begin() + first, mesh_.triangles.begin() + end);
    std::erase_if(shape, [](const auto& t) { return !is_finite(t.a) || !is_finite(t.b) || !is_finite(t.c); });
    return shape;
  }

  void read_node(const MarkerNode& node) {
    const MarkerKind kind = node.name.kind;
    const bool declared = node.name.certainty == Certainty::declared;
    const bool listed = file_.listed.contains(key_of(kind));
    if (!declared && (listed || node.is_group)) return;
    const std::vector<world::Triangle> shape = shape_of(node);
    const std::optional<world::Cover> box = shape.empty() ? std::nullopt : std::optional(box_around(shape));
    if (!declared && box && std::max({box->size.x, box->size.y, box->size.z}) > max_undeclared_mesh_m) {
      if (node.name.label.empty()) warn(node, "it is too large for a marker, so it is baked as scenery");
      return;
    }
    for (const auto& [first, end] : node.triangles)
      std::fill(taken_.begin() + first, taken_.begin() + end, true);
    kinds_found_.insert(kind);
    if (listed || node.is_group) return;

    const Vec3 position = box ? box->position : node.position;
    if (!glm::all(glm::lessThan(glm::abs(position), Vec3(world::farthest_coordinate_m)))) {
      warn(node, "it is left out, as its position is not a number or is too far from the origin");
    } else if (kind < MarkerKind::cover) {
      add_point(node, position);
    } else if (!is_link(kind)) {
      add_box(node, box);
    } else if (node.name.end != LinkEnd::none) {
      ends_[{kind, node.name.label, node.name.copy}].push_back({&node, position});
    } else if (kind == MarkerKind::ladder && box) {
      const world::Bounds bounds = world::bounds_of(shape);
      const Vec2 x = world::x_axis_of(*box);
      add_link(node, node, middle_at_height(shape, bounds.min.y), middle_at_height(shape, bounds.max.y),
               {-x.y, x.x});
    } else {
      warn(node,
           "it is left out, as it has no ends: name two empties as Ladder_Foot and Ladder_Top, or as "
           "Drop_From and Drop_To");
    }
  }

  bool has_room(const MarkerNode& node, std::size_t count, std::size_t max_count) {
    if (count >= max_count) ++past_limit_[key_of(node.name.kind)];
    return count < max_count;
  }

  /// A copy keeps its number only if the name is taken.
  std::string unique_name(const MarkerNode& node) {
    const std::string& label = node.name.label;
    if (label.empty()) return {};
    for (const std::string& name : {label, label + node.name.copy}) {
      if (names_.emplace(key_of(node.name.kind), name).second) return name;
    }
    return {};
  }

  static const std::string* property(const MarkerNode& node, const std::string& key) {
    const auto found = node.properties.find(key);
    return found == node.properties.end() ? nullptr : &found->second;
  }

  bool flag(const MarkerNode& node, const std::string& key) {
    const std::string* text = property(node, key);
    if (text == nullptr) return false;
    const std::string word = lower_case(*text);
    if (word == "true" || word == "yes" || to_float(word) == 1) return true;
    if (word != "false" && word != "no" && to_float(word) != 0)
      warn(node, fmt::format("`{}` must be true or false, not {}", key, in_quotes(*text, 64)));
    return false;
  }

  void add_point(const MarkerNode& node, Vec3 position) {
    const MarkerKind kind = node.name.kind;
    const auto list = static_cast<std::size_t>(kind);
    std::vector<world::Marker>& markers = file_.source.markers.*world::marker_lists[list];
    if (!has_room(node, markers.size(), max_markers)) return;
    world::Marker marker{position, unique_name(node)};
    if (kind == MarkerKind::place && marker.name.empty())
      return warn(node, "it is left out, as a place needs a name of its own, as in Place_bakery");
    if (const std::string* text = property(node, "priority"); text != nullptr && has_priority(key_of(kind))) {
      const float priority = to_float(*text);
      if (priority >= static_cast<float>(min_priority) && priority <= max_priority) {
        marker.priority = priority;
      } else {
        warn(node, fmt::format("`priority` must be a number from {} to {}, not {}", min_priority,
                               max_priority, in_quotes(*text, 64)));
      }
    }
    if (const std::string* items = property(node, "items"); items != nullptr && kind == MarkerKind::container)
      marker.items = split_list(*items, ",;");
    markers.push_back(std::move(marker));
    file_.marker_origins[list].push_back(origin_of(node));
  }

  void add_box(const MarkerNode& node, const std::optional<world::Cover>& of_mesh) {
    world::Cover box =
        of_mesh.value_or(world::Cover{.position = node.position, .yaw_rad = yaw_along(flat(node.x_axis))});
    const std::string* size = of_mesh ? nullptr : property(node, "size");
    if (size != nullptr) {
      const std::vector<std::string> sides = split_list(*size, ", ");
      box.size =
          sides.size() == 3 ? Vec3(to_float(sides[0]), to_float(sides[1]), to_float(sides[2])) : Vec3(0);
    }
    if (!world::check_cover(box))
      return warn(node, "it is left out, as its size must be three sides of 0.05 to 100 m");
    std::vector<world::Cover>& cover = file_.source.markers.cover;
    if (!has_room(node, cover.size() + file_.doors.size(), world::max_cover)) return;
    if (node.name.kind == MarkerKind::cover) {
      box.fixed = flag(node, "fixed");
      cover.push_back(box);
    } else if (has_room(node, file_.doors.size(), world::max_doors)) {
      const DoorSize sized = of_mesh           ? DoorSize::of_mesh
                             : size != nullptr ? DoorSize::written
                                               : DoorSize::of_doorway;
      file_.doors.push_back({{box, unique_name(node), flag(node, "open")}, sized, origin_of(node)});
    }
  }

  void add_link(const MarkerNode& start, const MarkerNode& end, Vec3 from, Vec3 to, Vec2 facing) {
    if (!has_room(start, file_.links.size(), world::max_level_links)) return;
    const MarkerKind kind = start.name.kind;
    world::Link link{world::LinkKind::drop, from, to, false, unique_name(start)};
    if (kind == MarkerKind::leap) {
      link.kind = world::LinkKind::leap;
      link.both_ways = flag(start, "both_ways") || flag(end, "both_ways");
    } else if (kind == MarkerKind::ladder) {
      link.kind = world::LinkKind::ladder;
      link.both_ways = true;
      if (from.y > to.y) std::swap(link.from, link.to);
    }
    file_.links.push_back({std::move(link), origin_of(start), origin_of(end), facing});
  }

  /// Copies of one group have ends of the same names, which are told apart by their group.
  void pair_ends(std::vector<End>& ends) {
    const auto key = [&](const End& end) {
      return std::pair(ends.size() > 2 ? end.node->group : 0, end.node->name.end);
    };
    std::ranges::stable_sort(ends, {}, key);
    for (std::size_t at = 0; at < ends.size(); ++at) {
      const End& from = ends[at];
      if (at + 1 == ends.size() || from.node->name.end != LinkEnd::from ||
          key(ends[at + 1]) != std::pair(key(from).first, LinkEnd::to)) {
        warn(*from.node, "it is left out, as no node of the same name is its other end");
        continue;
      }
      const End& to = ends[++at];
      const Vec2 x = world::x_axis_of({.yaw_rad = yaw_along(flat(from.node->x_axis))});
      add_link(*from.node, *to.node, from.position, to.position, {-x.y, x.x});
    }
  }

  /// Only a file that has some markers can have been meant to have these.
  void warn_of_solid_namesakes() {
    for (const auto& [kind, node] : mesh_.solid_namesakes) {
      if (kinds_found_.empty() || kinds_found_.contains(kind) || file_.listed.contains(key_of(kind)))
        continue;
      if (kind != MarkerKind::door && kind != MarkerKind::ladder && kind != MarkerKind::container) continue;
      mesh_.warnings.push_back(
          fmt::format("the node {} is baked as scenery; to make it one of the level's {}, "
                      "call it {}",
                      in_quotes(node, 64), key_of(kind), in_quotes("Marker_" + node, 72)));
    }
  }

  Mesh& mesh_;
  LevelFile& file_;
  std::vector<bool> taken_;  ///< For each triangle.
  std::map<std::tuple<MarkerKind, std::string, std::string>, std::vector<End>> ends_;
  std::set<std::pair<std::string_view, std::string>> names_;
  std::set<MarkerKind> kinds_found_;
  std::map<std::string_view, std::size_t> past_limit_;
  std::size_t warnings_ = 0;
};

}  // namespace

void take_node_markers(Mesh& mesh, LevelFile& file) {
  if (!mesh.markers.empty()) NodeReader(mesh, file).read();
}

}  // namespace packraid::content
