#pragma once

#include <string>
#include <vector>

#include "scripting/sandbox/chunk.hpp"
#include "sim/core/result.hpp"

namespace packraid::scripting {

struct NameUse {
  std::string name;
  int line = 0;

  bool operator==(const NameUse&) const = default;
};

/// The names that a script uses, found without running it. Each list is in the order of the lines.
struct Names {
  std::vector<NameUse> globals_read;
  std::vector<NameUse> globals_written;
  /// Fields read straight from a global, each chain whole and once: "game.level.name" for `game.level.name`.
  /// Its global is in `globals_read` too. A chain is not followed through a local variable.
  std::vector<NameUse> chains_read;
  /// "on.tick" for `function on.tick() end` or `on.tick = f`. Its last name is in `fields_written` too.
  std::vector<NameUse> chains_written;
  std::vector<NameUse> fields_read;     ///< `x.name`, where that is not part of a chain.
  std::vector<NameUse> fields_written;  ///< `x.name = 1` and `{name = 1}`.
  std::vector<NameUse> methods_called;  ///< `x:name()`.
  std::vector<NameUse> strings;         ///< String constants that are used as values.
};

/// Fails only if the installed Lua writes another format than 5.4's.
Result<Names> names_in(const Chunk& chunk);

}  // namespace packraid::scripting
