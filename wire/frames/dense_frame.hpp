#pragma once

#include <span>
#include <vector>

#include "sim/core/result.hpp"
#include "wire/frames/snapshot.hpp"

namespace packraid::v1 {
class Frame;
}

// Dense frames, which take about half the bytes of plain ones. docs/clients.md has the format.
namespace packraid::wire {

/// How entities moved in a stream's last frame. Both ends keep it, and expect them to go on so.
class MotionPredictor {
 public:
  /// As `write_delta`, but with `motion` for all that it can say. The frame must have its tick.
  void write(std::span<const EntityRow> before, std::span<const EntityRow> after, v1::Frame& frame);
  /// As `apply_delta`, for a dense frame or a plain one.
  Result<std::vector<EntityRow>> apply(std::span<const EntityRow> before, const v1::Frame& frame);

  friend bool operator==(const MotionPredictor&, const MotionPredictor&) = default;

 private:
  struct Stride {
    std::size_t row = 0;  ///< An index among the entities after that frame.
    std::int32_t x = 0;
    std::int32_t z = 0;

    friend bool operator==(const Stride&, const Stride&) = default;
  };

  void carry_on(const Stride& stride, std::uint32_t tick, EntityRow& row) const;
  void learn(std::span<const EntityRow> before, std::span<const EntityRow> after, std::uint32_t tick);

  std::vector<Stride> strides_;
  std::uint32_t tick_ = 0;
  std::uint32_t ticks_taken_ = 0;
};

/// Moves the frame's `cues` into its `dense_cues`.
void pack_cues(v1::Frame& frame);
/// And back. Fails with MALFORMED_FRAME.
Status unpack_cues(v1::Frame& frame);

}  // namespace packraid::wire
