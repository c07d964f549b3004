#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

// What a script's text says about a name, where its bytecode does not.
namespace packraid::scripting::api {

/// A place at which a script has some words.
struct Mention {
  std::string_view before;  ///< All of the file up to them.
  std::string_view after;   ///< All the rest.

  /// The "x" of `("x", ...` or ` "x"`, if the string is the whole first argument.
  std::optional<std::string_view> first_literal() const;
  /// As in `table.unpack or unpack`, which may never get to it.
  bool is_fallback() const;
  /// Of ".name": as in `a.name(1)`, but not `a.name(a, 1)`.
  bool is_called_without_self() const;
  /// Of ".name": as in `a.name = 1`, where `a` was last seen as a hook's first parameter or was just spawned.
  bool is_assigned_on_handle() const;
};

class ScriptText {
 public:
  explicit ScriptText(std::string_view text);

  /// Where a line has these words whole, before any comment.
  std::vector<Mention> mentions(std::string_view words, int line) const;

 private:
  std::string_view text_;
  std::vector<std::size_t> line_starts_{0};
};

}  // namespace packraid::scripting::api
