#include "services/raid/cursor.hpp"

#include <charconv>

#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::services {

std::string to_string(Cursor cursor) { return fmt::format("{:x}.{}", cursor.epoch, cursor.number); }

Result<Cursor> parse_cursor(std::string_view text) {
  Cursor cursor;
  const char* dot = std::from_chars(text.begin(), text.end(), cursor.epoch, 16).ptr;
  if (dot != text.end()) std::from_chars(dot + 1, text.end(), cursor.number);
  if (cursor.number >= 0 && to_string(cursor) == text) return cursor;
  return fail("BAD_CURSOR", "{} is not a cursor that this service gave out", in_quotes(text));
}

}  // namespace packraid::services
