#include <cmath>

#include "scripting/sandbox/internal/built_ins.hpp"
#include "scripting/sandbox/internal/length.hpp"
#include "scripting/sandbox/internal/libraries.hpp"
#include "scripting/sandbox/internal/safe_text.hpp"
#include "scripting/sandbox/internal/state.hpp"

namespace packraid::scripting {
namespace {

constexpr std::int64_t instructions_per_caught_error = 200;
constexpr std::int64_t instructions_per_print = 100;
constexpr std::int64_t instructions_per_text = 10;
constexpr std::size_t max_print_bytes = 1000;

/// Calls the function at `function` with all that is above it, and returns what `pcall` does.
int call_and_catch(lua_State* lua, int function, int handler) {
  SandboxState& state = SandboxState::of(lua);
  lua_pushboolean(lua, 1);
  lua_insert(lua, function);
  const int status = lua_pcall(lua, lua_gettop(lua) - function - 1, LUA_MULTRET, handler);
  if (status != LUA_OK && status != LUA_ERRRUN) state.record_abnormal_status(status);
  luaL_checkstack(lua, 2, "too many results");
  state.charge(status == LUA_OK ? 1 : instructions_per_caught_error);  // Passes a final failure on.
  lua_pushboolean(lua, status == LUA_OK ? 1 : 0);
  lua_replace(lua, function);
  return lua_gettop(lua) - function + 1;
}

int contained_pcall(lua_State* lua) {
  luaL_checkany(lua, 1);
  return call_and_catch(lua, 1, 0);
}

/// An overrun is raised inside Lua's hook, where a script's handler would run with no instructions counted.
int handle_unless_failed(lua_State* lua) {
  if (SandboxState::of(lua).failure) return 1;
  lua_pushvalue(lua, lua_upvalueindex(1));
  lua_insert(lua, 1);
  lua_call(lua, lua_gettop(lua) - 1, 1);
  return 1;
}

int contained_xpcall(lua_State* lua) {
  luaL_checktype(lua, 2, LUA_TFUNCTION);
  lua_pushvalue(lua, 2);
  lua_pushcclosure(lua, handle_unless_failed, 1);
  lua_copy(lua, 1, 2);
  lua_replace(lua, 1);
  return call_and_catch(lua, 2, 1);
}

bool has_raw_field(lua_State* lua, int table, const char* name) {
  lua_pushstring(lua, name);
  const bool has = lua_rawget(lua, table) != LUA_TNIL;
  lua_pop(lua, 1);
  return has;
}

int checked_setmetatable(lua_State* lua) {
  const SandboxState& state = SandboxState::of(lua);
  if (lua_istable(lua, 2)) {
    if (has_raw_field(lua, 2, "__mode")) {
      state.raise("scripts have no weak tables (__mode): remove an entry when you are done with it");
    }
    if (has_raw_field(lua, 2, "__gc")) {
      state.raise("scripts have no finalisers (__gc): clean up in a hook, or with a <close> variable");
    }
    state.push(state.slots.metatables);
    lua_pushvalue(lua, 2);
    lua_pushboolean(lua, 0);
    lua_rawset(lua, -3);
    lua_pop(lua, 1);
  }
  return call_original(lua);
}

/// Shows only the metatables that scripts have set. Those of strings and of the server's objects are false.
int checked_getmetatable(lua_State* lua) {
  const SandboxState& state = SandboxState::of(lua);
  luaL_checkany(lua, 1);
  if (lua_getmetatable(lua, 1) != 0 && !has_raw_field(lua, lua_gettop(lua), "__metatable")) {
    state.push(state.slots.metatables);
    lua_insert(lua, -2);
    if (lua_rawget(lua, -2) == LUA_TNIL) {
      lua_pushboolean(lua, 0);
      return 1;
    }
  }
  return call_original(lua);
}

int tostring_without_address(lua_State* lua) {
  luaL_checkany(lua, 1);
  push_text_of(lua, 1);
  return 1;
}

int print_to_callback(lua_State* lua) {
  SandboxState& state = SandboxState::of(lua);
  state.charge(instructions_per_print);
  std::string line;
  const int count = lua_gettop(lua);
  for (int i = 1; i <= count; ++i) {
    push_text_of(lua, i);
    if (i > 1) line += ' ';
    if (line.size() <= max_print_bytes) line += string_at(lua, -1).substr(0, max_print_bytes + 1);
    lua_pop(lua, 1);
  }
  state.charge(std::ssize(line));
  if (state.options.print) state.options.print(state.where(), safe_line(line, max_print_bytes));
  return 0;
}

int seeded_random(lua_State* lua) {
  Random& random = SandboxState::of(lua).random;
  const int count = lua_gettop(lua);
  if (count == 0) {
    lua_pushnumber(lua, random.unit());
    return 1;
  }
  luaL_argcheck(lua, count <= 2, 3, "no value expected");
  const lua_Integer low = count == 2 ? luaL_checkinteger(lua, 1) : 1;
  const lua_Integer high = luaL_checkinteger(lua, count);
  luaL_argcheck(lua, low <= high || (count == 1 && high == 0), count, "interval is empty");
  // Zero stands for all 2^64 integers, which is also what `math.random(0)` asks for.
  const std::uint64_t choices = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low) + 1;
  const std::uint64_t drawn =
      static_cast<std::uint64_t>(low) + (choices == 0 ? random.next() : random.below(choices));
  lua_pushinteger(lua, static_cast<lua_Integer>(drawn));
  return 1;
}

}  // namespace

