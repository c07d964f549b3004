#pragma once

#include <functional>
#include <mutex>
#include <utility>
#include <vector>

namespace packraid::services {

/// Work from any thread that waits for the next tick, and wakes nobody.
class Inbox {
 public:
  void post(std::function<void()> job) {
    const std::lock_guard lock(mutex_);
    waiting_.push_back(std::move(job));
  }

  /// On the ticking thread. Jobs posted meanwhile wait for the next call.
  void run() {
    {
      const std::lock_guard lock(mutex_);
      taken_.swap(waiting_);
    }
    for (const auto& job : taken_) job();
    taken_.clear();
  }

 private:
  std::mutex mutex_;
  std::vector<std::function<void()>> waiting_;
  std::vector<std::function<void()>> taken_;
};

}  // namespace packraid::services
