#include "content/files/toml.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "content/files/files.hpp"
#include "sim/core/state_hash.hpp"
#include "sim/core/text.hpp"

namespace packraid::content {
namespace {

// The parser limits the nesting of values but not of dotted keys, and recurses over both.
constexpr std::ptrdiff_t max_dots_in_key = 32;
constexpr Range coordinate_range{-1e6, 1e6};

int line_of(const toml::node& node) { return static_cast<int>(node.source().begin.line); }

std::string printable_key(std::string_view key) {
  const std::string shown = in_quotes(key, 64);
  return shown.size() == key.size() + 2 ? std::string(key) : shown;
}

/// Where the string that opens at `start` ends.
std::size_t end_of_string(std::string_view text, std::size_t start) {
  const char quote = text[start];
  const bool multi_line = text.substr(start).starts_with(std::string(3, quote));
  const std::string_view closing = text.substr(start, multi_line ? 3 : 1);
  for (std::size_t i = start + closing.size(); i < text.size(); ++i) {
    if (text.substr(i).starts_with(closing)) return multi_line ? text.find_first_not_of(quote, i) : i + 1;
    if (text[i] == '\\' && quote == '"') ++i;
  }
  return text.size();
}

/// The first line with a key of too many parts.
std::optional<int> overly_dotted_line(std::string_view text) {
  std::ptrdiff_t dots = 0;
  for (std::size_t i = 0; i < text.size();) {
    const char c = text[i];
    if (c == '.' && ++dots > max_dots_in_key)
      return 1 + static_cast<int>(std::ranges::count(text.substr(0, i), '\n'));
    if (c == '\n' || c == ',' || c == '=') dots = 0;
    i = c == '#' ? text.find('\n', i) : c == '"' || c == '\'' ? end_of_string(text, i) : i + 1;
  }
  return std::nullopt;
}

/// Whether `key` is one of `keys`, or lies in a table or list that is.
bool is_within(std::string_view key, const std::set<std::string, std::less<>>& keys) {
  for (std::size_t end = 0; end != std::string_view::npos;) {
    end = key.find_first_of(".[", end + 1);
    if (keys.contains(key.substr(0, end))) return true;
  }
  return false;
}

void add_to_hash(const toml::node& node, StateHash& hash) {
  if (const auto* table = node.as_table()) {
    std::map<std::string, const toml::node*> sorted;
    for (const auto& [key, value] : *table) sorted[lower_case(key.str())] = &value;
    hash.add(sorted.size());
    for (const auto& [key, value] : sorted) add_to_hash(*value, hash.add(std::string_view(key)));
  } else if (const auto* array = node.as_array()) {
    hash.add(array->size());
    for (const toml::node& item : *array) add_to_hash(item, hash);
  } else {
    hash.add(node.value<double>(), node.value<bool>(), node.value<std::string_view>());
  }
}

}  // namespace

/// What was asked of one table that is written in the file.
struct Asked {
  std::string path;
  std::map<std::string, const toml::node*> written;  // By lowered key.
  std::vector<std::string> keys;
};

struct TomlFile::Document {
  std::string name;
  Problems& problems;
  toml::table root;
  bool parsed = false;
  std::map<const toml::table*, Asked> asked;
  std::set<std::string, std::less<>> unreadable_keys;  // Whole paths.
  std::set<std::string> tables_with_unreadable_numbers;
  std::map<std::string, std::string> tables_of_judged_numbers;  // By the whole path of the key.

  void parse(std::string_view text) {
    if (text.size() > max_toml_bytes) {
      problems.error({name}, fmt::format("it has {} bytes; the limit is {}", text.size(), max_toml_bytes));
    } else if (text.find('\0') != std::string_view::npos) {
      problems.error({name}, "the file is not UTF-8 (it looks like UTF-16); save it as UTF-8");
    } else if (const auto line = overly_dotted_line(text)) {
      problems.error({name, *line}, fmt::format("a key has more than {} parts", max_dots_in_key));
    } else {
      try {
        root = toml::parse(text);
        parsed = true;
      } catch (const toml::parse_error& error) {
        const bool encoding = error.description().find("utf-8") != std::string_view::npos;
        problems.error({name, static_cast<int>(error.source().begin.line)},
                       fmt::format("{}{}", error.description(), encoding ? "; save the file as UTF-8" : ""));
      }
    }
  }
};

struct Table::Source {
  std::shared_ptr<TomlFile::Document> document;
  std::string path;        // Of this table, ending in a dot unless it is the root.
  int line = 0;            // Of this table, or of the nearest one around it that is written.
  Asked* asked = nullptr;  // Null when the table is not written.
  Place missing_table;     // If so, the outermost table that is not.

