#include "sim/core/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <vector>

namespace packraid {
namespace {

constexpr std::size_t max_listed = 24;
constexpr std::size_t max_compared = 64;

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  for (char& c : lowered) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lowered;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

bool has_control_character(std::string_view text) {
  const auto is_c0 = [](unsigned char byte) { return byte < 0x20 || byte == 0x7F; };
  const auto is_c1 = [](unsigned char lead, unsigned char next) { return lead == 0xC2 && next < 0xA0; };
  return std::ranges::any_of(text, is_c0) || std::ranges::adjacent_find(text, is_c1) != text.end();
}

std::string in_quotes(std::string_view text, std::size_t max_bytes) {
  return fmt::format("{:?}{}", text.substr(0, max_bytes), text.size() > max_bytes ? "..." : "");
}

std::string suggest(std::string_view typed, std::span<const std::string> known) {
  if (known.empty()) return {};
  const std::string wanted = lower_case(typed.substr(0, max_compared));
  const auto distance = [&](const std::string& name) {
    const bool cut_short = wanted.size() > 2 && name.starts_with(wanted);  // Often a unit left off.
    return cut_short ? 1 : edit_distance(wanted, lower_case(name));
  };
  const std::string& nearest = *std::ranges::min_element(known, {}, distance);
  if (distance(nearest) <= std::max<std::size_t>(2, wanted.size() / 2)) {
    return fmt::format("; did you mean {}?", in_quotes(nearest));
  }
  const std::size_t listed = std::min(known.size(), max_listed);
  return fmt::format("; known: {}{}", fmt::join(known.first(listed), ", "),
                     listed < known.size() ? ", ..." : "");
}

}  // namespace packraid
