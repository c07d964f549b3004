#include "content/raids/fields.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "content/raids/limits.hpp"

namespace packraid::content::raid_fields {

bool read_version(const Table& root) {
  constexpr int format_version = 1;
  const int version = root.integer("version", {1, 1e9});
  if (version <= format_version) return true;
  root.error("version", fmt::format("this file has format {} and this release reads only up to {}", version,
                                    format_version));
  return false;
}

std::string read_name(const Table& table, std::string_view key, const std::optional<std::string>& fallback) {
  std::string name = table.text(key, fallback);
  if (table.is_text(key) && !raid::is_name(name)) {
    table.error(key,
                fmt::format("it must have 1 to {} bytes and no control characters", raid::max_name_bytes));
  }
  return name;
}

std::vector<std::string> read_ids(const Table& table) {
  std::vector<std::string> ids = table.keys();
  std::ranges::stable_sort(ids, {}, [&](const std::string& id) { return table.place(id).line; });
  for (const std::string& id : ids) {
    if (!raid::is_name(id))
      table.error(id, fmt::format("an id has 1 to {} bytes and no control characters", raid::max_name_bytes));
  }
  return ids;
}

raid::Raccoon read_raccoon(const Table& table) {
  raid::Raccoon raccoon{.name = read_name(table, "name"),
                        .kind = static_cast<raid::Class>(table.choice("class", list_of(raid::class_names)))};
  for (const raid::Stat stat : raid::all_stats)
    raccoon.stats[stat] = table.integer(name_of(stat), raid_limits::stat);
  return raccoon;
}

}  // namespace packraid::content::raid_fields
