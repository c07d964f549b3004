#pragma once

#include <sys/resource.h>

#include <chrono>

namespace packraid::services {

/// When the gRPC thread may sleep through its sockets for a moment. Being woken costs it as much as reading a
/// message does, and players' inputs wait for the next tick anyway, so it takes them in batches. While calls
/// are arriving, whose callers do wait, it does not nap. With 160 players, it is woken about 220 times a
/// second, and 1,500 to 2,700 times without naps.
class NapRule {
 public:
  using Time = std::chrono::steady_clock::time_point;
  static constexpr std::chrono::milliseconds length{4};

  void call_arrived(Time now) { awake_until_ = now + length; }
  void stream_spoke() { streams_spoke_ = true; }
  bool wants_nap(Time now) const { return streams_spoke_ && now >= awake_until_; }

  /// Whether every socket has been read since the last nap. The completion queue cannot tell: a poll with no
  /// wait handles one socket, and finds nothing if that held only a window update. But the thread blocks only
  /// when none is left, and the kernel counts that in `ru_nvcsw`. With 160 players, napping at the first
  /// empty poll instead raises the median time from an input to its frame from 70 ms to about 700.
  bool has_caught_up() const { return times_blocked() != blocked_at_waking_; }
  void woke() {
    streams_spoke_ = false;
    blocked_at_waking_ = times_blocked();
  }

 private:
  static long times_blocked() {
    rusage usage{};
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_nvcsw;
  }

  Time awake_until_;
  bool streams_spoke_ = false;
  long blocked_at_waking_ = 0;
};

}  // namespace packraid::services
