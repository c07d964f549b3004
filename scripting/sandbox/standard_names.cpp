#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "scripting/sandbox/internal/state.hpp"
#include "scripting/sandbox/sandbox.hpp"

namespace packraid::scripting {
namespace {

struct UnavailableName {
  std::string_view name;
  std::string_view advice;
};

constexpr std::string_view use_require = "put the code in a file under scripts/, and require it";
constexpr std::string_view use_format = "use string.format, string.byte and string.char";

constexpr auto unavailable_names = std::to_array<UnavailableName>({
    {"collectgarbage", "the server collects garbage by itself"},
    {"coroutine", "use game.after to do something later"},
    {"debug", "use print; an error comes with a traceback"},
    {"dofile", use_require},
    {"io", "there are no files; use print to log, and require for data"},
    {"load", use_require},
    {"loadfile", use_require},
    {"loadstring", use_require},
    {"math.atan2", "use math.atan(y, x)"},
    {"math.log10", "use math.log(x, 10)"},
    {"math.pow", "use x ^ y"},
    {"math.randomseed", "math.random is already seeded from the session's seed"},
    {"os", "there is no clock; use game.time for the time, and game.after for timers"},
    {"package", "require finds the files under scripts/"},
    {"socket", "there is no network"},
    {"string.dump", use_require},
    {"string.pack", use_format},
    {"string.packsize", use_format},
    {"string.unpack", use_format},
    {"table.getn", "use #list"},
    {"unpack", "use table.unpack"},
    {"warn", "use print"},
});

/// Adds the keys of the table on top of the stack, and those of the libraries in it.
void list_names(lua_State* lua, const std::string& prefix, std::vector<std::string>& names) {
  for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1)) {
    const std::string name = prefix + std::string(string_at(lua, -2));
    names.push_back(name);
    if (lua_istable(lua, -1) && name != "_G") list_names(lua, name + ".", names);
  }
}

}  // namespace

const std::vector<std::string>& standard_names() {
  static const std::vector<std::string> names = [] {
    const Sandbox sandbox({});
    std::vector<std::string> found;
    lua_pushglobaltable(sandbox.lua());
    list_names(sandbox.lua(), "", found);
    std::ranges::sort(found);
    return found;
  }();
  return names;
}

std::optional<std::string> why_unavailable(std::string_view name) {
  const auto* found = std::ranges::find(unavailable_names, name, &UnavailableName::name);
  if (found == unavailable_names.end()) return std::nullopt;
  return fmt::format("{} is not available to scripts: {}", name, found->advice);
}

}  // namespace packraid::scripting
