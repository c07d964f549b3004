#include "content/files/toml_draft.hpp"

#include <toml++/toml.h>

#include <sstream>

#include "sim/core/text.hpp"

namespace packraid::content {
namespace {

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

  toml::table& in_draft(std::string_view path) {
    if (path.empty()) return draft;
    if (!draft.at_path(path).is_table())
      return *draft.insert_or_assign(path, toml::table{}).first->second.as_table();
    return *draft.at_path(path).as_table();
  }
};

TomlDraft::TomlDraft(std::string_view source)
    : tables_(std::make_shared<Tables>(Tables{toml::parse(source)})) {
  lower_keys(tables_->source);
}

void TomlDraft::merge(std::string_view path) {
  if (path.empty()) return merge_into(tables_->draft, tables_->source);
  if (const toml::table* table = tables_->source.at_path(path).as_table()) merge_into(tables_->draft, *table);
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
  text << tables_->draft;
  return text.str();
}

}  // namespace packraid::content
