#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

#include "content/levels/drawing.hpp"
#include "content/levels/islands.hpp"

// What the picture of a whole level and those of its storeys are both made of.
namespace packraid::content {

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
constexpr const char* cover_colour = "#8c6d46";
constexpr const char* door_colour = "#e8590c";
constexpr const char* cut_off_colour = "#b9bec6";

std::string xml_text(std::string_view text);
/// What a viewer shows when the pointer rests on an element.
std::string tooltip(std::string_view what, Vec3 position);
std::string move_or_line(const LevelDrawing& drawing, char command, Vec3 point);
std::string outline(const LevelDrawing& drawing, std::span<const Vec3> corners);

/// The floor around the markers, without the rest of a vast ground plane.
world::Bounds default_view(const world::Level& level);
LevelDrawing blank_drawing(const world::Bounds& view, float size_px);

/// Floor that is not `reached` goes underneath, in grey, so that roofs hide nothing. The rest is darker as it
/// rises. With no `heights`, upper floors let those below show through, and roofs over them all are left out.
void draw_floor(LevelDrawing& drawing, const Islands& islands, const IslandSet& reached,
                std::optional<Heights> heights);
/// With cover and doors.
void draw_markers(LevelDrawing& drawing, const world::Markers& markers, Heights heights);
void draw_name(LevelDrawing& drawing, std::string_view name, Vec3 position);

}  // namespace packraid::content
