#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <span>

#include "sim/world/internal/obstacle.hpp"

namespace packraid::world {

/// Which sides of each piece of cover a point is beyond, as in Cohen and Sutherland's clipping of lines. A
/// search tries many lines between few points, and two of these rule out most pieces for a line at once.
class Outcode {
 public:
  Outcode(std::span<const Obstacle> obstacles, Vec3 point) {
    for (std::size_t i = 0; i < std::min(obstacles.size(), max_cover); ++i) {
      for (int side = 0; side < std::ssize(beyond_); ++side)
        beyond_[side] |= std::uint64_t{obstacles[i].is_beyond(side, point)} << i;
    }
  }

  /// The first of `count` obstacles for which `meets(index)` holds. It is not asked of those that the line
  /// from here to the other point plainly passes.
  template <class Meets>
  std::optional<std::size_t> first_met(const Outcode& other, std::size_t count, Meets meets) const {
    std::uint64_t passed = 0;
    for (std::size_t side = 0; side < beyond_.size(); ++side) passed |= beyond_[side] & other.beyond_[side];
    // With every bit set, the index is that of a zone that follows the most cover there can be.
    for (std::size_t i = std::countr_one(passed); i < count; i = std::countr_one(passed)) {
      if (meets(i)) return i;
      if (i == max_cover) break;
      passed |= std::uint64_t{1} << i;
    }
    return std::nullopt;
  }

 private:
  static_assert(max_cover == 64);
  std::array<std::uint64_t, 4> beyond_{};  ///< By side, a bit for each obstacle.
};

}  // namespace packraid::world
