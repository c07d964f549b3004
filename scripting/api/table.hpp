#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/session/game_controls.hpp"

// The Lua API as data. The bindings, the annotations, the reference page and the check of names all come from
// it. The files in `topics` fill it.
namespace packraid::scripting::api {

class Call;

/// Types are written as the Lua language server reads them. One that ends with `?` may be left out.
struct Parameter {
  std::string_view name;
  std::string type;
  std::string_view doc;  ///< Only of a record's keys.

  bool is_optional() const { return type.ends_with('?') && !type.starts_with("fun("); }
  /// Without the `?` of one that is optional.
  std::string_view given_type() const { return {type.data(), type.size() - (is_optional() ? 1 : 0)}; }
};

struct Function {
  std::string_view name;
  std::vector<Parameter> parameters;
  std::vector<std::string_view> results;
  std::string_view doc;
  int (*run)(Call&) = nullptr;  ///< Returns how many values it pushed.
  int instructions = 10;        ///< That each call is charged, at about 10 ns each.
};

/// It has one of the two readers.
struct Property {
  std::string_view name;
  std::string_view type;
  std::string_view doc;
  /// The handle of an entity that is gone keeps what this gave last.
  int (*read_view)(Call&, const session::EntityView&) = nullptr;
  int (*read)(Call&) = nullptr;
  void (*write)(Call&) = nullptr;  ///< Null if it is read-only.
};

/// In the order of the reference page.
enum class ClassId : std::uint8_t {
  globals,
  on,
  game,
  vec,
  entity,
  session,
  fighter,
  player,
  enemy,
  pack,
  door,
  stash,
  game_entity,
  hit,
  timer,
};
constexpr std::size_t class_count = static_cast<std::size_t>(ClassId::timer) + 1;

struct Class {
  ClassId id{};
  std::string_view name;      ///< "Player"
  std::string_view variable;  ///< What messages and examples call one: "player".
  std::optional<ClassId> parent;
  std::string_view doc;
  std::vector<Property> properties;
  std::vector<Function> functions;
  std::vector<Function> operators;  ///< By the names of their metamethods, without the underscores.

  /// Whether its functions take no `self`.
  bool is_library() const { return id <= ClassId::game; }
  /// "game.time" or "player:heal".
  std::string title_of(const Function& function) const;
};

/// A plain table with known keys, which a function takes or gives.
struct Record {
  std::string_view name;
  std::string_view doc;
  std::vector<Parameter> keys;
};

enum class NameListId : std::uint8_t {
  button,
  kind,
  cue,
  any_kind,
  kind_or_type,
  enemy_type,
  pack,
  orders,
  intent,
  action,
  stage_goal,
  marker_list,
};
constexpr std::size_t name_list_count = static_cast<std::size_t>(NameListId::marker_list) + 1;

/// A type whose values are names. A name stands for its place in the list, and an empty one is a gap.
struct NameList {
  enum class Source : std::uint8_t { fixed, declarations, content };

  std::string_view type;  ///< "CueName"
  std::string_view noun;  ///< "cue"
  std::string_view doc;
  Source source{};
  std::vector<std::string> (*names)(const session::Rules&, const session::RunPlan&) = nullptr;
};

struct Alias {
  std::string_view name;
  std::string_view type;
  std::string_view doc;
};

struct Table {
  std::array<Class, class_count> classes;
  std::array<NameList, name_list_count> name_lists;
  std::vector<Record> records;
  std::vector<Alias> aliases;

  Class& operator[](ClassId id) { return classes[static_cast<std::size_t>(id)]; }
  const Class& operator[](ClassId id) const { return classes[static_cast<std::size_t>(id)]; }
  NameList& operator[](NameListId id) { return name_lists[static_cast<std::size_t>(id)]; }
  const NameList& operator[](NameListId id) const { return name_lists[static_cast<std::size_t>(id)]; }

  Class& define(ClassId id, Class described);
  void add_to_game(const std::vector<Function>& functions);

  /// The class and then its ancestors.
  std::vector<const Class*> lineage(ClassId id) const;
  bool is_a(ClassId id, ClassId ancestor) const;
  /// Of its properties and functions, with those that it inherits.
  std::vector<std::string> member_names(ClassId id) const;
  const Record& record(std::string_view type) const;
};

const Table& table();

/// The class of the entities that a field's `of` names.
ClassId class_of_owner(std::string_view owner);
/// "a player", "an enemy".
std::string with_article(std::string_view noun);
/// `unknown cue "x"; did you mean "y"?`
std::string unknown_name(std::string_view noun, std::string_view name, std::vector<std::string> known);

}  // namespace packraid::scripting::api
