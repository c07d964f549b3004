#pragma once

#include <algorithm>

#include "sim/core/time.hpp"

namespace packraid::services {

/// The raid clock. It runs only as far as a limit that the ledger has stored, a moment ahead, and a restart
/// goes on from that limit. So it never goes back, and it stands still whenever the ledger cannot commit.
class RaidClock {
 public:
  RaidClock(Millis stored, double scale, Micros real)
      : scale_(scale), start_(stored), limit_(stored), started_(real) {}

  Millis read(Micros real) const { return std::min(running(real), limit_); }
  double scale() const { return scale_; }

  /// The limit to store in a commit that is made at `now`.
  Millis limit_after(Millis now) const { return now + from_seconds<Millis>(to_seconds(lead()) * scale_); }
  void limit_stored(Millis limit, Micros real) {
    if (running(real) > limit_) {
      start_ = limit_;
      started_ = real;
    }
    limit_ = limit;
  }

  /// How far ahead the limit is kept, in real time. A crash skips at most this much.
  Micros lead() const { return from_seconds<Micros>(std::clamp(2 / scale_, 0.2, 2.0)); }
  /// The real time from now until the clock reads `time`, or `max_wait` if that is sooner.
  Micros until(Millis time, Micros real, Micros max_wait) const {
    const double seconds = std::clamp(to_seconds(time - read(real)) / scale_, 0.0, to_seconds(max_wait));
    return std::chrono::ceil<Micros>(std::chrono::duration<double>(seconds));
  }

 private:
  Millis running(Micros real) const {
    return start_ + from_seconds<Millis>(to_seconds(real - started_) * scale_);
  }

  double scale_;
  Millis start_;
  Millis limit_;
  Micros started_;
};

}  // namespace packraid::services
