#include "content/files/optional_entry.hpp"

#include <fmt/core.h>

#include "content/files/files.hpp"
#include "sim/core/text.hpp"

namespace packraid::content {

std::optional<std::filesystem::path> find_optional_entry(const std::filesystem::path& folder,
                                                         std::string_view name, Problems& problems) {
  std::optional<std::filesystem::path> found;
  for (const std::filesystem::path& entry : entries_of(folder)) {
    if (lower_case(entry.filename().string()) != name) continue;
    problems.note_file(entry.string());
    if (found) report_same_name(*found, entry, problems);
    found = entry;
  }
  if (!found) problems.note_file((folder / name).string());
  return found;
}

void report_same_name(const std::filesystem::path& first, const std::filesystem::path& second,
                      Problems& problems) {
  problems.error({second.string()}, fmt::format("{} has the same name but for letter case; keep one of them",
                                                in_quotes(first.filename().string())));
}

}  // namespace packraid::content
