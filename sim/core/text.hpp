#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace packraid {

/// With A to Z lowered.
std::string lower_case(std::string_view text);

/// Without the spaces, tabs and line ends at either end.
std::string_view trimmed(std::string_view text);

/// Windows editors start UTF-8 files with one.
std::string_view without_byte_order_mark(std::string_view text);

/// Whether UTF-8 text has a character of C0 or C1, or DEL. Tabs and line ends count.
bool has_control_character(std::string_view text);

/// A user's text, safe to put in a message, log line or terminal: in quotes, with control characters and
/// invalid UTF-8 escaped, and cut after `max_bytes` bytes.
std::string in_quotes(std::string_view text, std::size_t max_bytes = 200);

/// `; did you mean "x"?` for the known name nearest to a mistyped one, else `; known: a, b, c`.
/// Empty when nothing is known.
std::string suggest(std::string_view typed, std::span<const std::string> known);

}  // namespace packraid
