#include "services/session/guess_limit.hpp"

#include "sim/core/fail.hpp"

namespace packraid::services {

Status GuessLimit::check(const std::string& caller, Micros now) {
  const Rate::Time time(now);
  if (now >= next_sweep_) {
    std::erase_if(guesses_, [time](const auto& entry) { return entry.second.rested(time); });
    next_sweep_ = now + interval;
  }
  const auto known = guesses_.find(caller);
  if (known == guesses_.end()) {
    if (guesses_.size() < max_callers_) return {};
    return fail("TOO_MANY_GUESSES", "too many callers are trying wrong join codes; try again in {} s",
                (max_at_once * interval).count());
  }
  const Rate::Time allowed_at = known->second.next_allowed(time);
  if (allowed_at == time) return {};
  return fail("TOO_MANY_GUESSES", "this caller has tried too many wrong join codes; try again in {} s",
              std::chrono::ceil<std::chrono::seconds>(allowed_at - time).count());
}

void GuessLimit::count_wrong_guess(const std::string& caller, Micros now) {
  guesses_.try_emplace(caller, interval, max_at_once * interval).first->second.take(Rate::Time(now));
}

}  // namespace packraid::services
