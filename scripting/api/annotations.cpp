#include <fmt/format.h>

#include <algorithm>

#include "scripting/api/fields.hpp"
#include "scripting/scripts.hpp"

namespace packraid::scripting {
namespace {

std::string annotate_name_list(const api::NameList& list, const session::Declarations& declared) {
  using Source = api::NameList::Source;
  const std::vector<std::string> names = list.names({.declared = declared}, {});
  const bool is_complete =
      list.source == Source::fixed || (list.source == Source::declarations && !declared.empty());
  std::vector<std::string> options;
  options.reserve(names.size() + 1);
  for (const std::string& name : names) options.push_back(fmt::format("\"{}\"", name));
  if (!is_complete || names.empty()) options.emplace_back("string");
  return fmt::format("\n---{}\n---@alias {} {}\n", list.doc, list.type, fmt::join(options, "|"));
}

/// `---@param at? Point`
std::string annotate_value(std::string_view tag, const api::Parameter& value) {
  return fmt::format("---@{} {}{} {}{}{}\n", tag, value.name, value.is_optional() ? "?" : "",
                     value.given_type(), value.doc.empty() ? "" : " # ", value.doc);
}

std::string annotate_functions(const api::Class& owner) {
  std::string text;
  for (const api::Function& function : owner.functions) {
    text += fmt::format("\n---{}\n", function.doc);
    std::vector<std::string_view> names;
    for (const api::Parameter& parameter : function.parameters) {
      text += annotate_value("param", parameter);
      names.push_back(parameter.name);
    }
    for (const std::string_view result : function.results) text += fmt::format("---@return {}\n", result);
    text += fmt::format("function {}({}) end\n", owner.title_of(function), fmt::join(names, ", "));
  }
  return text;
}

std::string annotate_class(const api::Class& owner, const session::Declarations& declared) {
  std::string text = fmt::format("\n---{}\n---@class {}", owner.doc, owner.name);
  text += owner.parent ? fmt::format(": {}\n", api::table()[*owner.parent].name) : "\n";
  for (const api::Property& property : owner.properties) {
    text += annotate_value("field", {property.name, std::string(property.type), property.doc});
  }
  for (const session::FieldDeclaration& field : declared.fields) {
    if (std::ranges::count(field.of, owner.id, api::class_of_owner) == 0) continue;
    text += annotate_value("field", {field.name, api::type_of(field), field.label});
  }
  for (const api::Function& function : owner.operators) {
    if (function.results.empty()) continue;
    const std::string other = function.parameters.size() > 1 ? "(" + function.parameters[1].type + ")" : "";
    text += fmt::format("---@operator {}{}: {}\n", function.name, other, function.results.front());
  }
  if (!owner.functions.empty())
    text += fmt::format("{}{} = {{}}\n", owner.is_library() ? "" : "local ", owner.variable);
  return text + annotate_functions(owner);
}

/// They come before the classes, whose locals would hide them.
std::string annotate_globals(const api::Class& globals) {
  std::string text;
  for (const api::Property& global : globals.properties) {
    text += fmt::format("\n---{}\n---@type {}\n{} = nil\n", global.doc, global.type, global.name);
  }
  return text + annotate_functions(globals);
}

}  // namespace

std::string lua_annotations(const session::Declarations& declared) {
  const api::Table& table = api::table();
  std::string text =
      "---@meta\n-- packraid's Lua API, for the Lua language server. `packraid script annotations` writes "
      "this file.\n";
  for (const api::Alias& alias : table.aliases) {
    text += fmt::format("\n---{}\n---@alias {} {}\n", alias.doc, alias.name, alias.type);
  }
  for (const api::NameList& list : table.name_lists) text += annotate_name_list(list, declared);
  for (const api::Record& record : table.records) {
    text += fmt::format("\n---{}\n---@class (exact) {}\n", record.doc, record.name);
    for (const api::Parameter& key : record.keys) text += annotate_value("field", key);
  }
  for (const api::Class& owner : table.classes) {
    text += owner.id == api::ClassId::globals ? annotate_globals(owner) : annotate_class(owner, declared);
  }
  return text;
}

}  // namespace packraid::scripting
