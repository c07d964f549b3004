#pragma once

#include <span>
#include <vector>

#include "sim/world/internal/link_graph.hpp"
#include "sim/world/internal/polygon_search.hpp"
#include "sim/world/internal/walk_search.hpp"

namespace packraid::world {

/// Finds a path that takes links: Detour chooses them, and each stretch between two is a walk like any other.
/// Holds a thread's working memory.
class LinkSearch {
 public:
  struct Job {
    const PathJob& walk;
    const LinkGraph& graph;
    std::span<const Obstacle> obstacles;  ///< That block a link. Nobody opens a door in mid-air.
    NavPoint from;
    NavPoint to;
    float max_cost_m;  ///< Of a path that is worth having.
  };

  LinkSearch();

  /// Keeps out of `choke_points`, which an earlier walk could not pass. `blocked` may also mean that walking
  /// is better.
  PathOutcome run(const Job& job, WalkSearch& walk, std::span<const std::uint32_t> choke_points);
  /// After a run that found one.
  const Path& path() const { return path_; }

 private:
  bool close_blocked_links(const Job& job);
  float min_cost_m(const Job& job) const;
  PathOutcome join_by_walks(const Job& job, WalkSearch& walk);

  PolygonSearch search_;
  dtQueryFilter filter_;
  std::vector<std::uint32_t> closed_;
  std::vector<const NavLink*> chosen_;
  Path leg_;
  Path path_;
  float cost_m_ = 0;  ///< Of `path_`.
};

}  // namespace packraid::world
