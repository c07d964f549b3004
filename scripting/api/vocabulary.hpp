#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "scripting/api/table.hpp"
#include "scripting/sandbox/names.hpp"

namespace packraid::scripting::api {

using NameSet = std::set<std::string, std::less<>>;

/// The names that a mission's scripts can rightly use.
struct Vocabulary {
  struct Choices {
    std::string_view noun;
    std::vector<std::string> names;
  };

  Vocabulary(const session::Rules& rules, const session::RunPlan& plan);
  /// Adds those that one script brings.
  void learn(const Names& names, std::string_view text);

  /// Whether a script sets a member of this name, or has it as a string that could be a key.
  bool may_be_own(std::string_view name) const;
  /// Whether it starts or ends with one of the scripts' strings, as a key made with `..` would.
  bool may_be_composed(std::string_view name) const;

  // Of Lua, the API and the mission.
  NameSet globals;
  NameSet api_globals;
  std::map<std::string, std::vector<std::string>> libraries;  ///< "math", "game", "session" and so on.
  NameSet members;                                            ///< Of any library, class or record.
  NameSet settable;                                           ///< Fields, options and properties.
  NameSet methods;                                            ///< Of the classes that are no libraries.
  NameSet read_only;                                          ///< Properties that no class lets a script set.
  NameSet kinds_and_types;                                    ///< The declared kinds and the enemy types.
  NameSet words;  ///< Strings that the API gives, which a script may use as keys.
  /// For "game.cue", ":holds" and others whose first argument is a name.
  std::map<std::string, Choices> first_argument;

  // Of the scripts.
  NameSet own_globals;
  NameSet own_members;
  NameSet strings;
  NameSet read;                  ///< Members and strings.
  NameSet read_as_values;        ///< Members that are read other than by a call with a colon.
  NameSet of_aliased_libraries;  ///< The members of `table`, say, after `local t = table`.
  bool reaches_globals_by_key = false;
};

/// The first of `names` that differs by one letter, or by two that have changed places. Short names are all
/// alike, so they have none.
std::optional<std::string> one_typo_from(std::string_view typed, const NameSet& names);

}  // namespace packraid::scripting::api
