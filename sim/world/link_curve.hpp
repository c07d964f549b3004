#pragma once

#include "sim/world/level.hpp"

namespace packraid::world {

/// The way that feet take along a link: straight seen from above, and from the side up, level and down, of
/// which any may have no length. The bake has checked that the agent's body is clear of the level all along.
struct LinkCurve {
  LinkKind kind{};
  Vec3 from{};
  Vec3 to{};
  float top_y = 0;       ///< The height of the level part. Neither end is higher.
  float rise_share = 0;  ///< How much of the distance seen from above goes by on the way up,
  float fall_share = 0;  ///< and on the way down.

  /// The sum of the three parts, each measured straight.
  float length_m() const;
  /// Exactly `from` at 0 and `to` at 1. With `share` growing evenly, a climber's speed is even, a leap slows
  /// as it rises, and a fall gathers speed.
  Vec3 at(float share) const;
};

/// The curve of the agent's link between exactly these points: the two corners of a path's crossing, or the
/// ends of one of `Level::links(agent)`. Other points get a plain curve of that kind, which nothing has
/// checked. It costs a binary search.
LinkCurve curve_of(const Level& level, Agent agent, LinkKind kind, Vec3 from, Vec3 to);

}  // namespace packraid::world
