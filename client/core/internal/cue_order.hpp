#pragma once

#include <utility>
#include <vector>

#include "packraid/v1/session.pb.h"
#include "sim/session/views.hpp"
#include "wire/frames/datagram_frame.hpp"

namespace packraid::client {

/// Hands out each cue once and in order, though both lanes and a rejoin may repeat it.
class CueOrder {
 public:
  /// A frame of the stream has every cue up to its tick that the client may lack. Its cues must be unpacked.
  void take(const v1::Frame& frame, bool begins_epoch);
  /// One of the datagram lane may start after a gap, and then its cues come again later.
  void take(const wire::DatagramFrame& frame);

  /// Those that have been taken since the last call.
  std::vector<session::Cue> release() { return std::exchange(taken_, {}); }
  bool has_unreleased() const { return !taken_.empty(); }
  /// In the current epoch. Known only on a stream that has been offered a datagram lane.
  std::uint32_t last_number() const { return last_number_; }
  /// Every cue up to this tick has been taken.
  Ticks complete_through() const { return complete_through_; }

 private:
  void take_if_new(const v1::Cue& cue, Ticks frame_tick);

  std::vector<session::Cue> taken_;
  std::pair<std::uint32_t, std::uint32_t>
      newest_{};  ///< Its tick and number, which rise even through a reset.
  std::uint32_t last_number_ = 0;
  Ticks complete_through_{};
};

}  // namespace packraid::client
