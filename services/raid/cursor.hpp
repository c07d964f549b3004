#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "sim/core/result.hpp"

namespace packraid::services {

/// A point in one ledger's log: just after the event with this number. Page tokens have the same form.
struct Cursor {
  std::int64_t epoch = 0;
  std::int64_t number = 0;
};

std::string to_string(Cursor cursor);
/// Accepts only text that `to_string` could have made.
Result<Cursor> parse_cursor(std::string_view text);

}  // namespace packraid::services
