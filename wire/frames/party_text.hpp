#pragma once

#include <cstddef>
#include <string_view>

#include "sim/core/result.hpp"

// The rules for what players write to each other, which both ends of a stream check.
namespace packraid::wire {

constexpr std::size_t max_player_name_bytes = 64;
constexpr std::size_t max_message_text_bytes = 256;

/// Whether it is UTF-8 with nothing that breaks a line, drives a terminal or reorders the text around it.
bool is_plain_text(std::string_view text);
/// Empty is fine. Fails with BAD_NAME.
Status check_player_name(std::string_view name);
/// Empty is fine. Fails with BAD_TEXT, which does not repeat the text.
Status check_message_text(std::string_view text);

}  // namespace packraid::wire
