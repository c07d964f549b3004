#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "sim/world/shapes.hpp"
#include "sim/world/terrain.hpp"

// Cheap tests that rule most cover out, so that the exact ones are made for few pieces. Each errs by
// centimetres or more on the side of keeping a piece, so no answer depends on them.
namespace packraid::world {

/// More than the distance from its centre to a corner, when it is widened by `radius_m`.
inline float reach_of(const PlacedCover& placed, float radius_m) {
  return (placed.cover.size.x + placed.cover.size.z) / 2 + 2 * radius_m;
}

/// False if the cover is plainly outside the box round a line that is widened by `radius_m`.
inline bool may_meet(const PlacedCover& placed, float radius_m, Vec3 from, Vec3 to) {
  const Vec2 centre = flat(placed.cover.position);
  const Vec2 gap = glm::max(glm::min(flat(from), flat(to)) - centre, centre - glm::max(flat(from), flat(to)));
  return std::max(gap.x, gap.y) <= reach_of(placed, radius_m);
}

/// The pieces that may touch a point or a line, in their order.
class NearbyCover {
 public:
  NearbyCover(std::span<const PlacedCover> cover, float radius_m, Vec3 point) {
    keep(cover, [&](const PlacedCover& placed) {
      const Vec2 offset = flat(placed.cover.position - point);
      return std::max(std::fabs(offset.x), std::fabs(offset.y)) <= reach_of(placed, radius_m);
    });
  }

  /// The line is taken to go on past both ends.
  NearbyCover(std::span<const PlacedCover> cover, float radius_m, Vec3 from, Vec3 to) {
    constexpr float rounding_share = 1e-5F;
    constexpr float min_length_m = 1e-6F;  // The square of a far shorter one rounds to zero.
    const Vec2 line = flat(to - from);
    const float length = glm::length(line) + min_length_m;
    const float widened_m = radius_m + rounding_share * length;
    keep(cover, [&](const PlacedCover& placed) {
      return std::fabs(cross(line, flat(placed.cover.position - from))) <=
             reach_of(placed, widened_m) * length;
    });
  }

  bool empty() const { return count_ == 0; }
  const PlacedCover* const* begin() const { return pieces_.data(); }
  const PlacedCover* const* end() const { return pieces_.data() + count_; }

 private:
  /// With no branch on the answer, which follows no pattern.
  template <class Test>
  void keep(std::span<const PlacedCover> cover, Test is_near) {
    std::size_t count = 0;
    for (const PlacedCover& placed : cover) {
      pieces_[count] = &placed;
      count += static_cast<std::size_t>(is_near(placed));
    }
    count_ = count;
  }

  std::array<const PlacedCover*, max_cover> pieces_;
  std::size_t count_ = 0;
};

}  // namespace packraid::world
