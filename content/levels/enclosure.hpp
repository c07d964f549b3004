#pragma once

#include <cstdint>

#include "sim/world/terrain.hpp"

namespace packraid::content {

/// What kind of place some floor is.
enum class Setting : std::uint8_t { outdoors, room, roof, underside, inside_block };

/// What rays meet from an eye: one upward, and eight to the sides.
struct Enclosure {
  int open_sides = 0;   ///< They meet nothing, or a sky box.
  int front_sides = 0;  ///< They meet the front of a face.
  int back_sides = 0;
  bool has_ceiling = false;
  bool ceiling_is_back = false;
  bool under_sky_box = false;  ///< The ceiling is far up, and the top of the level.

  /// Never `roof`, which depends on what lies below.
  Setting setting() const;
};

Enclosure enclosure_at(const world::Terrain& terrain, Vec3 eye);

}  // namespace packraid::content
