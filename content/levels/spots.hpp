#pragma once

#include <optional>
#include <vector>

#include "content/levels/islands.hpp"

namespace packraid::content {

/// How far from the middle of play markers are placed, seen from above.
constexpr float play_radius_m = 50;

/// A candidate for a marker.
struct Spot {
  world::NavPoint point;
  bool roomy = false;
  /// It is on the largest ground where as many agents as possible can all come and go.
  bool common = false;
  float walk_m = 0;  ///< From the first player spawn.
};

/// Spots spread evenly over the floor of `region` near `heart`, clear of the terrain's cover and doors. The
/// common ground is that near `start`, if there is one.
std::vector<Spot> spots_around(const world::Terrain& terrain, const Islands& islands, const IslandSet& region,
                               const world::NavPoint& heart, std::optional<world::NavPoint> start);

/// Fills in how far each spot is, drops those that cannot be got to, and puts the nearest first.
void measure_walks(const world::Terrain& terrain, world::Agent agent, const world::NavPoint& start,
                   int max_nodes, std::vector<Spot>& spots);

/// The spots from which every agent has a way to `start`. With `past_doors`, also while the terrain's doors
/// stay as they are.
std::vector<Spot> spots_leading_to(const world::Terrain& terrain, Vec3 start, std::vector<Spot> spots,
                                   bool past_doors);

}  // namespace packraid::content
