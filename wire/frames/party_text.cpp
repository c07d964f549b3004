#include "wire/frames/party_text.hpp"

#include <google/protobuf/wire_format_lite.h>

#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::wire {
namespace {

/// U+2028 to U+202E and U+2066 to U+2069: separators of lines, and bidirectional overrides and isolates.
bool starts_with_layout_control(std::string_view text) {
  if (text.size() < 3) return false;
  const auto last = static_cast<unsigned char>(text[2]);
  return (text.starts_with("\xE2\x80") && last >= 0xA8 && last <= 0xAE) ||
         (text.starts_with("\xE2\x81") && last >= 0xA6 && last <= 0xA9);
}

}  // namespace

bool is_plain_text(std::string_view text) {
  using google::protobuf::internal::WireFormatLite;
  const bool is_utf8 = WireFormatLite::VerifyUtf8String(text.data(), static_cast<int>(text.size()),
                                                        WireFormatLite::SERIALIZE, "text");
  if (!is_utf8 || has_control_character(text)) return false;
  for (; !text.empty(); text.remove_prefix(1)) {
    if (starts_with_layout_control(text)) return false;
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
