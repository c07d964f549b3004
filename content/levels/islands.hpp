#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sim/world/terrain.hpp"

namespace packraid::content {

/// For each island of an agent, whether it belongs.
using IslandSet = std::vector<bool>;

/// One agent's floor, and which of its islands lead to which. Cover and doors are ignored.
class Islands {
 public:
  Islands(const world::Level& level, world::Agent agent);

  /// The level with no cover and no doors.
  const world::Terrain& terrain() const { return terrain_; }
  world::Agent agent() const { return agent_; }
  const std::vector<world::FloorPolygon>& floor() const { return floor_; }
  int count() const { return static_cast<int>(points_.size()); }
  /// In the middle of its largest polygon.
  Vec3 point_on(int island) const { return points_[island].position; }
  std::optional<int> island_at(Vec3 point, world::Reach reach = {}) const;
  /// Each once.
  std::vector<int> islands_of(std::span<const world::Marker> markers) const;

  bool leads(int from, int to) const;
  IslandSet reached_from(int island) const;
  IslandSet reached_from(std::span<const world::Marker> markers) const;
  /// The islands that it leads to, and that lead back.
  IslandSet region_of(int island) const;
  /// Where play that starts on `island` goes on: there, unless that is a small place from which one drops
  /// into a much larger one.
  int main_island_from(int island) const;

  double area_m2(const IslandSet& set) const;
  std::vector<world::FloorPolygon> floor_of(const IslandSet& set) const;

 private:
  world::Terrain terrain_;
  world::Agent agent_;
  std::vector<world::FloorPolygon> floor_;
  std::vector<world::NavPoint> points_;  ///< One for each island. Its polygon is 0 if none was found.
};

}  // namespace packraid::content
