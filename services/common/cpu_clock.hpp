#pragma once

#include <chrono>
#include <ctime>

namespace packraid::services {

/// What the process has used, or the thread whose clock this is.
inline std::chrono::nanoseconds cpu_time_of(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace packraid::services
