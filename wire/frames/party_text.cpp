#include "wire/frames/party_text.hpp"

#include <array>
#include <bit>
#include <optional>

#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::wire {
namespace {

/// Takes the first character off a text that is not empty. Empty if that is not UTF-8.
std::optional<char32_t> take_code_point(std::string_view& text) {
  constexpr std::array<char32_t, 5> min_of_length{0, 0, 0x80, 0x800, 0x10000};
  const auto lead = static_cast<unsigned char>(text.front());
  const auto ones = static_cast<std::size_t>(std::countl_one(lead));
  if (ones == 1 || ones > 4 || ones > text.size()) return std::nullopt;
  const std::size_t length = ones == 0 ? 1 : ones;
  char32_t point = lead & (0x7FU >> ones);
  for (const char next : text.substr(1, length - 1)) {
    const auto byte = static_cast<unsigned char>(next);
    if (std::countl_one(byte) != 1) return std::nullopt;
    point = point << 6U | (byte & 0x3FU);
  }
  text.remove_prefix(length);
  const bool is_surrogate = point >= 0xD800 && point <= 0xDFFF;
  if (point < min_of_length[length] || point > 0x10FFFF || is_surrogate) return std::nullopt;
  return point;
}

bool is_control_point(char32_t point) {
  const bool c0_or_c1 = point < 0x20 || (point >= 0x7F && point < 0xA0);
  const bool separator_or_override = point >= 0x2028 && point <= 0x202E;
  const bool isolate = point >= 0x2066 && point <= 0x2069;
  return c0_or_c1 || separator_or_override || isolate;
}

}  // namespace

bool is_plain_text(std::string_view text) {
  while (!text.empty()) {
    const std::optional<char32_t> point = take_code_point(text);
    if (!point || is_control_point(*point)) return false;
  }
  return true;
}

Status check_player_name(std::string_view name) {
  if (name.size() <= max_player_name_bytes && is_plain_text(name)) return {};
  return fail("BAD_NAME", "the name {} must be at most {} bytes of UTF-8, with no control characters",
              in_quotes(name), max_player_name_bytes);
}

Status check_message_text(std::string_view text) {
  if (text.size() > max_message_text_bytes)
    return fail("BAD_TEXT", "the text has {} bytes; the limit is {}", text.size(), max_message_text_bytes);
  if (is_plain_text(text)) return {};
  return fail("BAD_TEXT", "the text must be UTF-8, with no control characters");
}

}  // namespace packraid::wire
