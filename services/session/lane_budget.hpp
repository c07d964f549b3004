#pragma once

#include <cstddef>
#include <cstdint>

#include "sim/core/time.hpp"
#include "wire/frames/datagram.hpp"

namespace packraid::services {

/// How many bytes a frame on one datagram lane may have. It falls by a quarter when the link shows a queue or
/// heavy loss, and creeps back up while it does not. The odd lost packet of a radio link is not congestion.
class LaneBudget {
 public:
  static constexpr std::size_t min_bytes = 200;

  struct Acknowledgement {
    Ticks sent_at{};
    std::size_t bytes = 0;
    std::uint32_t frames_sent = 0;  ///< Up to that frame.
    std::uint32_t frames_received = 0;
  };

  std::size_t bytes() const { return bytes_; }
  /// For each frame that is acknowledged, in order. Its clock must go on while the game stands still.
  void learn(const Acknowledgement& frame, Ticks now);

 private:
  bool shows_a_queue(Ticks round_trip, Ticks now);
  bool shows_heavy_loss(const Acknowledgement& frame);

  std::size_t bytes_ = wire::max_datagram_payload;
  Ticks cut_at_{};
  Ticks learnt_at_ = Ticks::min();
  int slow_in_a_row_ = 0;
  // The shortest round trip of this period and of the one before, so that a longer route is learnt in time.
  Ticks period_began_{};
  Ticks shortest_ = Ticks::max();
  Ticks shortest_before_ = Ticks::max();
  Acknowledgement loss_counted_to_;
};

}  // namespace packraid::services
