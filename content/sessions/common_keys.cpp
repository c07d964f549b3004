#include "content/sessions/common_keys.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "sim/core/entity.hpp"
#include "sim/core/text.hpp"

namespace packraid::content {
namespace {

constexpr std::size_t max_label_bytes = 64;
constexpr std::size_t max_description_bytes = 512;

std::vector<double> read_percent_by_party_size(const Table& table, std::string_view key) {
  std::vector<double> percents = table.numbers(key, some_percent);
  const auto fraction = std::ranges::find_if(percents, [](double one) { return one != std::floor(one); });
  if (fraction != percents.end()) {
    table.error(key, fmt::format("expected a whole number, found {}; 100 changes nothing", *fraction));
  } else if (percents.size() > max_seats) {
    table.error(key, fmt::format("there are {} numbers, and a party has at most {} players", percents.size(),
                                 max_seats));
  }
  return percents;
}

}  // namespace

bool check_version(const Table& root, std::optional<int> fallback) {
  const int version = root.integer("version", {1, 1e9}, fallback);
  if (version <= session_format_version) return true;
  root.error("version", fmt::format("this is version {}, and this packraid reads up to {}; upgrade it",
                                    version, session_format_version));
  return false;
}

bool is_readable(const TomlFile& file, std::optional<int> fallback_version) {
  if (!file.root().keys().empty()) return check_version(file.root(), fallback_version);
  file.root().error({}, "the file is empty");
  return false;
}

std::optional<std::string> fault_of_id(std::string_view id) {
  const std::size_t other = lower_case(id).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-");
  if (!id.empty() && id.size() <= max_label_bytes && other == std::string::npos && id.front() != '-')
    return std::nullopt;
  return fmt::format("{} is no id: use 1 to {} of a to z, 0 to 9, _ and -, and do not begin with -",
                     in_quotes(id), max_label_bytes);
}

std::vector<std::string> keys_by_line(const Table& table) {
  std::vector<std::string> keys = table.keys();
  std::ranges::stable_sort(keys, {}, [&](const std::string& key) { return table.place(key).line; });
  return keys;
}

std::vector<std::string> read_ordered_ids(const Table& table, std::size_t max_count,
                                          std::string_view plural) {
  std::vector<std::string> ids = keys_by_line(table);
  if (ids.size() > max_count) {
    table.error({}, fmt::format("there are {} {}; the limit is {}", ids.size(), plural, max_count));
  }
  ids.resize(std::min(ids.size(), max_count));
  for (const std::string& id : ids) {
    if (const auto fault = fault_of_id(id)) table.error(id, *fault);
  }
  return ids;
}

std::string read_label(const Table& table, std::string_view key, const std::string& fallback) {
  std::string label(trimmed(table.text(key, fallback)));
  if (table.is_text(key) && (label.empty() || label.size() > max_label_bytes || has_control_character(label)))
    table.error(key, fmt::format("it must have 1 to {} bytes and no control characters", max_label_bytes));
  return label;
}

std::string read_description(const Table& table) {
  std::istringstream words(table.text("description", ""));
  std::string line;
  for (std::string word; words >> word;) line += (line.empty() ? "" : " ") + word;
  if (line.size() > max_description_bytes || has_control_character(line)) {
    table.error("description", fmt::format("it must have at most {} bytes and no control characters",
                                           max_description_bytes));
  }
  return line;
}

std::vector<session::PartyScale> read_party_scaling(const Table& parent,
                                                    std::vector<session::PartyScale> fallback) {
  if (!parent.has("party_scaling")) return fallback;
  const Table table = parent.table("party_scaling");
  const std::vector<double> health = read_percent_by_party_size(table, "enemy_health_percent");
  const std::vector<double> damage = read_percent_by_party_size(table, "enemy_damage_percent");
  const auto at = [](const std::vector<double>& percents, std::size_t index) {
    return percents.empty() ? 100 : static_cast<int>(percents[std::min(index, percents.size() - 1)]);
  };
  std::vector<session::PartyScale> scaling(std::max(health.size(), damage.size()));
  for (std::size_t i = 0; i < scaling.size(); ++i) scaling[i] = {at(health, i), at(damage, i)};
  return scaling;
}

}  // namespace packraid::content
