#pragma once

#include "sim/core/result.hpp"
#include "sim/core/time.hpp"

namespace packraid::client {

/// Whether the same request may succeed later. Calls, watches and seats all retry by this.
bool is_transient(const Error& error);

/// The pauses between attempts: each about twice the last, and spread out, so that clients which failed
/// together do not return together.
class Backoff {
 public:
  static constexpr Millis first_pause{50};
  static constexpr Millis max_pause{1000};

  /// When to try again after a failure at `now`, on the channel's clock.
  Micros next_attempt(Micros now);
  /// After a success.
  void reset() { pause_ = first_pause; }

 private:
  Millis pause_ = first_pause;
};

}  // namespace packraid::client
