#pragma once

#include <bitset>
#include <optional>
#include <span>
#include <vector>

#include "sim/world/internal/corridor.hpp"
#include "sim/world/internal/obstacle.hpp"
#include "sim/world/internal/outcode.hpp"

namespace packraid::world {

/// All cover, and a zone to avoid.
constexpr std::size_t max_obstacles = max_cover + 1;

/// Leads a path round the obstacles on it, by way of their corners. Holds a thread's working memory.
class Bypass {
 public:
  /// Whether a walk is open is remembered for this many stops. Only a path with hundreds of turns has more.
  static constexpr int max_remembered_stops = 512;

  explicit Bypass(int remembered_stops = max_remembered_stops);

  /// False if there is no way round near the path.
  bool run(const Surface& surface, std::span<const CorridorPoint> steps, std::span<const Obstacle> obstacles,
           Path& path);
  /// After a failed run: the polygon to keep the next search out of, so that it tries another way.
  std::optional<std::uint32_t> choke_point(const Surface& surface, std::span<const CorridorPoint> steps,
                                           std::span<const Obstacle> obstacles) const;

 private:
  enum class Use : std::uint8_t { unmet, met, has_stops };

  /// What holds for a stop through all the searches of one run.
  struct StopFacts {
    NavPoint inset;
    Outcode outcode;
    std::bitset<max_remembered_stops> tried;  ///< The walks from here, by the stop at which they end.
    std::bitset<max_remembered_stops> open;
  };

  void add_turns(const Surface& surface, std::span<const CorridorPoint> steps);
  void add_facts(const Surface& surface, std::span<const Obstacle> obstacles);
  bool add_corners_of_met(const Surface& surface, std::span<const Obstacle> obstacles);
  void add_wall_corners(const Surface& surface, const Obstacle& obstacle);
  bool connect(const Surface& surface, std::span<const Obstacle> obstacles);
  bool can_walk(const Surface& surface, int from, int to, std::span<const Obstacle> obstacles);
  bool meets_obstacle(const Surface& surface, int from, int to, std::span<const Obstacle> obstacles);

  int remembered_stops_;
  std::vector<Stop> stops_;       ///< The old path's turns, from start to goal, and then the corners.
  std::vector<StopFacts> facts_;  ///< Beside `stops_`.
  int goal_ = 0;
  std::vector<int> step_of_turn_;
  std::vector<NavPoint> corners_;
  std::vector<Use> uses_;  ///< By obstacle.
};

}  // namespace packraid::world