void push_text_of(lua_State* lua, int index) {
  SandboxState& state = SandboxState::of(lua);
  index = lua_absindex(lua, index);
  luaL_checkstack(lua, 4, "no room for a value's text");
  state.charge(instructions_per_text);
  const int type = lua_type(lua, index);
  if (luaL_callmeta(lua, index, "__tostring") != 0) {
    if (lua_isstring(lua, -1) == 0) state.raise("'__tostring' must return a string");
    lua_tostring(lua, -1);
  } else if (type == LUA_TNUMBER && std::isnan(lua_tonumber(lua, index))) {
    lua_pushliteral(lua, "nan");  // Its sign differs between processors.
  } else if (type == LUA_TNIL || type == LUA_TBOOLEAN || type == LUA_TNUMBER || type == LUA_TSTRING) {
    luaL_tolstring(lua, index, nullptr);
  } else {
    const int name_type = luaL_getmetafield(lua, index, "__name");
    const char* name = name_type == LUA_TSTRING ? lua_tostring(lua, -1) : lua_typename(lua, type);
    const BlockHeader* header = header_of(lua, index);
    lua_pushfstring(lua, "%s: #%I", name,
                    static_cast<lua_Integer>(header != nullptr ? header->serial % first_script_serial : 0));
    if (name_type != LUA_TNIL) lua_remove(lua, -2);
  }
}

void push_base_library(lua_State* lua) {
  push_library(lua, luaopen_base,
               {{"_VERSION"},
                {"assert"},
                {"error"},
                {"getmetatable", checked_getmetatable},
                {"ipairs"},
                {"next", ordered_next},
                {"pairs", ordered_pairs},
                {"pcall", contained_pcall},
                {"print", print_to_callback},
                {"rawequal"},
                {"rawget"},
                {"rawlen", raw_length},
                {"rawset"},
                {"require", require_module},
                {"select"},
                {"setmetatable", checked_setmetatable},
                {"tonumber", charged_by_length},
                {"tostring", tostring_without_address},
                {"type"},
                {"xpcall", contained_xpcall}});
}

void push_math_library(lua_State* lua) {
  push_library(lua, luaopen_math,
               {{"abs"},        {"acos"}, {"asin"}, {"atan"},       {"ceil"},
                {"cos"},        {"deg"},  {"exp"},  {"floor"},      {"fmod"},
                {"huge"},       {"log"},  {"max"},  {"maxinteger"}, {"min"},
                {"mininteger"}, {"modf"}, {"pi"},   {"rad"},        {"random", seeded_random},
                {"sin"},        {"sqrt"}, {"tan"},  {"tointeger"},  {"type"},
                {"ult"}});
}

}  // namespace packraid::scripting
