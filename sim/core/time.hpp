#pragma once

#include <chrono>
#include <cstdint>

namespace packraid {

using Micros = std::chrono::microseconds;
using Millis = std::chrono::milliseconds;

constexpr int ticks_per_second = 30;
constexpr float seconds_per_tick = 1.0F / ticks_per_second;

/// Session time, and spans of it. A session's first tick is 1.
using Ticks = std::chrono::duration<std::int32_t, std::ratio<1, ticks_per_second>>;

template <class Rep, class Period>
constexpr double to_seconds(std::chrono::duration<Rep, Period> span) {
  return std::chrono::duration<double>(span).count();
}

template <class Rep, class Period>
constexpr double to_millis(std::chrono::duration<Rep, Period> span) {
  return std::chrono::duration<double, std::milli>(span).count();
}

/// The nearest whole `Duration` to a finite number of seconds that fits it.
template <class Duration>
constexpr Duration from_seconds(double seconds) {
  return std::chrono::round<Duration>(std::chrono::duration<double>(seconds));
}

}  // namespace packraid
