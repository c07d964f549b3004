#pragma once

#include <chrono>

#include "client/core/pending.hpp"

// How a host waits for the ledger, for live encounters and for runs alike.
namespace packraid::services {

/// How long players are kept waiting.
constexpr std::chrono::seconds max_wait_for_ledger{60};
/// How long an outcome is reported for.
constexpr std::chrono::hours max_time_to_report{24};
/// A lease counts from when its renewal was sent, which a retry inside the client would hide.
constexpr client::RetryPolicy one_try{.attempt_timeout = Millis(3000), .give_up_after = Millis::zero()};

}  // namespace packraid::services
