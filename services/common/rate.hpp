#pragma once

#include <algorithm>
#include <chrono>

namespace packraid::services {

/// Allows so many things a second, and `burst` seconds' worth at once, as arrive after a stall.
class Rate {
 public:
  using Time = std::chrono::steady_clock::time_point;

  explicit Rate(int per_second, std::chrono::seconds burst = std::chrono::seconds(10))
      : Rate(Time::duration(std::chrono::seconds(1)) / per_second, burst) {}
  /// One thing in each `interval`.
  Rate(Time::duration interval, std::chrono::seconds burst) : cost_(interval), burst_(burst) {}

  /// Whether one more is allowed. One that is refused costs nothing.
  bool take(Time now) {
    if (next_allowed(now) > now) return false;
    paid_until_ = std::max(paid_until_, now) + cost_;
    return true;
  }
  /// When `take` would next succeed.
  Time next_allowed(Time now) const { return std::max(now, std::max(paid_until_, now) + cost_ - burst_); }
  /// Whether it is as good as new.
  bool rested(Time now) const { return paid_until_ <= now; }

 private:
  Time::duration cost_;
  std::chrono::seconds burst_;
  Time paid_until_;
};

}  // namespace packraid::services
