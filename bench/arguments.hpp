#pragma once

#include <charconv>
#include <string_view>

#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::bench {

/// A whole number from 1 to `max_count`.
inline Result<int> count_from(std::string_view name, std::string_view text, int max_count) {
  int count = 0;
  const auto [end, problem] = std::from_chars(text.begin(), text.end(), count);
  if (problem == std::errc() && end == text.end() && count >= 1 && count <= max_count) return count;
  return fail("BAD_ARGUMENT", "{} is {}; it must be 1 to {}", name, in_quotes(text), max_count);
}

/// Prints a benchmark's line of JSON or its error, and returns the exit status.
inline int finish(const Result<std::string>& json) {
  fmt::print(json ? stdout : stderr, "{}\n", json ? *json : json.error().message);
  return json ? 0 : 2;
}

}  // namespace packraid::bench
