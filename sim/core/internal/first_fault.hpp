#pragma once

#include <utility>

#include "sim/core/fail.hpp"
#include "sim/core/time.hpp"

namespace packraid {

/// The base of a check of invariants. It keeps the first thing that is found broken.
class FirstFault {
 protected:
  explicit FirstFault(Ticks now) : now_(now) {}

  static bool is_between(int value, int low, int high) { return value >= low && value <= high; }

  template <class... Args>
  void require(bool holds, fmt::format_string<Args...> fault, Args&&... args) {
    if (holds || !status_) [[likely]]
      return;
    status_ = fail("BROKEN_INVARIANT", "tick {}: {}", now_.count(),
                   fmt::format(fault, std::forward<Args>(args)...));
  }

  bool found_fault() const { return !status_; }
  Status take_status() { return std::move(status_); }

 private:
  Ticks now_;
  Status status_;
};

}  // namespace packraid
