#include "content/files/toml_draft.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <map>
#include <sstream>

#include "sim/core/text.hpp"

namespace packraid::content {
namespace {

constexpr std::array ordered_groups{"buttons", "kinds", "fields", "cues", "loadouts"};

/// Names like "fields.gold".
using TableOrder = std::vector<std::string>;

std::string order_name(std::string_view group, std::string_view name) {
  return lower_case(group) + "." + lower_case(name);
}

bool is_ordered_group(std::string_view key, const toml::node& node) {
  const toml::table* group = node.as_table();
  return group != nullptr && !group->empty() && group->is_homogeneous(toml::node_type::table) &&
         std::ranges::find(ordered_groups, lower_case(key)) != ordered_groups.end();
}

void note_lines(const toml::node& node, std::vector<std::pair<std::uint32_t, std::string>>& lines) {
  if (const toml::array* array = node.as_array()) {
    for (const toml::node& item : *array) note_lines(item, lines);
  } else if (const toml::table* table = node.as_table()) {
    for (const auto& [key, value] : *table) {
      note_lines(value, lines);
      if (!is_ordered_group(key.str(), value)) continue;
      for (const auto& [name, entry] : *value.as_table())
        lines.emplace_back(entry.source().begin.line, order_name(key.str(), name.str()));
    }
  }
}

/// Of a table as it was parsed: copying one, or lowering its keys, loses the lines.
TableOrder order_in(const toml::table& parsed) {
  std::vector<std::pair<std::uint32_t, std::string>> lines;
  note_lines(parsed, lines);
  std::ranges::sort(lines);
  TableOrder order;
  order.reserve(lines.size());
  for (auto& [line, name] : lines) order.push_back(std::move(name));
  return order;
}

/// Moves each table of an ordered group out of `table`, into a document that has only it, under its rank.
void take_ordered(toml::table& table, const TableOrder& order,
                  std::multimap<std::size_t, toml::table>& taken) {
  for (auto entry = table.begin(); entry != table.end();) {
    const std::string key(entry->first.str());
    toml::table* inner = entry->second.as_table();
    const bool is_ordered = is_ordered_group(key, entry->second);
    std::multimap<std::size_t, toml::table> found;
    if (is_ordered) {
      for (auto&& [name, value] : *inner) {
        value.as_table()->is_inline(false);
        const auto rank = std::ranges::find(order, order_name(key, name.str())) - order.begin();
        found.emplace(rank, toml::table{{name.str(), std::move(*value.as_table())}});
      }
    } else if (inner != nullptr && !inner->is_inline()) {
      take_ordered(*inner, order, found);
    }
    for (auto& [rank, document] : found) taken.emplace(rank, toml::table{{key, std::move(document)}});
    entry = is_ordered ? table.erase(entry) : std::next(entry);
  }
}

void lower_keys(toml::node& node) {
  if (toml::array* array = node.as_array()) {
    for (toml::node& item : *array) lower_keys(item);
  } else if (toml::table* table = node.as_table()) {
    toml::table lowered;
    for (auto&& [key, value] : *table) {
      lower_keys(value);
      lowered.insert(lower_case(key.str()), std::move(value));
    }
    *table = std::move(lowered);
  }
}

void merge_into(toml::table& draft, const toml::table& from) {
  for (const auto& [key, value] : from) {
    toml::table* existing = draft[key].as_table();
    if (existing != nullptr && value.is_table()) {
      merge_into(*existing, *value.as_table());
    } else {
      draft.insert_or_assign(key, value);
    }
  }
}

}  // namespace

struct TomlDraft::Tables {
  toml::table source;
  toml::table draft;
  TableOrder source_order;
  TableOrder draft_order;  // Of each source that was merged, in turn.

  toml::table& in_draft(std::string_view path) {
    if (path.empty()) return draft;
    if (!draft.at_path(path).is_table())
      return *draft.insert_or_assign(path, toml::table{}).first->second.as_table();
    return *draft.at_path(path).as_table();
  }
};

TomlDraft::TomlDraft(std::string_view source)
    : tables_(std::make_shared<Tables>(Tables{toml::parse(source)})) {
  tables_->source_order = order_in(tables_->source);
  lower_keys(tables_->source);
}

void TomlDraft::merge(std::string_view path) { merge(*this, path); }

void TomlDraft::merge(const TomlDraft& other, std::string_view path) {
  const Tables& from = *other.tables_;
  const toml::table* table = path.empty() ? &from.source : from.source.at_path(path).as_table();
  if (table == nullptr) return;
  merge_into(tables_->draft, *table);
  std::ranges::copy(from.source_order, std::back_inserter(tables_->draft_order));
}

void TomlDraft::set(std::string_view table, std::string_view key, int value) {
  tables_->in_draft(table).insert_or_assign(key, value);
}

void TomlDraft::set(std::string_view table, std::string_view key, const std::string& value) {
  tables_->in_draft(table).insert_or_assign(key, value);
}

void TomlDraft::set_nested(const std::vector<std::string>& keys, int value) {
  toml::table* table = &tables_->draft;
  for (std::size_t i = 0; i + 1 < keys.size(); ++i) {
    if (!(*table)[keys[i]].is_table()) table->insert_or_assign(keys[i], toml::table{});
    table = (*table)[keys[i]].as_table();
  }
  table->insert_or_assign(keys.back(), value);
}

bool TomlDraft::has(std::string_view key) const { return tables_->draft.contains(key); }

void TomlDraft::erase(std::string_view key) { tables_->draft.erase(key); }

void TomlDraft::copy_from(const TomlDraft& other, std::string_view key) {
  if (const toml::node* value = other.tables_->source.get(key)) tables_->draft.insert_or_assign(key, *value);
}

std::string TomlDraft::text() const {
  std::ostringstream text;
  toml::table rest = tables_->draft;
  std::multimap<std::size_t, toml::table> ordered;
  take_ordered(rest, tables_->draft_order, ordered);
  text << rest;
  for (const auto& [rank, document] : ordered) text << "\n\n" << document;
  return text.str();
}

}  // namespace packraid::content
