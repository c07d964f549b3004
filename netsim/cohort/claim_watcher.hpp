#pragma once

#include "netsim/scenario/claim.hpp"

namespace packraid::netsim {

/// Follows a claim through one peer's frames as they arrive.
struct ClaimWatcher {
  const Trace* trace;
  ClaimEvaluator evaluator;
  std::size_t next;
  Ticks from;
  bool has_levels;

  bool sees_it() {
    for (; next < trace->size(); ++next) {
      if ((*trace)[next].tick < from) continue;
      evaluator.add((*trace)[next == 0 ? 0 : next - 1], (*trace)[next]);
      // A deferred entity may show what was true before the wait began, or be missing from a count.
      const bool is_stale = has_levels && (*trace)[next].oldest_deferred.value_or(from) < from;
      if (!is_stale && evaluator.holds()) return true;
    }
    return false;
  }
};

}  // namespace packraid::netsim
