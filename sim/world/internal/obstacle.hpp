#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "sim/world/internal/surface.hpp"

namespace packraid::world {

/// Ground that an agent's feet must stay out of though the navmesh allows it: a convex outline, between two
/// heights. The navmesh is shared by sessions, so what only one of them has is kept beside it as these.
class Obstacle {
 public:
  /// The cover, widened by the agent's radius.
  Obstacle(const PlacedCover& placed, const AgentSize& size);
  /// An octagon around the zone.
  explicit Obstacle(const Zone& zone);

  struct Entry {
    float fraction;  ///< Of the way from one point to the other.
    Vec2 normal;     ///< Of the side that is met.
  };
  /// Of a line short enough that the floor under it has one slope.
  std::optional<Entry> entry(Vec3 from, Vec3 to) const;
  /// Of a straight walk of any length, up and down whatever floor it crosses.
  bool blocks(const Surface& surface, const NavPoint& from, Vec3 to) const;
  bool contains(Vec3 point) const;
  /// If the point is inside, pulls the nearest side in to it.
  void shrink_to_release(Vec3 point);

  /// Seen from above. A line whose ends are both beyond one side does not meet the obstacle.
  bool is_beyond(int side, Vec3 point) const { return outside(side, point) >= 0; }

  int sides() const { return sides_; }
  /// Just outside the corner that follows a side.
  Vec3 corner(int side) const;
  /// Just outside a side, straight across from a point.
  Vec3 exit(int side, Vec3 point) const;
  Bounds bounds() const;

 private:
  static constexpr int max_sides = 8;

  struct Crossing {
    Entry in;
    float out;
  };
  /// Seen from above.
  std::optional<Crossing> crossing(Vec3 from, Vec3 to) const;
  bool spans(float y, float other_y) const {
    return std::max(y, other_y) > low_ && std::min(y, other_y) < high_;
  }
  float outside(int side, Vec3 point) const {
    return glm::dot(normals_[side], flat(point - centre_)) - offsets_[side];
  }

  Vec3 centre_;
  float low_;
  float high_;
  int sides_;
  std::array<Vec2, max_sides> normals_{};
  std::array<float, max_sides> offsets_{};
};

/// How far along `direction` a ray meets the box of some cover, if within `range` lengths of it.
std::optional<float> ray_into(const PlacedCover& placed, Vec3 from, Vec3 direction, float range);

}  // namespace packraid::world
