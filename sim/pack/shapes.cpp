#include "sim/pack/shapes.hpp"

#include <numbers>

namespace packraid::pack {

Vec2 turn_of(float degrees) {
  const double radians = degrees * std::numbers::pi / 180;
  return {std::cos(radians), std::sin(radians)};
}

}  // namespace packraid::pack
