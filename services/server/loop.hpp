#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <thread>

namespace packraid::services {

/// A thread that runs a job again and again, each time at the absolute time that the job returned.
class Loop {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Loop(std::function<Clock::time_point(Clock::time_point)> job)
      : thread_([this, job = std::move(job)](const std::stop_token& stop) {
          std::mutex mutex;
          std::condition_variable_any never;
          std::unique_lock lock(mutex);
          while (!stop.stop_requested()) {
            last_run_ = Clock::now();
            never.wait_until(lock, stop, job(last_run_), [] { return false; });
          }
        }) {}

  Clock::duration since_last_run() const { return Clock::now() - last_run_.load(); }

 private:
  std::atomic<Clock::time_point> last_run_ = Clock::now();
  std::jthread thread_;
};

}  // namespace packraid::services
