#include <cstring>
#include <limits>

#include "services/raid/cursor.hpp"
#include "tests/fuzz/targets.hpp"

namespace packraid::fuzz {
namespace {

using services::Cursor;

std::vector<std::string> cursor_seeds() {
  constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max();
  return {to_string(Cursor{}), to_string(Cursor{0x5eed, 42}), to_string(Cursor{most, most}),
          to_string(Cursor{-most - 1, 1})};
}

void check_as_text(std::string_view text) {
  const Result<Cursor> parsed = services::parse_cursor(text);
  if (parsed) {
    require(parsed->number >= 0, "no cursor lies before the start of the log");
    require(to_string(*parsed) == text, "a cursor has one spelling");
    return;
  }
  const Error& error = parsed.error();
  require(error.reason == "BAD_CURSOR", "a refusal has the documented reason");
  require(error.message.size() < 1024, "a refusal is short, however long the text");
  require(error.message.find_first_of("\r\n\x1b") == std::string::npos, "a refusal cannot forge a log line");
}

void check_as_numbers(std::string_view bytes) {
  Cursor cursor;
  if (bytes.size() < sizeof cursor) return;
  std::memcpy(&cursor, bytes.data(), sizeof cursor);
  const Result<Cursor> parsed = services::parse_cursor(to_string(cursor));
  require(parsed.ok() == (cursor.number >= 0), "every cursor that can be given out is accepted");
  require(!parsed || (parsed->epoch == cursor.epoch && parsed->number == cursor.number),
          "a cursor comes back as it went out");
}

void check_cursor(std::string_view bytes) {
  check_as_text(bytes);
  check_as_numbers(bytes);
}

}  // namespace

Target cursors() { return {"cursors", cursor_seeds, check_cursor}; }

}  // namespace packraid::fuzz
