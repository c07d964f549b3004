#pragma once

#include <cmath>
#include <vector>

#include "sim/world/internal/nav_link.hpp"
#include "sim/world/internal/sight.hpp"

namespace packraid::world {

/// Room that a body needs wherever its curve has its feet. A player steers itself, and so keeps to no one
/// curve.
struct ExtraRoom {
  float sideways_m = 0;
  float up_to_y = -INFINITY;
  float down_to_y = INFINITY;
};

/// Tells whether an agent's body can go along a curve without touching the level's triangles.
class BodySweep {
 public:
  BodySweep(const SightScene& scene, const AgentSize& size);

  /// What is lower than this above a floor is stepped over, as in a walk.
  float knee_m() const { return knee_m_; }
  bool is_clear(const LinkCurve& curve, ExtraRoom extra = {});

 private:
  bool rays_pass(const LinkCurve& curve, const CurvePoints& points) const;

  const SightScene& scene_;
  float radius_m_;
  float height_m_;
  float knee_m_;
  std::vector<const Triangle*> near_;
};

}  // namespace packraid::world
