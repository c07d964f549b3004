#pragma once

#include <numbers>

#include "sim/core/random.hpp"
#include "sim/core/time.hpp"
#include "sim/core/vec.hpp"

namespace packraid::netsim {

/// A move at full speed, in any direction.
inline Vec2 random_heading(Random& random) {
  const double angle = random.between(0, 2 * std::numbers::pi);
  return {std::cos(angle), std::sin(angle)};
}

/// When a bot sends, within the period at which it does. Real clients are not in step with each other, or
/// with the server.
inline Micros random_phase(Random& random, Ticks period) {
  return Micros(random.below(std::chrono::floor<Micros>(period).count()));
}

}  // namespace packraid::netsim
