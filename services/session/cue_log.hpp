#pragma once

#include <deque>
#include <ranges>
#include <span>

#include "packraid/v1/session.pb.h"
#include "sim/session/session.hpp"

namespace packraid::services {

/// The latest cues of a session, for the frames of all its peers and for those who rejoin.
class CueLog {
 public:
  using Iterator = std::deque<session::Cue>::const_iterator;
  using Range = std::ranges::subrange<Iterator>;

  /// `cues` are those that players may be shown after the session's latest tick.
  void add(const session::Session& session, std::span<const session::Cue> cues);
  /// Whether no cue after this tick has been dropped.
  bool reaches_back_to(Ticks tick) const { return tick >= last_dropped_; }
  /// Those after `since`, up to the frame's tick.
  void write_since(Ticks since, v1::Frame& frame) const;
  /// Of the epoch's last cue up to that tick, or 0.
  std::uint32_t last_number(Ticks tick = Ticks::max()) const;
  /// The epoch's cues with a higher number, as far as they are kept.
  Range after(std::uint32_t number) const;

 private:
  Iterator first_after(Ticks tick) const;

  std::deque<session::Cue> cues_;
  Ticks last_dropped_{};
  std::uint32_t epoch_ = 0;
  Ticks epoch_began_{};
};

}  // namespace packraid::services
