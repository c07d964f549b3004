#pragma once

#include <fmt/core.h>

#include <string>
#include <utility>

#include "sim/core/result.hpp"

/// The value of a Result or Status. On failure, returns its error from the enclosing function.
#define TRY(...)                           \
  __extension__({                          \
    auto tried = (__VA_ARGS__);            \
    if (!tried.ok()) return tried.error(); \
    *std::move(tried);                     \
  })

namespace packraid {

/// An error with a formatted message.
template <class... Args>
Error fail(Code code, std::string reason, fmt::format_string<Args...> message, Args&&... args) {
  return {code, std::move(reason), fmt::format(message, std::forward<Args>(args)...)};
}

}  // namespace packraid
