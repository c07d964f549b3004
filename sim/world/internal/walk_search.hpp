#pragma once

#include <span>
#include <vector>

#include "sim/world/internal/bypass.hpp"
#include "sim/world/internal/corridor.hpp"

namespace packraid::world {

/// What holds for every part of one path.
struct PathJob {
  const Surface& surface;
  const PathOptions& options;
  std::span<const Obstacle> obstacles;      ///< That a walk goes round.
  std::span<const std::uint32_t> doorways;  ///< The polygons of the shut doors among those.
};

/// Finds a path on foot, round walls and obstacles. Holds a thread's working memory.
class WalkSearch {
 public:
  WalkSearch();

  /// Fills a path that is empty.
  PathOutcome run(const PathJob& job, const NavPoint& from, const NavPoint& to, Path& path);
  /// The polygons at which the last run found no way past an obstacle.
  std::span<const std::uint32_t> choke_points() const { return std::span(closed_).subspan(doorways_); }

 private:
  CorridorSearch search_;
  Bypass bypass_;
  std::vector<std::uint32_t> closed_;  ///< The doorways, and then the choke points.
  std::size_t doorways_ = 0;
};

}  // namespace packraid::world
