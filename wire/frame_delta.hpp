#pragma once

#include <span>
#include <vector>

#include "sim/core/result.hpp"
#include "wire/snapshot.hpp"

namespace packraid::v1 {
class Frame;
}

namespace packraid::wire {

constexpr std::size_t most_entities = 65'536;

/// Sets the frame's `removed` and `changes` to what turns `before` into `after`.
void write_delta(std::span<const EntityRow> before, std::span<const EntityRow> after, v1::Frame& frame);

/// `before` with the frame's `removed` and `changes` applied. Fails with MALFORMED_FRAME.
Result<std::vector<EntityRow>> apply_delta(std::span<const EntityRow> before, const v1::Frame& frame);

}  // namespace packraid::wire
