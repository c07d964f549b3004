#include "scripting/sandbox/internal/safe_text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace packraid::scripting {

std::string safe_line(std::string_view text, std::size_t max_bytes) {
  std::string kept(text.substr(0, max_bytes));
  std::ranges::replace(kept, '\t', ' ');
  const std::string quoted = fmt::format("{:?}", kept);
  // The line is not in quotes, so its own quotes and backslashes need no escape.
  std::string line;
  for (std::size_t i = 1; i + 1 < quoted.size(); ++i) {
    if (quoted[i] == '\\' && (quoted[i + 1] == '"' || quoted[i + 1] == '\\')) ++i;
    line += quoted[i];
  }
  return text.size() > max_bytes ? line + "..." : line;
}

}  // namespace packraid::scripting
