#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// What a game adds to the buttons, entities and cues that every session has. Clients are told all of it, so
// they can show a game that they were not written for. Names are lower case, and each `label` is for people.
namespace packraid::session {

constexpr std::size_t max_game_buttons = 24;
constexpr std::size_t max_game_kinds = 64;
constexpr std::size_t max_game_fields = 64;
constexpr std::size_t max_game_cues = 64;

/// The Nth is bit N of `Input::game_buttons`.
struct ButtonDeclaration {
  std::string name;
  std::string label;
  std::string key;  ///< That a client may bind it to: one of a to z or 0 to 9, or empty.
};

/// Of entities that the game's rules place, move and launch. They block nothing.
struct KindDeclaration {
  std::string name;
  std::string label;
  std::string colour;  ///< "#rrggbb", or empty.
  float radius = 0.3F;
  float height = 0.6F;
  bool interactive = false;  ///< A player within reach can interact with one.
};

/// What a field's whole number stands for.
enum class FieldType : std::uint8_t {
  integer,
  flag,       ///< 0 or 1.
  choice,     ///< An index into `values`.
  countdown,  ///< The tick at which it runs out, so that frames need not carry each second.
};

/// A number that entities have, which starts at 0.
struct FieldDeclaration {
  std::string name;
  std::string label;
  /// Who has it: "session", "player", "enemy", "door", or the names of the game's kinds.
  std::vector<std::string> of;
  FieldType type = FieldType::integer;
  std::vector<std::string> values;  ///< Of a choice.
  int max = 0;                      ///< If positive, an integer is shown as a share of this.
  /// Frames carry it only to the player that has it, or that owns the entity that has it.
  bool owner_only = false;
};

struct CueDeclaration {
  std::string name;
  std::string label;
  std::string colour;  ///< "#rrggbb", or empty.
  float radius = 0;    ///< Of what a client draws at its position.
};

struct Declarations {
  std::vector<ButtonDeclaration> buttons;
  std::vector<KindDeclaration> kinds;
  std::vector<FieldDeclaration> fields;
  std::vector<CueDeclaration> cues;

  bool empty() const { return buttons.empty() && kinds.empty() && fields.empty() && cues.empty(); }
};

/// The place of the first element with that `name`.
template <class Named>
std::optional<std::size_t> index_of_name(const std::vector<Named>& list, std::string_view name) {
  for (std::size_t i = 0; i < list.size(); ++i) {
    if (list[i].name == name) return i;
  }
  return std::nullopt;
}

/// For `suggest`.
template <class Named>
std::vector<std::string> names_in(const std::vector<Named>& list) {
  std::vector<std::string> names;
  names.reserve(list.size());
  for (const Named& one : list) names.push_back(one.name);
  return names;
}

}  // namespace packraid::session