  static Table open(const std::shared_ptr<TomlFile::Document>& document, const toml::table* table,
                    const std::string& path, int line) {
    auto source = std::make_shared<Source>(Source{document, path, line});
    if (table == nullptr) return Table(source);
    const auto [entry, first_visit] = document->asked.try_emplace(table, Asked{path});
    source->asked = &entry->second;
    source->line = std::max(1, line_of(*table));
    if (!first_visit) return Table(source);
    for (const auto& [key, value] : *table) {
      if (!source->asked->written.emplace(lower_case(key.str()), &value).second) {
        source->error(key.str(), &value, "this key is written twice, in different letter case");
      }
    }
    return Table(source);
  }

  const toml::node* find(std::string_view key) const {
    if (asked == nullptr || key.empty()) return nullptr;
    if (std::ranges::find(asked->keys, key) == asked->keys.end()) asked->keys.emplace_back(key);
    const auto found = asked->written.find(std::string(key));
    return found == asked->written.end() ? nullptr : found->second;
  }

  Place place(std::string_view key, const toml::node* node) const {
    std::string full = path + printable_key(key);
    if (key.empty() && !full.empty()) full.pop_back();
    return {document->name, node != nullptr ? line_of(*node) : line, std::move(full)};
  }

  void error(std::string_view key, const toml::node* node, std::string message) const {
    report_unreadable(place(key, node), std::move(message));
  }

  void report_unreadable(const Place& at, std::string message) const {
    document->unreadable_keys.insert(at.key);
    if (document->parsed) document->problems.error(at, std::move(message));
  }

  void report_missing(std::string_view key) const {
    if (asked != nullptr) return error(key, nullptr, "this key is required");
    if (!document->unreadable_keys.contains(missing_table.key))
      report_unreadable(missing_table, fmt::format("this table is required, with keys such as `{}`", key));
  }

  /// Reports what a loader finds wrong with a value, unless that may follow from a failure to read.
  void judge(Severity severity, std::string_view key, std::string message) const {
    const toml::node* node = find(key);
    Place at = place(key, node);
    const bool may_be_number = !key.empty() && (node == nullptr || node->is_number());
    if (!document->parsed || document->unreadable_keys.contains(at.key) ||
        (asked == nullptr && document->unreadable_keys.contains(missing_table.key)) ||
        (may_be_number && document->tables_with_unreadable_numbers.contains(path))) {
      return;
    }
    if (may_be_number) document->tables_of_judged_numbers[at.key] = path;
    document->problems.add({severity, std::move(at), std::move(message)});
  }

  void expected(std::string_view key, const toml::node& node, std::string_view what) const {
    const auto text = node.value<std::string_view>();
    error(key, &node, fmt::format("expected {}{}", what, text ? ", found the text " + in_quotes(*text) : ""));
  }

  /// `convert(node)` if the key is written and right, else the fallback, else `harmless`.
  template <class T, class Convert>
  T read(std::string_view key, const std::optional<T>& fallback, const T& harmless, Convert convert) const {
    const toml::node* node = find(key);
    if (node == nullptr && !fallback) report_missing(key);
    const std::optional<T> value = node != nullptr ? convert(*node) : std::nullopt;
    if (std::is_same_v<T, double> && !value && (node != nullptr || !fallback))
      document->tables_with_unreadable_numbers.insert(path);
    return value.value_or(fallback.value_or(harmless));
  }

