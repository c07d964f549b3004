#include "client/core/retry.hpp"

#include <algorithm>

#include "sim/core/random.hpp"
#include "sim/core/reasons.hpp"

namespace packraid::client {
namespace {

/// This decides for a failure that the table does not have. A call that the network or a proxy cut off is
/// `unavailable`, whatever the transport called it.
constexpr bool is_transient_code(Code code) {
  return code == Code::unavailable || code == Code::deadline_exceeded || code == Code::aborted;
}

}  // namespace

bool is_transient(const Error& error) {
  const Reason* known = find_reason(error.reason);
  if (known == nullptr || known->code != error.code) return is_transient_code(error.code);
  return known->retry == Retry::yes;
}

Micros Backoff::next_attempt(Micros now) {
  // The clock is the seed: real ones differ from client to client, and a simulated run stays repeatable.
  const double share = Random(now.count()).between(0.5, 1);
  const Micros at = now + std::chrono::ceil<Micros>(pause_ * share);
  pause_ = std::min(2 * pause_, max_pause);
  return at;
}

}  // namespace packraid::client
