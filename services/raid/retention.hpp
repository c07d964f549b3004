#pragma once

#include <chrono>
#include <cstdint>

#include "sim/core/time.hpp"

namespace packraid::services {

/// How long the ledger remembers. Ages are real time with the service running, whatever the time scale.
struct Retention {
  Millis event_age = std::chrono::days(7);
  std::int64_t most_events = 10'000'000;
  Millis request_age = std::chrono::days(1);
  std::int64_t most_requests = 5'000'000;
};

}  // namespace packraid::services
