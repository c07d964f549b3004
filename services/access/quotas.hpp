#pragma once

#include <mutex>
#include <string>
#include <unordered_map>

#include "services/common/caller.hpp"
#include "services/common/rate.hpp"

namespace packraid::services {

struct CallerLimits {
  int player_calls_per_second = 10;
  int player_streams = 32;                ///< Calls that are open at once.
  int player_messages_per_second = 120;   ///< On one stream.
  int trusted_calls_per_second = 20'000;  ///< For each subject in the other roles.
};

/// What each caller has used of its limits. A caller is a token's role and subject or, with no token, an
/// address, which is held to a player's limits. Thread-safe.
class Quotas {
 public:
  explicit Quotas(const CallerLimits& limits) : limits_(limits) {}

  /// Fails with RATE_LIMITED or TOO_MANY_STREAMS. Each success needs a `close`.
  Status open(const Caller& caller, Rate::Time now);
  void close(const Caller& caller);
  void forget_idle(Rate::Time now);

 private:
  struct Account {
    Rate calls;
    int open = 0;
  };

  const CallerLimits limits_;
  std::mutex mutex_;
  std::unordered_map<std::string, Account> accounts_;
};

}  // namespace packraid::services
