#pragma once

#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include "sim/world/level.hpp"

namespace packraid::content {

constexpr std::size_t max_storeys = 32;

/// A band of heights whose floor can be shown in one picture from above.
struct Storey {
  float floor_m = 0;  ///< The height of most of its floor.
  float low_m = 0;    ///< Of the middles of its polygons, stairs included.
  float high_m = 0;
  float top_m = INFINITY;  ///< Feet at this height or above are on a later storey.
  float area_m2 = 0;
};

/// The storeys of some of a level's floor, lowest first. There is at least one, and open hills are only one.
std::vector<Storey> find_storeys(const world::Level& level, std::span<const world::FloorPolygon> floor);

/// The index of the storey that feet at this height are on.
std::size_t storey_at(std::span<const Storey> storeys, float feet_y);

}  // namespace packraid::content
