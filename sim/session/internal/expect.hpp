#pragma once

#include <stdexcept>
#include <utility>

namespace packraid::session {

/// The value of a call to the pack library. A session passes only what content and `lay_out` have checked, so
/// a refusal is a bug, and a host ends the session that throws.
template <class Outcome>
auto expect(Outcome&& outcome) {
  if (!outcome) [[unlikely]]
    throw std::logic_error(outcome.error().message);
  return *std::forward<decltype(outcome)>(outcome);
}

}  // namespace packraid::session
