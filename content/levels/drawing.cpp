#include "content/levels/drawing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "content/levels/placement.hpp"
#include "content/levels/reach.hpp"
#include "sim/world/shapes.hpp"

namespace packraid::content {
namespace {

using world::FloorPolygon;

constexpr float height_band_m = 0.5F;

/// How each of `world::marker_lists` is drawn.
struct Symbol {
  const char* label;
  const char* colour;
  float radius_px;
};
constexpr std::array<Symbol, world::marker_lists.size()> symbols = {{{"player spawn", "#1668dc", 5},
                                                                     {"pack spawn", "#d4380d", 6},
                                                                     {"waypoint", "#722ed1", 3.5F},
                                                                     {"container", "#ad6800", 4},
                                                                     {"hold post", "#08979c", 4},
                                                                     {"core", "#fadb14", 7},
                                                                     {"place", "#c41d7f", 6}}};

std::string xml_text(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '<' || c == '>' || c == '&')
      escaped += fmt::format("&#{};", static_cast<int>(c));
    else
      escaped += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
  }
  return escaped;
}

world::Bounds default_view(const world::Level& level) {
  world::Bounds view = played_part(level);
  for (const auto list : world::marker_lists) {
    for (const world::Marker& marker : level.markers().*list)
      view = world::merged(view, {marker.position, marker.position});
  }
  return world::grown(view, Vec3(0.5F + world::width_of(view) / 50));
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

bool is_in_picture(const LevelDrawing& drawing, const FloorPolygon& polygon) {
  Vec2 min(INFINITY);
  Vec2 max(-INFINITY);
  for (const Vec3 corner : polygon.corners) {
    min = glm::min(min, drawing.to_picture(corner));
    max = glm::max(max, drawing.to_picture(corner));
  }
  return max.x >= 0 && max.y >= 0 && min.x <= drawing.width_px && min.y <= drawing.height_px;
}

/// Floor that is cut off goes underneath, in grey, so that roofs hide nothing. The rest is darker as it
/// rises.
void draw_floor(LevelDrawing& drawing, const world::Level& level, world::Agent agent) {
  std::vector<FloorPolygon> floor = level.floor(agent);
  std::erase_if(floor, [&](const FloorPolygon& polygon) { return !is_in_picture(drawing, polygon); });
  const int main = starting_island(level, agent);
  const auto layer_of = [&](const FloorPolygon& polygon) {
    return polygon.island == main ? std::round(polygon.centre.y / height_band_m) : -INFINITY;
  };
  std::ranges::stable_sort(floor, {}, layer_of);
  const auto first_joined = std::ranges::find(floor, main, &FloorPolygon::island);

  for (auto polygon = floor.begin(); polygon != floor.end();) {
    const float layer = layer_of(*polygon);
    std::string faces;
    std::string walls;
    for (; polygon != floor.end() && layer_of(*polygon) == layer; ++polygon) {
      const std::vector<Vec3>& corners = polygon->corners;
      faces += outline(drawing, corners);
      for (std::size_t i = 0; i < corners.size(); ++i) {
        if (polygon->walls[i])
          walls += move_or_line(drawing, 'M', corners[i]) +
                   move_or_line(drawing, 'L', corners[(i + 1) % corners.size()]);
      }
    }
    std::string fill = "#b9bec6";
    const bool joined = layer != -INFINITY;
    if (joined) {
      const float lowest = layer_of(*first_joined);
      const float rise = (layer - lowest) / std::max(layer_of(floor.back()) - lowest, 8.0F);
      const glm::ivec3 rgb = glm::mix(Vec3(250, 250, 244), Vec3(168, 205, 160), rise);
      fill = fmt::format("#{:02x}{:02x}{:02x}", rgb.x, rgb.y, rgb.z);
    }
    drawing.elements +=
        fmt::format(R"(<path d="{0}" fill="{1}" stroke="{1}" stroke-width="0.6" stroke-linejoin="round"/>)"
                    "\n",
                    faces, fill);
    if (!walls.empty())
      drawing.elements += fmt::format(R"(<path d="{}" fill="none" stroke="{}" stroke-linecap="round"/>)"
                                      "\n",
                                      walls, joined ? "#3c4450" : "#9aa1ab");
  }
}

void draw_cover(LevelDrawing& drawing, const world::Cover& cover) {
  const Vec2 axis = world::x_axis_of(cover);
  const Vec3 x = Vec3(axis.x, 0, axis.y) * (cover.size.x / 2);
  const Vec3 z = Vec3(-axis.y, 0, axis.x) * (cover.size.z / 2);
  const Vec3 at = cover.position;
  const Vec3 corners[] = {at - x - z, at + x - z, at + x + z, at - x + z};
  drawing.elements += fmt::format(R"(<path d="{}" fill="#8c6d46"><title>cover</title></path>)"
                                  "\n",
                                  outline(drawing, corners));
}

void draw_marker(LevelDrawing& drawing, const Symbol& symbol, const world::Marker& marker) {
  const Vec2 at = drawing.to_picture(marker.position);
  drawing.elements += fmt::format(
      R"svg(<circle cx="{:.1f}" cy="{:.1f}" r="{}" fill="{}" stroke="#222" stroke-width="0.7"><title>{} ({:.1f}, {:.1f}, {:.1f})</title></circle>)svg"
      "\n",
      at.x, at.y, symbol.radius_px, symbol.colour, symbol.label, marker.position.x, marker.position.y,
      marker.position.z);
  if (marker.name.empty()) return;
  const bool to_left = at.x > 0.8F * drawing.width_px;
  drawing.elements += fmt::format(
      R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" font-family="sans-serif" font-size="12">{}</text>)"
      "\n",
      at.x + (to_left ? -9.0F : 9.0F), at.y + 4, to_left ? "end" : "start", xml_text(marker.name));
}

}  // namespace

