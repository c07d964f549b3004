#include "content/levels/level_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <glm/trigonometric.hpp>

#include "content/files/toml.hpp"
#include "sim/core/text.hpp"

namespace packraid::content {
namespace {

constexpr int format_version = 1;
constexpr std::size_t max_areas = 256;

std::vector<Table> at_most(std::size_t max_count, const Table& root, std::string_view key) {
  std::vector<Table> tables = root.tables(key);
  if (tables.size() > max_count)
    root.error(key, fmt::format("there are {}; the limit is {}", tables.size(), max_count));
  return tables;
}

world::Bounds read_bounds(const Table& table) {
  const world::Bounds bounds{table.point("min"), table.point("max")};
  if (table.has("max") && glm::any(glm::greaterThan(bounds.min, bounds.max)))
    table.error("max", "must be at least `min` on every axis");
  return bounds;
}

world::Marker read_marker(const Table& table, std::string_view kind) {
  world::Marker marker{.position = table.point("position"),
                       .name = lower_case(kind == "places" ? table.text("name") : table.text("name", ""))};
  if (has_priority(kind))
    marker.priority = static_cast<float>(table.number("priority", {min_priority, max_priority}, 1));
  if (kind == "containers") marker.items = table.texts("items");
  return marker;
}

world::Cover read_box(const Table& table) {
  return {table.point("position"), table.point("size", world::Cover{}.size),
          static_cast<float>(glm::radians(table.number("yaw_degrees", {-360, 360}, 0)))};
}

std::string read_unique_name(const Table& table, std::set<std::string>& taken) {
  std::string name = lower_case(table.text("name", ""));
  if (!name.empty() && !taken.insert(name).second)
    table.error("name", fmt::format("{} is used twice", in_quotes(name)));
  return name;
}

void read_doors(const Table& root, LevelFile& file) {
  std::set<std::string> names;
  for (const Table& table : at_most(world::max_doors, root, "doors")) {
    const world::Door door{read_box(table), read_unique_name(table, names), table.flag("open", false)};
    if (!world::check_cover({.size = door.box.size})) table.error("size", "a door's sides are 0.05 to 100 m");
    file.doors.push_back(
        {door, table.has("size") ? DoorSize::written : DoorSize::of_doorway, {table.place("position")}});
  }
  const std::size_t cover = file.source.markers.cover.size();
  if (cover <= world::max_cover && cover + file.doors.size() > world::max_cover) {
    root.error("doors", fmt::format("with the cover there are {}; the limit is {}", cover + file.doors.size(),
                                    world::max_cover));
  }
}

void read_links(const Table& root, LevelFile& file) {
  std::set<std::string> names;
  for (const Table& table : root.tables("links")) {
    const auto kind =
        table.choice("kind", {"drop", "leap"}) == 0 ? world::LinkKind::drop : world::LinkKind::leap;
    const world::Link link{kind, table.point("from"), table.point("to"), table.flag("both_ways", false),
                           read_unique_name(table, names)};
    if (link.both_ways && kind == world::LinkKind::drop && table.has("kind"))
      table.error("both_ways", "a drop goes one way; make it a leap, or a ladder");
    file.links.push_back({link, {table.place("from")}, {table.place("to")}});
  }
  names.clear();
  for (const Table& table : root.tables("ladders")) {
    const world::Link ladder{world::LinkKind::ladder, table.point("foot"), table.point("top"), true,
                             read_unique_name(table, names)};
    file.links.push_back({ladder, {table.place("foot")}, {table.place("top")}});
  }
  if (file.links.size() > world::max_level_links) {
    root.error(root.has("links") ? "links" : "ladders",
               fmt::format("there are {} links and ladders; the limit is {}", file.links.size(),
                           world::max_level_links));
  }
}

void read_markers(const Table& root, LevelFile& file) {
  for (std::size_t kind = 0; kind < marker_keys.size(); ++kind) {
    std::vector<world::Marker>& markers = file.source.markers.*world::marker_lists[kind];
    for (const Table& table : at_most(max_markers, root, marker_keys[kind])) {
      world::Marker marker = read_marker(table, marker_keys[kind]);
      if (!marker.name.empty() && markers.size() < max_markers &&
          world::find_marker(markers, marker.name) != nullptr) {
        table.error("name", fmt::format("{} is used twice", in_quotes(marker.name)));
      }
      markers.push_back(std::move(marker));
      file.marker_origins[kind].push_back({table.place("position")});
    }
  }
  for (const Table& table : at_most(world::max_cover, root, "cover")) {
    world::Cover cover = read_box(table);
    cover.fixed = table.flag("fixed", false);
    if (const Status checked = world::check_cover(cover); !checked)
      table.error("size", checked.error().message);
    file.source.markers.cover.push_back(cover);
  }
}

}  // namespace

bool has_priority(std::string_view key) {
  return key == "waypoints" || key == "containers" || key == "hold_posts";
}

std::string Origin::prefix() const { return node ? fmt::format("the node {}: ", in_quotes(*node, 64)) : ""; }

LevelFile read_level_file(const std::filesystem::path& path, Problems& problems) {
  LevelFile file{.mesh = path, .mesh_place = {path.string()}, .source = {.name = path.stem().string()}};
  if (lower_case(path.extension().string()) != ".toml") return file;

  const TomlFile toml(path, problems);
  const Table root = toml.root();
  if (const int version = root.integer("version", {1, 1e9}, format_version); version > format_version) {
    root.error("version", fmt::format("{} is newer than this packraid, which reads version {}", version,
                                      format_version));
    return file;
  }
  std::string mesh = root.text("mesh");
  std::ranges::replace(mesh, '\\', '/');
  file.mesh = path.parent_path() / mesh;
  file.mesh_place = root.place("mesh");
  if (root.has("scale")) file.scale = root.number("scale", {smallest_scale, largest_scale});
  if (root.has("up")) file.up = static_cast<UpAxis>(root.choice("up", {"y", "z"}));
  if (root.has("flip_winding")) file.flip_winding = root.flag("flip_winding");
  file.use_node_names = root.flag("use_node_names", true);

  world::LevelSource& source = file.source;
  if (root.has("cell_size")) source.cell_size_m = static_cast<float>(root.number("cell_size", {0.05, 1}));
  source.max_slope_deg = static_cast<float>(root.number("max_slope_degrees", {1, 60}, source.max_slope_deg));
  if (root.has("bounds")) source.bounds = read_bounds(root.table("bounds"));
  for (const Table& table : at_most(max_areas, root, "areas")) {
    source.areas.push_back({read_bounds(table), table.integer("area", {1, 15})});
  }
  if (root.has("start")) file.start = root.point("start");
  file.start_place = root.place("start");
  read_markers(root, file);
  read_doors(root, file);
  read_links(root, file);
  file.listed = {"cover", "doors", "links", "ladders"};
  file.listed.insert(marker_keys.begin(), marker_keys.end());
  std::erase_if(file.listed, [&](std::string_view key) { return !root.has(key); });
  toml.report_unknown_keys();
  return file;
}

}  // namespace packraid::content
