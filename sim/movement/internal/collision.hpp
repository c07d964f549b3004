#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

#include "sim/movement/controller.hpp"

// The body against triangles. It is an upright cylinder that begins a step's height above the feet, on a cone
// that tapers down to them. Walls push the cylinder sideways, and floors lift the cone. The order of every
// sum and product here is part of the specification.
namespace packraid::movement {

/// Halves go up, which every language can say in the same way.
inline std::int32_t rounded(double value) { return static_cast<std::int32_t>(std::floor(value + 0.5)); }

struct Body {
  Body(const Rules& rules, bool crouched)
      : radius(rules.radius),
        height(crouched ? rules.crouch_height : rules.height),
        step_height(rules.step_height),
        max_slope(rules.max_slope) {}

  double radius;
  double height;
  double step_height;
  double max_slope;
};

/// A point of a triangle, seen from above, and the square of its distance from the body's axis.
struct Nearest {
  double x = 0;
  double z = 0;
  double squared = 0;
};

struct Floor {
  std::optional<std::int32_t> height;  ///< At which the feet would rest.
  bool underfoot = false;              ///< Some floor is straight below them, within a step.
};

/// What a body can touch in one stride from a place.
class Nearby {
 public:
  /// A thread uses one at a time, since it borrows the thread's list.
  Nearby(const Body& body, const Surroundings& around, Point from);

  /// The nearest point of anything that reaches into the cylinder.
  std::optional<Nearest> wall_at(Point feet) const;
  Floor floor_at(Point feet) const;

 private:
  const Body& body_;
  std::vector<Triangle>& triangles_;
};

/// How far the box is from the cylinder's axis, squared. Empty if it is wholly above or below.
std::optional<double> squared_distance_to(const Box& box, const Body& body, Point feet);

}  // namespace packraid::movement
