#include "client/retry.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include "sim/core/random.hpp"

namespace packraid::client {
namespace {

// A call that the network or a proxy cut off is `unavailable`, whatever the transport called it.
constexpr std::array transient_codes{Code::unavailable, Code::deadline_exceeded, Code::aborted};

// Limits that lift by themselves. A lost connection's streams count until the server notices the loss.
// HOST_BUSY and TOO_MANY_SESSIONS are not here: they last minutes, and the caller may know another host.
constexpr std::array<std::string_view, 3> transient_reasons{"RATE_LIMITED", "TOO_MANY_CALLS",
                                                            "TOO_MANY_STREAMS"};

}  // namespace

bool is_transient(const Error& error) {
  return std::ranges::count(transient_codes, error.code) > 0 ||
         std::ranges::count(transient_reasons, error.reason) > 0;
}

Micros Backoff::next_attempt(Micros now) {
  // The clock is the seed: real ones differ from client to client, and a simulated run stays repeatable.
  const double share = Random(now.count()).between(0.5, 1);
  const Micros at = now + std::chrono::ceil<Micros>(pause_ * share);
  pause_ = std::min(2 * pause_, max_pause);
  return at;
}

}  // namespace packraid::client
