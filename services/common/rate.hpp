#pragma once

#include <algorithm>
#include <chrono>

namespace packraid::services {

/// Allows so many things a second, and `burst` seconds' worth at once, as arrive after a stall.
class Rate {
 public:
  using Time = std::chrono::steady_clock::time_point;

  explicit Rate(int per_second, std::chrono::seconds burst = std::chrono::seconds(10))
      : cost_(Time::duration(std::chrono::seconds(1)) / per_second), burst_(burst) {}

  /// Whether one more is allowed. One that is refused costs nothing.
  bool take(Time now) {
    const Time paid = std::max(paid_until_, now) + cost_;
    if (paid > now + burst_) return false;
    paid_until_ = paid;
    return true;
  }
  /// Whether it is as good as new.
  bool rested(Time now) const { return paid_until_ <= now; }

 private:
  Time::duration cost_;
  std::chrono::seconds burst_;
  Time paid_until_;
};

}  // namespace packraid::services