  template <class T, class Convert>
  std::vector<T> read_list(std::string_view key, Convert convert) const {
    std::vector<T> values;
    const toml::node* node = find(key);
    if (node == nullptr) return values;
    if (!node->is_array()) {
      expected(key, *node, "a list");
      return values;
    }
    for (const toml::node& item : *node->as_array()) {
      if (std::optional<T> value = convert(item)) values.push_back(std::move(*value));
    }
    return values;
  }

  std::optional<double> to_any_number(std::string_view key, const toml::node& node) const {
    if (node.is_integer()) return static_cast<double>(node.as_integer()->get());
    if (node.is_floating_point()) return node.as_floating_point()->get();
    expected(key, node, "a number");
    return std::nullopt;
  }

  std::optional<double> to_number(std::string_view key, const toml::node& node, Range range) const {
    const auto value = to_any_number(key, node);
    if (!value || (*value >= range.low && *value <= range.high)) return value;
    error(key, &node, fmt::format("{} is outside {} to {}", *value, range.low, range.high));
    return std::nullopt;
  }

  std::optional<std::string> to_text(std::string_view key, const toml::node& node) const {
    if (!node.is_string()) expected(key, node, "text in quotes");
    return node.value_exact<std::string>();
  }

  std::optional<std::size_t> to_choice(std::string_view key, const toml::node& node,
                                       const std::vector<std::string>& names) const {
    const auto text = to_text(key, node);
    if (!text) return std::nullopt;
    const auto found = std::ranges::find(names, lower_case(*text), lower_case);
    if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
    error(key, &node, fmt::format("{} is not known{}", in_quotes(*text), suggest(*text, names)));
    return std::nullopt;
  }

