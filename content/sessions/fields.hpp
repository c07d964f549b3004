#pragma once

#include <optional>
#include <string_view>
#include <utility>

#include "content/files/toml.hpp"
#include "sim/core/time.hpp"

namespace packraid::content {

constexpr Range any_seconds{0, 3600};
constexpr Range any_distance{0, 10'000};
constexpr Range any_points{0, 1'000'000};

/// Reads keys into values that may be set already. In the content a key is required unless it is `optional`;
/// in a setup, or a type with a base, a missing key leaves its value as it was.
class Fields {
 public:
  Fields(Table table, bool required) : table_(std::move(table)), required_(required) {}

  Fields optional() const { return {table_, false}; }
  const Table& table() const { return table_; }

  void read(std::string_view key, float& value, Range range) const {
    if (wanted(key)) value = static_cast<float>(table_.number(key, range));
  }
  void read(std::string_view key, int& value, Range range) const {
    if (wanted(key)) value = table_.integer(key, range);
  }
  void read(std::string_view key, Ticks& value, Range seconds = any_seconds) const {
    if (wanted(key)) value = from_seconds<Ticks>(table_.number(key, seconds));
  }
  void read(std::string_view key, bool& value) const {
    if (wanted(key)) value = table_.flag(key);
  }
  /// `choices` pairs each name with its value.
  template <class Enum>
  void choose(std::string_view key, Enum& value,
              const std::vector<std::pair<std::string, Enum>>& choices) const {
    std::vector<std::string> names;
    names.reserve(choices.size());
    for (const auto& choice : choices) names.push_back(choice.first);
    if (wanted(key)) value = choices[table_.choice(key, names)].second;
  }

  bool wanted(std::string_view key) const { return table_.has(key) || required_; }

 private:
  Table table_;
  bool required_;
};

}  // namespace packraid::content
