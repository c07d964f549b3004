#include <fmt/format.h>

#include "scripting/api/table.hpp"
#include "scripting/scripts.hpp"

namespace packraid::scripting {
namespace {

constexpr std::string_view reference_opening = R"(# The Lua API

<!-- Generated from scripting/api/topics. To write it again: UPDATE_DOCS=1 scripts/test -R ApiPages -->

This page lists all that a mission's scripts can use. [Scripting](scripting.md) explains how they run, and
[the sandbox](script-sandbox.md) what they have of Lua's own library. `packraid script annotations` writes the same for the Lua
language server, and a copy is installed as `share/packraid/lua/packraid.lua`.

Times are seconds, which are rounded to ticks. Distances are metres. A type that ends with `?` may be nil or left out.
Properties are read-only unless they say otherwise.

A mistake, such as an unknown name or a number out of range, raises an error. What can happen in correct play does not: the
call then gives `false`, 0 or nil, and a `Reason` as its second result.
)";

std::string list_item(std::string_view code, std::string_view doc) {
  return fmt::format("- `{}`{}{}\n", code, doc.empty() ? "" : "<br>", doc);
}

std::string signature_of(const api::Class& owner, const api::Function& function) {
  std::vector<std::string> parameters;
  parameters.reserve(function.parameters.size());
  for (const api::Parameter& one : function.parameters) {
    parameters.push_back(owner.id == api::ClassId::on && one.name == "callback"
                             ? "function" + one.type.substr(one.type.find('('))
                             : fmt::format("{}: {}", one.name, one.type));
  }
  return fmt::format("{}({}){}{}", owner.title_of(function), fmt::join(parameters, ", "),
                     function.results.empty() ? "" : ": ", fmt::join(function.results, ", "));
}

std::string class_section(const api::Class& owner) {
  std::string text = fmt::format("\n## {}\n\n{}", owner.name, owner.doc);
  if (owner.parent) {
    text += fmt::format(" It has all that [{0}](#{1}) has.", api::table()[*owner.parent].name,
                        api::table()[*owner.parent].variable);
  }
  std::string items;
  for (const api::Property& property : owner.properties) {
    items += list_item(fmt::format("{}{}{}: {}", owner.variable, owner.variable.empty() ? "" : ".",
                                   property.name, property.type),
                       fmt::format("{}{}", property.doc, property.write != nullptr ? " It can be set." : ""));
  }
  for (const api::Function& function : owner.functions)
    items += list_item(signature_of(owner, function), function.doc);
  std::vector<std::string_view> operators;
  operators.reserve(owner.operators.size());
  for (const api::Function& function : owner.operators) operators.push_back(function.doc);
  if (!operators.empty()) items += fmt::format("- `{}`\n", fmt::join(operators, "`, `"));
  return text + (items.empty() ? "\n" : "\n\n") + items;
}

}  // namespace

std::string lua_reference() {
  const api::Table& table = api::table();
  std::string text(reference_opening);
  for (const api::Class& owner : table.classes) text += class_section(owner);
  text += "\n## Tables\n\nA key that is not listed is an error.\n";
  for (const api::Record& record : table.records) {
    text += fmt::format("\n### {}\n\n{}\n\n", record.name, record.doc);
    for (const api::Parameter& key : record.keys)
      text += list_item(fmt::format("{}: {}", key.name, key.type), key.doc);
  }
  text += "\n## Other types\n\n";
  for (const api::Alias& alias : table.aliases) text += list_item(alias.name, alias.doc);
  for (const api::NameList& list : table.name_lists) {
    const std::vector<std::string> names = list.names({}, {});
    const std::string_view lead = list.source == api::NameList::Source::fixed ? "One of" : "Built in are";
    text += list_item(list.type, names.empty()
                                     ? std::string(list.doc)
                                     : fmt::format("{} {} `{}`.", list.doc, lead, fmt::join(names, "`, `")));
  }
  return text;
}

}  // namespace packraid::scripting
