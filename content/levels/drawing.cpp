#include "content/levels/drawing.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "content/levels/drawing_parts.hpp"
#include "content/levels/placement.hpp"
#include "content/levels/reach.hpp"
#include "sim/core/text.hpp"
#include "sim/world/shapes.hpp"

namespace packraid::content {
namespace {

using world::FloorPolygon;

constexpr float height_band_m = 0.5F;
/// Floor this many bands up can have other floor beneath it.
constexpr float bands_of_headroom = 4;

bool is_in_picture(const LevelDrawing& drawing, const FloorPolygon& polygon) {
  Vec2 min(INFINITY);
  Vec2 max(-INFINITY);
  for (const Vec3 corner : polygon.corners) {
    min = glm::min(min, drawing.to_picture(corner));
    max = glm::max(max, drawing.to_picture(corner));
  }
  return max.x >= 0 && max.y >= 0 && min.x <= drawing.width_px && min.y <= drawing.height_px;
}

void draw_layer(LevelDrawing& drawing, std::span<const FloorPolygon* const> layer, const std::string& fill,
                const char* wall_colour, bool translucent) {
  std::string faces;
  std::string walls;
  for (const FloorPolygon* polygon : layer) {
    const std::vector<Vec3>& corners = polygon->corners;
    faces += outline(drawing, corners);
    for (std::size_t i = 0; i < corners.size(); ++i) {
      if (polygon->walls[i])
        walls += move_or_line(drawing, 'M', corners[i]) +
                 move_or_line(drawing, 'L', corners[(i + 1) % corners.size()]);
    }
  }
  drawing.elements +=
      fmt::format(R"(<path d="{0}" fill="{1}" stroke="{1}" stroke-width="0.6" stroke-linejoin="round"{2}/>)"
                  "\n",
                  faces, fill, translucent ? R"( opacity="0.55")" : "");
  if (walls.empty()) return;
  drawing.elements += fmt::format(R"(<path d="{}" fill="none" stroke="{}" stroke-linecap="round"/>)"
                                  "\n",
                                  walls, wall_colour);
}

void draw_box(LevelDrawing& drawing, const world::Cover& box, const char* what, const char* fill,
              const char* edge) {
  drawing.elements +=
      fmt::format(R"(<path d="{}" fill="{}" stroke="{}" stroke-width="1.5">{}</path>)"
                  "\n",
                  outline(drawing, base_corners(box)), fill, edge, tooltip(what, box.position));
}

void draw_marker(LevelDrawing& drawing, const Symbol& symbol, const world::Marker& marker) {
  const Vec2 at = drawing.to_picture(marker.position);
  drawing.elements += fmt::format(
      R"(<circle cx="{:.1f}" cy="{:.1f}" r="{}" fill="{}" stroke="#222" stroke-width="0.7">{}</circle>)"
      "\n",
      at.x, at.y, symbol.radius_px, symbol.colour, tooltip(symbol.label, marker.position));
  draw_name(drawing, marker.name, marker.position);
}

}  // namespace

std::array<Vec3, 4> base_corners(const world::Cover& box) {
  const Vec2 axis = world::x_axis_of(box);
  const Vec3 x = Vec3(axis.x, 0, axis.y) * (box.size.x / 2);
  const Vec3 z = Vec3(-axis.y, 0, axis.x) * (box.size.z / 2);
  return {box.position - x - z, box.position + x - z, box.position + x + z, box.position - x + z};
}

std::string xml_text(std::string_view text) {
  // XML has no way to hold control characters or invalid UTF-8, which node names may have.
  const std::string quoted = in_quotes(text);
  std::string escaped;
  for (std::size_t i = 1, end = quoted.rfind('"'); i < end; ++i) {
    if (quoted[i] == '\\' && (quoted[i + 1] == '"' || quoted[i + 1] == '\\')) ++i;
    const char c = quoted[i];
    if (c == '<' || c == '>' || c == '&')
      escaped += fmt::format("&#{};", static_cast<int>(c));
    else
      escaped += c;
  }
  return escaped;
}

std::string tooltip(std::string_view what, Vec3 position) {
  return fmt::format("<title>{} ({:.1f}, {:.1f}, {:.1f})</title>", what, position.x, position.y, position.z);
}

std::string move_or_line(const LevelDrawing& drawing, char command, Vec3 point) {
  const Vec2 at = drawing.to_picture(point);
  return fmt::format("{}{:.1f} {:.1f}", command, at.x, at.y);
}

std::string outline(const LevelDrawing& drawing, std::span<const Vec3> corners) {
  std::string path;
  for (const Vec3 corner : corners) path += move_or_line(drawing, path.empty() ? 'M' : 'L', corner);
  return path + 'Z';
}

world::Bounds default_view(const world::Level& level) {
  world::Bounds view = played_part(level);
  for (const auto list : world::marker_lists) {
    for (const world::Marker& marker : level.markers().*list)
      view = world::merged(view, {marker.position, marker.position});
  }
  return world::grown(view, Vec3(0.5F + world::width_of(view) / 50));
}

LevelDrawing blank_drawing(const world::Bounds& view, float size_px) {
  LevelDrawing drawing{.px_per_m = size_px / std::max(world::width_of(view), 1.0F), .origin = flat(view.min)};
  drawing.width_px = std::round(drawing.to_picture(view.max).x);
  drawing.height_px = std::round(drawing.to_picture(view.max).y);
  drawing.elements = fmt::format(R"(<rect width="{}" height="{}" fill="#d3d7dd"/>)"
                                 "\n",
                                 drawing.width_px, drawing.height_px);
  return drawing;
}

void draw_floor(LevelDrawing& drawing, const Islands& islands, const IslandSet& reached,
                std::optional<Heights> heights) {
  std::vector<const FloorPolygon*> floor;
  std::vector<const FloorPolygon*> cut_off;
  for (const FloorPolygon& polygon : islands.floor()) {
    // A ramp is shown on both the storeys that it joins.
    const auto is_shown = [&](Vec3 point) { return !heights || heights->contain(point); };
    if (is_in_picture(drawing, polygon) &&
        (is_shown(polygon.centre) || std::ranges::any_of(polygon.corners, is_shown)))
      (reached[polygon.island] ? floor : cut_off).push_back(&polygon);
  }
  const auto band_of = [](const FloorPolygon* polygon) {
    return std::round(polygon->centre.y / height_band_m);
  };
  std::ranges::stable_sort(floor, {}, band_of);
  if (!heights && !floor.empty()) {
    std::erase_if(cut_off, [&](const FloorPolygon* polygon) {
      return band_of(polygon) >= band_of(floor.back()) + bands_of_headroom;
    });
  }
  if (!cut_off.empty()) draw_layer(drawing, cut_off, cut_off_colour, "#9aa1ab", false);
  for (auto first = floor.begin(); first != floor.end();) {
    const auto end = std::ranges::upper_bound(floor, band_of(*first), {}, band_of);
    const float bands_up = band_of(*first) - band_of(floor.front());
    const float rise = bands_up / std::max(band_of(floor.back()) - band_of(floor.front()), 8.0F);
    const glm::ivec3 rgb = glm::mix(Vec3(250, 250, 244), Vec3(168, 205, 160), rise);
    draw_layer(drawing, {first, end}, fmt::format("#{:02x}{:02x}{:02x}", rgb.x, rgb.y, rgb.z), "#3c4450",
               !heights && bands_up >= bands_of_headroom);
    first = end;
  }
}

void draw_name(LevelDrawing& drawing, std::string_view name, Vec3 position) {
  if (name.empty()) return;
  const Vec2 at = drawing.to_picture(position);
  const bool to_left = at.x > drawing.width_px - 120;
  drawing.elements += fmt::format(
      R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" font-family="sans-serif" font-size="12">{}</text>)"
      "\n",
      at.x + (to_left ? -9.0F : 9.0F), at.y + 4, to_left ? "end" : "start", xml_text(name));
}

void draw_markers(LevelDrawing& drawing, const world::Markers& markers, Heights heights) {
  for (const world::Cover& cover : markers.cover) {
    if (heights.contain(cover.position)) draw_box(drawing, cover, "cover", cover_colour, "none");
  }
  for (const world::Door& door : markers.doors) {
    if (!heights.contain(door.box.position)) continue;
    draw_box(drawing, door.box, door.open ? "open door" : "shut door", door.open ? "#fff" : door_colour,
             door_colour);
    draw_name(drawing, door.name, door.box.position);
  }
  for (std::size_t kind = symbols.size(); kind-- > 0;) {
    for (const world::Marker& marker : markers.*world::marker_lists[kind]) {
      if (heights.contain(marker.position)) draw_marker(drawing, symbols[kind], marker);
    }
  }
}

std::string LevelDrawing::svg(const std::string& overlay) const {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1:.0f}" viewBox="0 0 {0:.0f} {1:.0f}">)"
      "\n{2}{3}</svg>\n",
      width_px, height_px, elements, overlay);
}

LevelDrawing draw_level(const world::Level& level, const DrawingOptions& options) {
  LevelDrawing drawing = blank_drawing(options.view ? *options.view : default_view(level), options.size_px);
  const Islands islands(level, options.agent);
  if (islands.count() > 0)
    draw_floor(drawing, islands, islands.reached_from(starting_island(level, options.agent)),
               options.heights);
  if (options.markers) draw_markers(drawing, level.markers(), options.heights.value_or(Heights{}));
  return drawing;
}

}  // namespace packraid::content
