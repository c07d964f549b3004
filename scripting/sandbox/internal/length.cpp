#include "scripting/sandbox/internal/length.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scripting/sandbox/internal/state.hpp"

namespace packraid::scripting {
namespace {

/// Up to this length, a list ends at its last element whatever holes it has, as `{a, nil, c}` does in Lua.
constexpr lua_Integer short_list_length = 8;

/// The size of the `[==[ ... ]==]` that `text` starts with, or 0.
std::size_t long_bracket_size(std::string_view text) {
  const std::size_t second = text.find_first_not_of('=', 1);
  if (!text.starts_with('[') || second == std::string_view::npos || text[second] != '[') return 0;
  const std::string closing = "]" + std::string(second - 1, '=') + "]";
  return text.find(closing, second) + closing.size();
}

/// The size of the comment or string that `text` starts with, or else 1.
std::size_t unbroken_size(std::string_view text) {
  if (text.starts_with("--")) {
    const std::size_t bracket = long_bracket_size(text.substr(2));
    return bracket > 0 ? 2 + bracket : std::min(text.find_first_of("\r\n"), text.size());
  }
  if (text[0] == '[') return std::max<std::size_t>(1, long_bracket_size(text));
  if (text[0] != '"' && text[0] != '\'') return 1;
  std::size_t end = 1;
  while (text[end] != text[0]) end += text[end] == '\\' ? 2 : 1;
  return end + 1;
}

/// An index whose element is set and whose next is not, or 0.
lua_Integer border_of(lua_State* lua, int table) {
  const auto is_set = [&](lua_Integer index) {
    const bool found = lua_rawgeti(lua, table, index) != LUA_TNIL;
    lua_pop(lua, 1);
    return found;
  };
  lua_Integer set = short_list_length;
  while (set > 0 && !is_set(set)) --set;
  if (set < short_list_length) return set;
  lua_Integer unset = 2 * set;
  for (; is_set(unset) && unset < LUA_MAXINTEGER / 2; unset *= 2) set = unset;
  while (unset - set > 1) {
    const lua_Integer middle = set + (unset - set) / 2;
    (is_set(middle) ? set : unset) = middle;
  }
  return set;
}

int length_operator(lua_State* lua) {
  if (lua_type(lua, 1) != LUA_TBOOLEAN || lua_toboolean(lua, 1) == 0)
    SandboxState::of(lua).raise("attempt to perform arithmetic on a boolean value");
  push_length(lua, 2);
  return 1;
}

}  // namespace

std::string with_own_length_operator(std::string_view source) {
  std::string changed;
  for (std::size_t size = 0; !source.empty(); source.remove_prefix(size)) {
    size = unbroken_size(source);
    changed += source[0] == '#' ? " true^" : source.substr(0, size);
  }
  return changed;
}

void open_length_operator(lua_State* lua) {
  lua_pushboolean(lua, 1);
  lua_createtable(lua, 0, 1);
  lua_pushcfunction(lua, length_operator);
  lua_setfield(lua, -2, "__pow");
  lua_setmetatable(lua, -2);
  lua_pop(lua, 1);
}

void push_length(lua_State* lua, int index) {
  const bool has_own = luaL_getmetafield(lua, index, "__len") != LUA_TNIL;
  if (has_own) lua_pop(lua, 1);
  if (has_own || lua_type(lua, index) == LUA_TSTRING) return lua_len(lua, index);
  if (lua_type(lua, index) != LUA_TTABLE)
    SandboxState::of(lua).raise(
        fmt::format("attempt to get length of a {} value", luaL_typename(lua, index)));
  lua_pushinteger(lua, border_of(lua, index));
}

int raw_length(lua_State* lua) {
  luaL_argexpected(lua, lua_type(lua, 1) == LUA_TTABLE || lua_type(lua, 1) == LUA_TSTRING, 1,
                   "table or string");
  lua_pushinteger(
      lua, lua_type(lua, 1) == LUA_TTABLE ? border_of(lua, 1) : static_cast<lua_Integer>(lua_rawlen(lua, 1)));
  return 1;
}

}  // namespace packraid::scripting
