#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "content/files/problems.hpp"
#include "sim/core/vec.hpp"

namespace packraid::content {

constexpr std::size_t max_toml_bytes = std::size_t{1} << 20U;

/// Both ends are allowed.
struct Range {
  double low;
  double high;
};

/// One table of a TOML file, read by asking for its keys.
///
/// A read never fails: it records a problem, with file, line and key, and returns a harmless value, so a
/// loader reads straight through and looks at `Problems` once. A key with no fallback is required. Keys and
/// choices match in any letter case; ask for them in lower case.
class Table {
 public:
  bool has(std::string_view key) const;
  /// Whether the value is a string, for keys that take either a word or something else.
  bool is_text(std::string_view key) const;

  double number(std::string_view key, Range range, std::optional<double> fallback = {}) const;
  /// Any number, `nan` and `inf` too, for keys with a rule of their own about those.
  double any_number(std::string_view key, std::optional<double> fallback = {}) const;
  int integer(std::string_view key, Range range, std::optional<int> fallback = {}) const;
  bool flag(std::string_view key, std::optional<bool> fallback = {}) const;
  std::string text(std::string_view key, const std::optional<std::string>& fallback = {}) const;
  /// `[x, y, z]`
  Vec3 point(std::string_view key, std::optional<Vec3> fallback = {}) const;

  /// The index of the value among `names`.
  std::size_t choice(std::string_view key, const std::vector<std::string>& names,
                     std::optional<std::size_t> fallback = {}) const;

  /// Lists. A missing one is empty.
  std::vector<double> numbers(std::string_view key, Range range) const;
  std::vector<std::string> texts(std::string_view key) const;
  std::vector<std::size_t> choices(std::string_view key, const std::vector<std::string>& names) const;
  std::vector<Vec3> points(std::string_view key) const;
  /// `[[key]]`, or a list of inline tables.
  std::vector<Table> tables(std::string_view key) const;

  /// `[key]`. A missing one is empty.
  Table table(std::string_view key) const;
  /// The keys written here, lowered and sorted, for tables whose keys are the user's own names.
  std::vector<std::string> keys() const;

  /// Where `key` is written; the table itself if `key` is empty or missing.
  Place place(std::string_view key = {}) const;
  /// These judge values that were read. So that one mistake makes one problem, they say nothing of a key that
  /// could not be read, nor of a number while another in the table could not, as it may be compared with
  /// that.
  void error(std::string_view key, std::string message) const;
  void warn(std::string_view key, std::string message) const;

  struct Source;  // Defined beside the parser, which this header keeps out.
  explicit Table(std::shared_ptr<Source> source) : source_(std::move(source)) {}

 private:
  std::shared_ptr<Source> source_;
};

/// A parsed TOML file of at most 1 MiB. One that cannot be read or parsed is reported once, and then reads as
/// empty with no further problems. `problems` must outlive it and its tables.
class TomlFile {
 public:
  TomlFile(const std::filesystem::path& path, Problems& problems);
  /// From text; `name` stands for the file in problems.
  TomlFile(std::string_view text, std::string name, Problems& problems);

  bool parsed() const;
  Table root() const;
  /// Call after reading: reports each key that nobody asked for, with the nearest one that was asked for.
  /// That takes the place of the errors about that one being missing.
  void report_unknown_keys() const;
  /// Of the values alone: line ends, comments, key order and the case of keys do not change it.
  std::uint64_t hash() const;

  struct Document;

 private:
  std::shared_ptr<Document> document_;
};

}  // namespace packraid::content
