#pragma once

#include <stdexcept>
#include <string>
#include <utility>

#include "sim/core/result.hpp"

namespace packraid::testing {

/// The value of a Result or Status that the test needs to be fine. Otherwise the test fails with its error.
template <class R>
auto must(R&& result) {
  if (!result.ok()) throw std::runtime_error(result.error().reason + ": " + result.error().message);
  return *std::forward<R>(result);
}

/// The reason of a failure, or "ok".
template <class R>
std::string reason_of(const R& result) {
  return result.ok() ? "ok" : result.error().reason;
}

/// The message of a failure, or "ok".
template <class R>
std::string message_of(const R& result) {
  return result.ok() ? "ok" : result.error().message;
}

}  // namespace packraid::testing
