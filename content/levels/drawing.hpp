#pragma once

#include <array>
#include <cmath>
#include <optional>
#include <string>

#include "sim/world/level.hpp"

namespace packraid::content {

/// From the first up to, but not including, the second.
struct Heights {
  float low_m = -INFINITY;
  float high_m = INFINITY;

  bool contain(Vec3 point) const { return point.y >= low_m && point.y < high_m; }
};

struct DrawingOptions {
  float size_px = 900;  ///< Of the longer side.
  /// The part to show. By default, the floor around the markers, without the rest of a vast ground plane.
  std::optional<world::Bounds> view;
  world::Agent agent = 0;
  bool markers = true;             ///< With the level's own cover and doors.
  std::optional<Heights> heights;  ///< Of the floor to show. By default, upper floors are translucent.
};

/// A level from above, with X to the right and Z down the picture.
struct LevelDrawing {
  float width_px = 0;
  float height_px = 0;
  float px_per_m = 1;
  Vec2 origin{};  ///< The world's X and Z at the top left corner.
  /// SVG elements on a light background, with no ids or style sheet, so a page may hold several.
  std::string elements;

  Vec2 to_picture(Vec3 point) const { return (flat(point) - origin) * px_per_m; }
  /// A whole `<svg>`, with the caller's elements on top.
  std::string svg(const std::string& overlay = {}) const;
};

LevelDrawing draw_level(const world::Level& level, const DrawingOptions& options = {});

/// In order round a piece of cover or a door.
std::array<Vec3, 4> base_corners(const world::Cover& box);

}  // namespace packraid::content
