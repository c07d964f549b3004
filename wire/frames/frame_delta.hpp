#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "sim/core/result.hpp"
#include "wire/frames/snapshot.hpp"

namespace packraid::v1 {
class Frame;
}

namespace packraid::wire {

constexpr std::size_t max_entities = 65'536;

// Differences wrap round, so that every pair of values has one.
inline std::int32_t wrapping_minus(std::uint32_t a, std::uint32_t b) {
  return static_cast<std::int32_t>(a - b);
}
inline std::int32_t wrapping_plus(std::uint32_t a, std::uint32_t b) {
  return static_cast<std::int32_t>(a + b);
}

Error malformed_frame(const v1::Frame& frame, std::string_view what);

/// Sets the frame's `removed` and `changes` to what turns `before` into `after`.
void write_delta(std::span<const EntityRow> before, std::span<const EntityRow> after, v1::Frame& frame);

/// `before` with the frame's `removed` and `changes` applied. Fails with MALFORMED_FRAME.
Result<std::vector<EntityRow>> apply_delta(std::span<const EntityRow> before, const v1::Frame& frame);

}  // namespace packraid::wire
