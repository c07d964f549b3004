#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>

// The whole numbers in which clients are told places and angles.
namespace packraid {

constexpr std::int32_t steps_per_turn = 1024;
constexpr float steps_per_radian = steps_per_turn / (2 * std::numbers::pi_v<float>);

inline std::int32_t to_centimetres(float metres) {
  return static_cast<std::int32_t>(std::lrint(metres * 100));
}

inline std::int32_t to_steps(float radians) {
  return static_cast<std::int32_t>(std::lrint(radians * steps_per_radian));
}

/// From 0 to 1023.
inline std::int32_t to_yaw(float radians) { return to_steps(radians) & (steps_per_turn - 1); }

}  // namespace packraid
