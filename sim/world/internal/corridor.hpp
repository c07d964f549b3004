#pragma once

#include <span>
#include <vector>

#include "sim/world/internal/polygon_search.hpp"
#include "sim/world/internal/stops.hpp"
#include "sim/world/internal/surface.hpp"

namespace packraid::world {

/// A point at which a path enters a polygon or turns. `polygon` is the one that it goes on through.
struct CorridorPoint : NavPoint {
  bool turns = false;  ///< True at both ends too.
};

/// Room that a thread's working memory starts with, so that only a far longer path than usual allocates.
constexpr std::size_t usual_steps = 1024;

/// A turn, moved a little away from the wall corner that it is on. Rays then do not graze the corner, and a
/// walker who turns slightly early is not caught on the wrong side of it.
NavPoint wide_turn(const Surface& surface, std::span<const CorridorPoint> steps, std::size_t index);

/// Finds short ways across a navmesh, knowing nothing of cover. Holds a thread's working memory.
///
/// Detour measures from the middle of one polygon edge to the next, so on open ground its corridor wanders,
/// and the tightest line inside it bends round tile corners where there is no wall. Casting rays across those
/// bends and adopting the polygons they cross gives the straight line.
class CorridorSearch {
 public:
  CorridorSearch();

  /// Never enters the `closed` polygons. A reroute, of which there may be several, takes less trouble.
  PathOutcome run(const Surface& surface, const NavPoint& from, const NavPoint& to,
                  const PathOptions& options, std::span<const std::uint32_t> closed, bool is_reroute = false);

  /// After a search that found a way.
  const std::vector<CorridorPoint>& steps() const { return best_.steps; }
  float length_m() const { return best_.length_m; }

 private:
  struct Way {
    Corridor corridor;
    std::vector<CorridorPoint> steps;
    float length_m = 0;
  };
  struct Job {
    const Surface& surface;
    const NavPoint& from;
    const NavPoint& to;
    std::span<const std::uint32_t> closed;
  };

  PathOutcome search(const Job& job, int max_nodes, unsigned detour_options);
  bool pull_tight(const Job& job, Way& way);
  void straighten(const Job& job, int passes);
  bool cut_bends(const Job& job);
  void try_any_angle_search(const Job& job, int max_nodes);
  void try_other_corners(const Job& job, std::size_t max_corners);
  bool ray_reaches(const Job& job, const NavPoint& from, const NavPoint& to);

  PolygonSearch polygon_search_;
  Way best_;
  Way trial_;
  Way rival_;
  Corridor ray_;
  std::vector<NavPoint> corners_;
  std::vector<Stop> stops_;
  std::vector<std::size_t> corridor_index_;  ///< Of each step's polygon.
  Corridor polygons_ = Corridor(longest_corridor);
  std::vector<Vec3> turns_ = std::vector<Vec3>(longest_corridor);
  std::vector<Vec3> crossings_ = std::vector<Vec3>(longest_corridor);
};

}  // namespace packraid::world
