#pragma once

#include <ctime>
#include <functional>

#include "sim/core/time.hpp"

namespace packraid::services {

/// Work is priced in CPU time, so that no session is blamed for a wait that another program caused.
using CpuClock = std::function<Micros()>;

/// What the calling thread has used so far. It is a system call, of about a microsecond.
inline Micros thread_cpu_time() {
  timespec used{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  return std::chrono::seconds(used.tv_sec) + Micros(used.tv_nsec / 1000);
}

constexpr Micros tick_length = std::chrono::floor<Micros>(Ticks(1));

}  // namespace packraid::services
