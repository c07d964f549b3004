#pragma once

#include <chrono>
#include <cstdint>

#include "sim/core/time.hpp"

namespace packraid::services {

/// How much the ledger remembers, and for how long. Ages are real time with the service running, whatever the
/// time scale.
struct Retention {
  Millis event_age = std::chrono::days(7);
  std::int64_t max_events = 10'000'000;
  Millis request_age = std::chrono::days(1);
  std::int64_t max_requests = 5'000'000;
  /// What a hideout may add before its player's changes are refused. A raid adds a few kilobytes.
  std::int64_t max_hideout_bytes_a_day = std::int64_t{64} << 20U;
};

}  // namespace packraid::services
