#pragma once

#include <algorithm>

#include "sim/core/time.hpp"

namespace packraid::services {

/// How much of their time the ticking threads spend ticking, over about the last second.
class LoopLoad {
 public:
  explicit LoopLoad(int threads = 1) : threads_(threads) {}

  /// `took` is what the tick would have taken with its sessions spread evenly over the threads.
  void add_tick(Micros took, int sessions_in_play) {
    constexpr double weight = 1.0 / ticks_per_second;
    // One long stall is no reason to turn players away for seconds afterwards.
    share_ += weight * (std::min(to_seconds(took) * ticks_per_second, 2.0) - share_);
    in_play_ += weight * (sessions_in_play - in_play_);
  }

  double share() const { return share_; }

  /// What the share would be with this many in play. A session costs nothing until its players come, so
  /// those still waiting are priced as the others are or, while those are few, at a usual cost.
  double share_with(int sessions) const {
    const double usual_share = 0.002 / threads_;
    constexpr double usual_weight = 10;
    const double each = (share_ + usual_weight * usual_share) / (in_play_ + usual_weight);
    return share_ + each * std::max(0.0, sessions - in_play_);
  }

 private:
  int threads_;
  double share_ = 0;
  double in_play_ = 0;
};

}  // namespace packraid::services
