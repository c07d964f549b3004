#include "services/access/quotas.hpp"

#include "services/common/caller_account.hpp"
#include "sim/core/fail.hpp"

namespace packraid::services {

Status Quotas::open(const Caller& caller, Rate::Time now) {
  const bool trusted = caller.role != Role::player && caller.role != Role::unchecked;
  const int rate = trusted ? limits_.trusted_calls_per_second : limits_.player_calls_per_second;
  const std::lock_guard lock(mutex_);
  Account& account = accounts_.try_emplace(account_name(caller), Account{Rate(rate)}).first->second;
  if (!trusted && account.open >= limits_.player_streams) {
    return fail("TOO_MANY_STREAMS", "this caller has {} calls open, which is its limit", account.open);
  }
  if (!account.calls.take(now)) {
    return fail("RATE_LIMITED", "this caller is over its {} calls a second", rate);
  }
  ++account.open;
  return {};
}

void Quotas::close(const Caller& caller) {
  const std::lock_guard lock(mutex_);
  --accounts_.at(account_name(caller)).open;
}

void Quotas::forget_idle(Rate::Time now) {
  const std::lock_guard lock(mutex_);
  std::erase_if(accounts_, [now](const auto& entry) {
    return entry.second.open == 0 && entry.second.calls.rested(now);
  });
}

}  // namespace packraid::services
