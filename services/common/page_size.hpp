#pragma once

#include <algorithm>

#include "sim/core/fail.hpp"

namespace packraid::services {

/// How many entries a page has for a request's `page_size`. Fails with BAD_PAGE.
inline Result<int> page_size_for(int requested) {
  constexpr int usual_size = 20;
  constexpr int max_size = 100;
  if (requested < 0) return fail("BAD_PAGE", "page_size is {}; it must not be negative", requested);
  return requested == 0 ? usual_size : std::min(requested, max_size);
}

}  // namespace packraid::services
