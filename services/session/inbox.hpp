#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <mutex>
#include <vector>

#include "services/session/cpu_time.hpp"
#include "sim/core/result.hpp"

namespace packraid::services {

/// Work from any thread that waits for the session loop's next tick, and wakes nobody.
class Inbox {
 public:
  using Job = std::function<void()>;

  static constexpr Millis max_call_time_per_tick{4};
  static constexpr int max_waiting_calls = 10'000;

  /// The work of a call. Calls that a tick has no time for wait, in order, for later ones.
  void post(Job job);
  /// A job that only hands something on to a session. It never waits behind calls.
  void post_routing(Job job);
  /// For a caller who can be refused. Fails with TOO_MANY_CALLS.
  Status check_space() const;
  /// On the session loop. Jobs posted meanwhile wait for the next call.
  void run(const CpuClock& clock);

 private:
  struct Posted {
    Job job;
    bool is_call = false;
  };

  std::mutex mutex_;
  std::vector<Posted> waiting_;
  std::atomic<int> waiting_calls_ = 0;
  // The loop's alone.
  std::vector<Posted> taken_;
  std::deque<Job> put_off_;
};

}  // namespace packraid::services
