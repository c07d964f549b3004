#pragma once

#include <optional>

#include "sim/world/internal/body_sweep.hpp"
#include "sim/world/internal/geometry.hpp"

namespace packraid::world {

/// Chooses a curve between two points of an agent's navmesh that is in its power and that its body fits
/// along.
class CurveFitter {
 public:
  CurveFitter(const Geometry& geometry, Agent agent);

  /// No drop or leap that the bake finds goes further than this, seen from above,
  float max_distance_m() const;
  /// or further up or down.
  float max_rise_m() const;
  float max_fall_m() const;
  /// Less is a step.
  float min_fall_m() const;

  /// Whether a wall too high to leap stands just ahead of a point on the navmesh's edge.
  bool faces_wall(Vec3 from, Vec2 heading) const;
  /// How far a body goes from there until it is clear of the floor, if the floor ends.
  std::optional<float> run_off_m(Vec3 from, Vec2 heading) const;

  /// A drop if one will do, or else a leap.
  std::optional<LinkCurve> drop_or_leap(Vec3 from, Vec3 to, std::optional<float> run_off_m);
  /// For a link of the level's own, which goes as far as its author says.
  std::optional<LinkCurve> written(LinkKind kind, Vec3 from, Vec3 to);

 private:
  /// The two ends, and the heights of the triangles under them, which a navmesh only comes near to.
  struct Ends {
    Vec3 from, to;
    float from_floor_y, to_floor_y;

    float rise_m() const { return to_floor_y - from_floor_y; }
    float distance_m() const { return flat_distance(from, to); }
    float higher_y() const { return std::max({from.y, to.y, to_floor_y}); }
  };

  std::optional<float> floor_under(Vec3 point) const;
  float max_drift_m(float fall_m) const;
  std::optional<LinkCurve> drop(Vec3 from, Vec3 to, float run_off_m);
  std::optional<LinkCurve> leap(const Ends& ends, float max_top_y);
  std::optional<LinkCurve> jump(const Ends& ends);

  const SightScene& scene_;
  const AgentSize& size_;
  float cell_m_;
  float max_edge_m_;  ///< From the edge of the navmesh to that of the floor, or to a wall.
  bool jumps_;        ///< It is a player, which the controller moves.
  BodySweep sweep_;
};

}  // namespace packraid::world