  std::optional<Vec3> to_point(std::string_view key, const toml::node& node) const {
    const toml::array* array = node.as_array();
    if (array == nullptr || array->size() != 3) {
      expected(key, node, "a point, [x, y, z]");
      return std::nullopt;
    }
    const auto axis = [&](std::size_t i) {
      return to_number(key, (*array)[i], coordinate_range).value_or(0);
    };
    return Vec3{axis(0), axis(1), axis(2)};
  }
};

bool Table::has(std::string_view key) const { return source_->find(key) != nullptr; }

bool Table::is_text(std::string_view key) const { return has(key) && source_->find(key)->is_string(); }

double Table::number(std::string_view key, Range range, std::optional<double> fallback) const {
  return source_->read(key, fallback, std::clamp(1.0, range.low, range.high),
                       [&](const toml::node& node) { return source_->to_number(key, node, range); });
}

double Table::any_number(std::string_view key, std::optional<double> fallback) const {
  return source_->read(key, fallback, 0.0,
                       [&](const toml::node& node) { return source_->to_any_number(key, node); });
}

int Table::integer(std::string_view key, Range range, std::optional<int> fallback) const {
  const double value = number(key, range, fallback);
  if (value != std::floor(value))
    source_->error(key, source_->find(key), fmt::format("expected a whole number, found {}", value));
  return static_cast<int>(value);
}

bool Table::flag(std::string_view key, std::optional<bool> fallback) const {
  return source_->read(key, fallback, false, [&](const toml::node& node) {
    if (!node.is_boolean()) source_->expected(key, node, "true or false");
    return node.value_exact<bool>();
  });
}

std::string Table::text(std::string_view key, const std::optional<std::string>& fallback) const {
  return source_->read(key, fallback, {},
                       [&](const toml::node& node) { return source_->to_text(key, node); });
}

Vec3 Table::point(std::string_view key, std::optional<Vec3> fallback) const {
  return source_->read(key, fallback, Vec3{0},
                       [&](const toml::node& node) { return source_->to_point(key, node); });
}

std::size_t Table::choice(std::string_view key, const std::vector<std::string>& names,
                          std::optional<std::size_t> fallback) const {
  return source_->read(key, fallback, {},
                       [&](const toml::node& node) { return source_->to_choice(key, node, names); });
}

std::vector<double> Table::numbers(std::string_view key, Range range) const {
  return source_->read_list<double>(
      key, [&](const toml::node& node) { return source_->to_number(key, node, range); });
}

std::vector<std::string> Table::texts(std::string_view key) const {
  return source_->read_list<std::string>(key,
                                         [&](const toml::node& node) { return source_->to_text(key, node); });
}

std::vector<std::size_t> Table::choices(std::string_view key, const std::vector<std::string>& names) const {
  return source_->read_list<std::size_t>(
      key, [&](const toml::node& node) { return source_->to_choice(key, node, names); });
}

std::vector<Vec3> Table::points(std::string_view key) const {
  return source_->read_list<Vec3>(key, [&](const toml::node& node) { return source_->to_point(key, node); });
}

std::vector<Table> Table::tables(std::string_view key) const {
  int index = 0;
  return source_->read_list<Table>(key, [&](const toml::node& node) -> std::optional<Table> {
    const std::string path = fmt::format("{}{}[{}].", source_->path, printable_key(key), index++);
    if (node.is_table()) return Source::open(source_->document, node.as_table(), path, source_->line);
    source_->expected(key, node, "a list of tables");
    return std::nullopt;
  });
}

Table Table::table(std::string_view key) const {
  const toml::node* node = source_->find(key);
  if (node != nullptr && !node->is_table()) source_->expected(key, *node, "a table");
  Table inner = Source::open(source_->document, node != nullptr ? node->as_table() : nullptr,
                             source_->path + printable_key(key) + ".", source_->line);
  inner.source_->missing_table = source_->asked != nullptr ? place(key) : source_->missing_table;
  return inner;
}

std::vector<std::string> Table::keys() const {
  std::vector<std::string> keys;
  if (source_->asked == nullptr) return keys;
  for (const auto& [key, node] : source_->asked->written) keys.push_back(key);
  return keys;
}

Place Table::place(std::string_view key) const { return source_->place(key, source_->find(key)); }

void Table::error(std::string_view key, std::string message) const {
  source_->judge(Severity::error, key, std::move(message));
}

void Table::warn(std::string_view key, std::string message) const {
  source_->judge(Severity::warning, key, std::move(message));
}

TomlFile::TomlFile(const std::filesystem::path& path, Problems& problems)
    : document_(std::make_shared<Document>(Document{path.string(), problems})) {
  problems.note_file(path.string());
  if (const Result<std::string> text = read_file(path, max_toml_bytes)) {
    document_->parse(*text);
  } else {
    problems.error({path.string()}, text.error().message);
  }
}

TomlFile::TomlFile(std::string_view text, std::string name, Problems& problems)
    : document_(std::make_shared<Document>(Document{std::move(name), problems})) {
  document_->parse(text);
}

bool TomlFile::parsed() const { return document_->parsed; }

Table TomlFile::root() const { return Table::Source::open(document_, &document_->root, "", 1); }

void TomlFile::report_unknown_keys() const {
  std::multimap<int, Problem> by_line;
  std::set<std::string, std::less<>> misspelt;
  std::set<std::string> tables;  // That hold those, and so were judged without them.
  for (const auto& [table, asked] : document_->asked) {
    for (const auto& [key, node] : asked.written) {
      if (std::ranges::find(asked.keys, key) != asked.keys.end()) continue;
      const Place place{document_->name, line_of(*node), asked.path + printable_key(key)};
      const std::string hint = suggest(key, asked.keys);
      by_line.emplace(place.line, Problem{Severity::error, place, "unknown key" + hint});
      for (const std::string& known : asked.keys) {
        if (!asked.written.contains(known) && hint.ends_with(in_quotes(known) + "?")) {
          misspelt.insert(asked.path + known);
          tables.insert(asked.path);
        }
      }
    }
  }
  document_->problems.withdraw_errors([&](const Place& place) {
    if (place.file != document_->name) return false;
    const auto judged = document_->tables_of_judged_numbers.find(place.key);
    return is_within(place.key, misspelt) || tables.contains(place.key + ".") ||
           (judged != document_->tables_of_judged_numbers.end() && tables.contains(judged->second));
  });
  for (const auto& [line, problem] : by_line) document_->problems.add(problem);
}

std::uint64_t TomlFile::hash() const {
  StateHash hash;
  add_to_hash(document_->root, hash);
  return hash.value();
}

}  // namespace packraid::content
