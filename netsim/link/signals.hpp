#pragma once

#include <csignal>
#include <ctime>
#include <initializer_list>

#include "sim/core/time.hpp"

namespace packraid::netsim {

/// Holds signals back, from this thread and those that it starts, so that they can be waited for.
class HeldSignals {
 public:
  HeldSignals(std::initializer_list<int> numbers) {
    sigemptyset(&held_);
    for (const int number : numbers) sigaddset(&held_, number);
    pthread_sigmask(SIG_BLOCK, &held_, &before_);
  }
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

  /// The next signal, or 0 if none comes in time.
  int wait(Millis timeout) const {
    const timespec limit{timeout.count() / 1000, timeout.count() % 1000 * 1'000'000};
    const int number = sigtimedwait(&held_, nullptr, &limit);
    return number < 0 ? 0 : number;
  }

 private:
  sigset_t held_{};
  sigset_t before_{};
};

}  // namespace packraid::netsim
