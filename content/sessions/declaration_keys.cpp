#include "content/sessions/declaration_keys.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "content/sessions/common_keys.hpp"
#include "content/sessions/fields.hpp"
#include "sim/core/text.hpp"
#include "sim/session/game_controls.hpp"

namespace packraid::content {
namespace {

using session::Declarations;
using session::FieldDeclaration;
using session::FieldType;
using session::max_game_name_bytes;
using session::Rules;

constexpr std::size_t max_choice_values = 64;
constexpr std::string_view letters_and_digits = "abcdefghijklmnopqrstuvwxyz0123456789";

constexpr std::array lua_keywords{"and",      "break",  "do",   "else", "elseif", "end",  "false", "for",
                                  "function", "goto",   "if",   "in",   "local",  "nil",  "not",   "or",
                                  "repeat",   "return", "then", "true", "until",  "while"};
constexpr std::array kinds_with_fields{"session", "player", "enemy", "door"};
constexpr std::array other_built_in_kinds{"container", "corpse", "core", "game"};

template <class Names>
bool is_among(const Names& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

bool is_built_in_cue(std::string_view name) {
  for (int kind = 0; kind <= static_cast<int>(session::CueKind::fell_out); ++kind) {
    if (name_of(static_cast<session::CueKind>(kind)) == name) return true;
  }
  return name == name_of(session::CueKind::first_game_cue);
}

std::optional<std::string> fault_of_name(const std::string& name) {
  const auto is_allowed = [](char c) {
    return c == '_' || letters_and_digits.find(c) != std::string_view::npos;
  };
  const bool starts_with_letter = !name.empty() && name.front() >= 'a' && name.front() <= 'z';
  if (!starts_with_letter || name.size() > max_game_name_bytes || !std::ranges::all_of(name, is_allowed)) {
    return fmt::format(
        "a script cannot use this name: use 1 to {} of a to z, 0 to 9 and _, with a letter first",
        max_game_name_bytes);
  }
  if (is_among(lua_keywords, name)) return "this name is a keyword of Lua; choose another";
  return std::nullopt;
}

/// To move, interact, handle cover, crouch, dash, ping or choose a weapon.
bool is_console_key(char key, const Rules& rules) {
  const bool chooses_weapon = key >= '1' && key <= '9' && std::cmp_less(key - '1', rules.weapons.size());
  return chooses_weapon || std::string_view("wasdeqrcxf").find(key) != std::string_view::npos;
}

void read_colour(const Table& table, std::string& colour) {
  colour = lower_case(trimmed(table.text("colour", colour)));
  const bool is_hex = colour.size() == 7 && colour.front() == '#' &&
                      colour.find_first_not_of("0123456789abcdef", 1) == std::string::npos;
  if (table.has("colour") && !is_hex)
    table.error("colour", fmt::format("{} is no colour; write it like \"#ff8800\"", in_quotes(colour)));
}

void read_declaration(const Table& table, const Rules& rules, session::ButtonDeclaration& button) {
  if (is_among(session::built_in_buttons, button.name))
    table.error({}, "every game has a button of this name already");
  button.key = lower_case(table.text("key", button.key));
  if (!table.has("key") || button.key.empty()) return;
  if (button.key.size() != 1 || letters_and_digits.find(button.key) == std::string_view::npos) {
    table.error("key", fmt::format("{} is not one of a to z or 0 to 9", in_quotes(button.key)));
    button.key.clear();
  } else if (is_console_key(button.key.front(), rules)) {
    table.warn("key", fmt::format("the console has another use for {}, and gives this button a spare key",
                                  in_quotes(button.key)));
  }
}

void read_declaration(const Table& table, const Rules& /*rules*/, session::KindDeclaration& kind) {
  if (is_among(kinds_with_fields, kind.name) || is_among(other_built_in_kinds, kind.name))
    table.error({}, "every game has a kind of this name already");
  const Fields in{table, false};
  read_colour(table, kind.colour);
  in.read("radius", kind.radius, {0.01, 100});
  in.read("height", kind.height, {0.01, 100});
  in.read("interactive", kind.interactive);
}

void read_declaration(const Table& table, const Rules& /*rules*/, session::CueDeclaration& cue) {
  if (is_built_in_cue(cue.name)) table.error({}, "every game has a cue of this name already");
  read_colour(table, cue.colour);
  Fields(table, false).read("radius", cue.radius, {0, 1000});
}

void read_holders(const Table& table, const Declarations& declared, FieldDeclaration& field) {
  std::vector<std::string> known(kinds_with_fields.begin(), kinds_with_fields.end());
  for (const session::KindDeclaration& kind : declared.kinds) known.push_back(kind.name);
  if (table.has("of")) {
    field.of.clear();
    const auto chosen =
        table.is_text("of") ? std::vector{table.choice("of", known)} : table.choices("of", known);
    for (const std::size_t index : chosen) {
      if (!is_among(field.of, known[index])) field.of.push_back(known[index]);
    }
  }
  if (field.of.empty())
    table.error("of", "say who has this field, such as \"player\" or [\"player\", \"enemy\"]");

  Fields(table, false).read("owner_only", field.owner_only);
  const auto ownerless = std::ranges::find_if(field.of, [](const std::string& kind) {
    return kind != "player" && is_among(kinds_with_fields, kind);
  });
  if (field.owner_only && ownerless != field.of.end()) {
    table.error("of",
                fmt::format("{} has no owner, so nobody would get a field that is `owner_only`; players "
                            "and the game's own kinds have one",
                            in_quotes(*ownerless)));
  }
}

void read_choice_values(const Table& table, FieldDeclaration& field) {
  if (table.has("values")) field.values = table.texts("values");
  if (field.type != FieldType::choice) {
    if (!field.values.empty()) table.error("type", "a field with `values` must have the type \"choice\"");
    return;
  }
  if (field.values.empty() || field.values.size() > max_choice_values) {
    return table.error(
        "values", fmt::format("a choice has 1 to {} values, and starts as the first", max_choice_values));
  }
  std::set<std::string> seen;
  for (const std::string& value : field.values) {
    if (trimmed(value).empty() || value.size() > max_game_name_bytes || has_control_character(value)) {
      return table.error("values", fmt::format("each must have 1 to {} bytes and no control characters",
                                               max_game_name_bytes));
    }
    if (!seen.insert(lower_case(value)).second)
      return table.error("values", fmt::format("{} is there twice", in_quotes(value)));
  }
}

void read_declaration(const Table& table, const Rules& rules, FieldDeclaration& field) {
  const Fields in{table, false};
  read_holders(table, rules.declared, field);
  in.choose("type", field.type,
            {{"integer", FieldType::integer},
             {"flag", FieldType::flag},
             {"choice", FieldType::choice},
             {"countdown", FieldType::countdown}});
  read_choice_values(table, field);
  in.read("max", field.max, {0, 1e9});
  if (field.max > 0 && field.type != FieldType::integer)
    table.error("type", "a field with `max` must have the type \"integer\"");
}

template <class Declaration>
void read_declared_list(const Table& root, std::string_view plural, std::size_t max_count, const Rules& rules,
                        std::vector<Declaration>& list) {
  const Table table = root.table(plural);
  for (const std::string& name : keys_by_line(table)) {
    const std::size_t index = session::index_of_name(list, name).value_or(list.size());
    if (index == max_count)
      return table.error({}, fmt::format("a game has at most {} {}", max_count, plural));
    if (const auto fault = fault_of_name(name)) table.error(name, *fault);
    if (index == list.size()) list.push_back({.name = name, .label = name});
    const Table written = table.table(name);
    list[index].label = read_label(written, "label", list[index].label);
    read_declaration(written, rules, list[index]);
  }
}

void check_keys_differ(const Table& table, const std::vector<session::ButtonDeclaration>& buttons) {
  const auto sets_key = [&](const auto& button) { return table.table(button.name).has("key"); };
  for (auto later = buttons.begin(); later != buttons.end(); ++later) {
    const auto first =
        std::ranges::find(buttons.begin(), later, later->key, &session::ButtonDeclaration::key);
    if (later->key.empty() || first == later || !(sets_key(*later) || sets_key(*first))) continue;
    const auto [blamed, other] = sets_key(*later) ? std::pair(later, first) : std::pair(first, later);
    table.table(blamed->name)
        .error("key", fmt::format("the button {} has this key too", in_quotes(other->name)));
  }
}

}  // namespace

void read_declarations(const Table& root, Rules& rules) {
  Declarations& declared = rules.declared;
  read_declared_list(root, "buttons", session::max_game_buttons, rules, declared.buttons);
  check_keys_differ(root.table("buttons"), declared.buttons);
  read_declared_list(root, "kinds", session::max_game_kinds, rules, declared.kinds);
  read_declared_list(root, "fields", session::max_game_fields, rules, declared.fields);
  read_declared_list(root, "cues", session::max_game_cues, rules, declared.cues);
}

}  // namespace packraid::content
