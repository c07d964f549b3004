#pragma once

#include <utility>

#include "sim/core/result.hpp"

/// The value of a Result or Status. On failure, returns its error from the enclosing function.
/// It is a GNU extension, so installed headers and the lean client libraries do without it.
#define TRY(...)                           \
  __extension__({                          \
    auto tried = (__VA_ARGS__);            \
    if (!tried.ok()) return tried.error(); \
    *std::move(tried);                     \
  })