std::string LevelDrawing::svg(const std::string& overlay) const {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1:.0f}" viewBox="0 0 {0:.0f} {1:.0f}">)"
      "\n{2}{3}</svg>\n",
      width_px, height_px, elements, overlay);
}

LevelDrawing draw_level(const world::Level& level, const DrawingOptions& options) {
  const world::Bounds view = options.view ? *options.view : default_view(level);
  LevelDrawing drawing{.px_per_m = options.size_px / std::max(world::width_of(view), 1.0F),
                       .origin = flat(view.min)};
  drawing.width_px = std::round(drawing.to_picture(view.max).x);
  drawing.height_px = std::round(drawing.to_picture(view.max).y);
  drawing.elements = fmt::format(R"(<rect width="{}" height="{}" fill="#d3d7dd"/>)"
                                 "\n",
                                 drawing.width_px, drawing.height_px);
  draw_floor(drawing, level, options.agent);
  if (!options.markers) return drawing;
  for (const world::Cover& cover : level.markers().cover) draw_cover(drawing, cover);
  for (std::size_t kind = symbols.size(); kind-- > 0;) {
    for (const world::Marker& marker : level.markers().*world::marker_lists[kind])
      draw_marker(drawing, symbols[kind], marker);
  }
  return drawing;
}

std::string svg_with_legend(const world::Level& level) {
  constexpr float strip_px = 28;
  LevelDrawing drawing = draw_level(level);
  const float y = drawing.height_px + strip_px / 2;
  drawing.width_px = std::max(drawing.width_px, DrawingOptions{}.size_px);
  std::string legend = fmt::format(
      R"(<g font-family="sans-serif" font-size="12"><rect y="{}" width="{}" height="{}" fill="#fff"/>)",
      drawing.height_px, drawing.width_px, strip_px);
  drawing.height_px += strip_px;
  float x = 14;
  for (std::size_t kind = 0; kind < symbols.size(); ++kind) {
    if ((level.markers().*world::marker_lists[kind]).empty()) continue;
    legend += fmt::format(R"(<circle cx="{}" cy="{}" r="5" fill="{}"/><text x="{}" y="{}">{}</text>)", x, y,
                          symbols[kind].colour, x + 9, y + 4, symbols[kind].label);
    x += 100;
  }
  const float bar_m = std::pow(10.0F, std::floor(std::log10(150 / drawing.px_per_m)));
  const float bar_start = drawing.width_px - 10 - bar_m * drawing.px_per_m;
  legend += fmt::format(
      R"(<path d="M{:.1f} {}H{}" stroke="#222" stroke-width="3"/><text x="{:.1f}" y="{}" text-anchor="end">{} m</text></g>)"
      "\n",
      bar_start, y, drawing.width_px - 10, bar_start - 6, y + 4, bar_m);
  return drawing.svg(legend);
}

}  // namespace packraid::content
