#include "services/session/cpu_time.hpp"

#include <algorithm>
#include <ctime>

namespace packraid::services {

/// Asking the kernel costs 2% of a small session's tick, so for a moment after that, real time stands in.
Micros thread_cpu_time() {
  using Clock = std::chrono::steady_clock;
  constexpr Micros max_time_between_asks{500};
  thread_local Clock::time_point asked_at;
  thread_local Clock::duration when_asked{};
  thread_local Clock::duration latest{};

  const Clock::time_point now = Clock::now();
  if (now - asked_at > max_time_between_asks) {
    timespec used{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    when_asked = std::chrono::seconds(used.tv_sec) + std::chrono::nanoseconds(used.tv_nsec);
    asked_at = now;
  }
  latest = std::max(latest, when_asked + (now - asked_at));
  return std::chrono::floor<Micros>(latest);
}

}  // namespace packraid::services
