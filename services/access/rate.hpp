#pragma once

#include <algorithm>
#include <chrono>

namespace packraid::services {

/// Allows so many things a second, and up to ten seconds' worth at once, as arrive after a stall.
class Rate {
 public:
  using Time = std::chrono::steady_clock::time_point;
  static constexpr std::chrono::seconds burst{10};

  explicit Rate(int per_second) : cost_(Time::duration(std::chrono::seconds(1)) / per_second) {}

  /// Whether one more is allowed. One that is refused costs nothing.
  bool take(Time now) {
    const Time paid = std::max(paid_until_, now) + cost_;
    if (paid > now + burst) return false;
    paid_until_ = paid;
    return true;
  }
  /// Whether it is as good as new.
  bool rested(Time now) const { return paid_until_ <= now; }

 private:
  Time::duration cost_;
  Time paid_until_;
};

}  // namespace packraid::services
