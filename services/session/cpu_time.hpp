#pragma once

#include <functional>

#include "sim/core/time.hpp"

namespace packraid::services {

/// Work is priced in CPU time, so that no session is blamed for a wait that another program caused.
using CpuClock = std::function<Micros()>;

/// What the calling thread has used so far, to within half a millisecond.
Micros thread_cpu_time();

constexpr Micros tick_length = std::chrono::floor<Micros>(Ticks(1));

}  // namespace packraid::services
