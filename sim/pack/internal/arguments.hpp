#pragma once

#include <cmath>

#include "sim/pack/enemies.hpp"

// The limits on what a game may pass in.
namespace packraid::pack {

/// False for NaN, as every comparison here is.
inline bool is_within(Vec3 point, float limit_m) {
  return std::abs(point.x) <= limit_m && std::abs(point.y) <= limit_m && std::abs(point.z) <= limit_m;
}

/// The margin leaves room for an eye above the highest floor that a level may have.
inline bool is_near_level(Vec3 point) { return is_within(point, 2 * world::farthest_coordinate_m); }

/// Large enough for any game, and small enough that sums and squares neither overflow nor lose all precision.
constexpr float max_quantity = 1e6F;
inline bool is_quantity(float value) { return value >= 0 && value <= max_quantity; }

inline bool is_duration(Ticks span) { return span >= Ticks{} && span <= max_duration; }

/// Fails with BAD_ENEMY_TYPE or BAD_SETTINGS, naming the field at fault.
Status check_config(const Config& config, const world::Level& level);

}  // namespace packraid::pack
