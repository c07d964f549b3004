#include "services/session/cpu_time.hpp"

#include <algorithm>

#include "services/common/cpu_clock.hpp"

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
    when_asked = cpu_time_of(CLOCK_THREAD_CPUTIME_ID);
    asked_at = now;
  }
  latest = std::max(latest, when_asked + (now - asked_at));
  return std::chrono::floor<Micros>(latest);
}

}  // namespace packraid::services
