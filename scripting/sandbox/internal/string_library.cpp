#include <cmath>

#include "scripting/sandbox/internal/libraries.hpp"
#include "scripting/sandbox/internal/state.hpp"

namespace packraid::scripting {
namespace {

int charged_by_arguments(lua_State* lua) {
  SandboxState::of(lua).charge(lua_gettop(lua));
  return call_original(lua);
}

/// For functions that return a value for each character. The limit on strings bounds their work.
int charged_by_results(lua_State* lua) {
  const int count = call_original(lua);
  luaL_checkstack(lua, 2, "too many results");
  check_returned_values(lua, count);
  return count;
}

int repeat_string(lua_State* lua) {
  SandboxState& state = SandboxState::of(lua);
  const auto size = static_cast<double>(string_at(lua, 1).size());
  const lua_Integer count = luaL_checkinteger(lua, 2);
  const auto separator = static_cast<double>(lua_isnoneornil(lua, 3) ? 0 : string_at(lua, 3).size());
  state.check_string_size((size + separator) * static_cast<double>(count) - separator);
  state.charge(count / bytes_per_instruction);  // Lua loops even over empty strings.
  if (size + separator > 0) return call_original(lua);
  lua_pushliteral(lua, "");
  return 1;
}

/// Replaces an argument by one that Lua formats the same way in every process.
void prepare_format_argument(lua_State* lua, int argument, char conversion) {
  constexpr std::int64_t instructions_per_conversion = 20;
  SandboxState& state = SandboxState::of(lua);
  if (conversion == 'p') state.raise("'%p' would show an address, which differs between runs: use '%s'");
  if (argument > lua_gettop(lua)) return;
  if (conversion == 's') {
    push_text_of(lua, argument);
    lua_replace(lua, argument);
  } else if (lua_type(lua, argument) == LUA_TNUMBER && std::isnan(lua_tonumber(lua, argument))) {
    lua_pushnumber(lua, std::fabs(lua_tonumber(lua, argument)));
    lua_replace(lua, argument);
  }
  const std::int64_t bytes =
      lua_type(lua, argument) == LUA_TSTRING ? std::ssize(string_at(lua, argument)) : 0;
  state.charge(instructions_per_conversion + (conversion == 'q' ? bytes : bytes / 8));
}

int format_without_address(lua_State* lua) {
  const std::string_view format = string_at(lua, 1);
  int argument = 1;
  for (std::size_t at = format.find('%'); at != std::string_view::npos; at = format.find('%', at + 1)) {
    at = format.find_first_not_of("-+ #0123456789.", at + 1);
    if (at == std::string_view::npos) break;
    if (format[at] != '%') prepare_format_argument(lua, ++argument, format[at]);
  }
  return charged_by_length(lua);
}

}  // namespace

void push_string_library(lua_State* lua) {
  push_library(lua, luaopen_string,
               {{"byte", charged_by_results},
                {"char", charged_by_arguments},
                {"find", find_pattern},
                {"format", format_without_address},
                {"gmatch", iterate_pattern},
                {"gsub", replace_pattern},
                {"len"},
                {"lower", charged_by_length},
                {"match", match_pattern},
                {"rep", repeat_string},
                {"reverse", charged_by_length},
                {"sub"},
                {"upper", charged_by_length}});
  // Methods of strings would otherwise be Lua's own functions.
  lua_pushliteral(lua, "");
  lua_getmetatable(lua, -1);
  lua_pushvalue(lua, -3);
  lua_setfield(lua, -2, "__index");
  lua_pop(lua, 2);
  lua_pushvalue(lua, -1);
  SandboxState::of(lua).slots.strings = luaL_ref(lua, LUA_REGISTRYINDEX);
}

void push_utf8_library(lua_State* lua) {
  push_library(lua, luaopen_utf8,
               {{"char", charged_by_arguments},
                {"charpattern"},
                {"codepoint", charged_by_results},
                {"codes"},
                {"len", charged_by_length},
                {"offset", charged_by_length}});
}

}  // namespace packraid::scripting
