#pragma once

#include <fmt/core.h>

#include <string>
#include <utility>

#include "sim/core/reasons.hpp"
#include "sim/core/result.hpp"

namespace packraid {

/// An error with a formatted message, and the code that the table of reasons gives.
template <class... Args>
Error fail(KnownReason reason, fmt::format_string<Args...> message, Args&&... args) {
  return {reason.code(), std::string(reason.name()), fmt::format(message, std::forward<Args>(args)...)};
}

/// The same failure with another message, which usually says where it happened.
template <class... Args>
Error reworded(const Error& error, fmt::format_string<Args...> message, Args&&... args) {
  return {error.code, error.reason, fmt::format(message, std::forward<Args>(args)...)};
}

/// For the few failures whose code is not their reason's. Say why at each.
inline Error with_code(Code code, Error error) {
  error.code = code;
  return error;
}

}  // namespace packraid
