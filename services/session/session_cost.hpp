#pragma once

#include <optional>

#include "services/session/cpu_time.hpp"

namespace packraid::services {

/// What a session is to do in one turn.
struct TurnPlan {
  int ticks = 1;  ///< More while it catches up.
  bool with_status = false;
};

struct TurnCost {
  Micros whole{};
  Micros status{};  ///< The part that went into making and sending its status.
};

/// What one session's ticks cost, and how many it is behind the host.
class SessionCost {
 public:
  void charge(const TurnPlan& plan, const TurnCost& cost);
  /// Of a tick, over about the last eight, with its messages and statuses.
  Micros average() const { return average_; }
  /// What answering the calls for its status is expected to take.
  Micros status_cost() const;
  /// Whether one of its ticks has lately taken as long as the host's, or two have each taken half of that.
  bool is_slow() const;

  // Once in each of the host's ticks, one of these two.
  /// It may use `allowance` a tick, which is less than it needs. Returns whether it has saved up for a tick.
  bool save_up(Micros allowance);
  void lift_limit() { saved_.reset(); }

  /// Returns whether that is news: the first in a minute of its own ticks.
  bool sit_out();
  int ticks_behind() const { return behind_; }

  int ticks_waited_for_status = 0;

 private:
  Micros average_{};
  std::optional<Micros> status_cost_;
  std::optional<Micros> saved_;  ///< Only while it is limited.
  int long_tick_score_ = 0;
  int behind_ = 0;
  int ticks_until_news_ = 0;
};

}  // namespace packraid::services
