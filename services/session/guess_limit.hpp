#pragma once

#include <string>
#include <unordered_map>

#include "services/common/rate.hpp"
#include "sim/core/result.hpp"
#include "sim/core/time.hpp"

namespace packraid::services {

/// How many wrong join codes each caller may try. A count is forgotten only once it is as good as new, so no
/// crowd of other callers can push it out. For the session loop alone.
class GuessLimit {
 public:
  static constexpr int max_at_once = 10;
  static constexpr std::chrono::seconds interval{6};

  explicit GuessLimit(std::size_t max_callers = 50'000) : max_callers_(max_callers) {}

  /// Whether a wrong guess could be counted now. Fails with TOO_MANY_GUESSES.
  Status check(const std::string& caller, Micros now);
  /// Only after `check` has passed.
  void count_wrong_guess(const std::string& caller, Micros now);

 private:
  std::size_t max_callers_;
  std::unordered_map<std::string, Rate> guesses_;
  Micros next_sweep_{};
};

}  // namespace packraid::services
