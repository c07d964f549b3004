#include "scripting/sandbox/internal/libraries.hpp"

#include <fmt/format.h>

#include "scripting/sandbox/internal/length.hpp"
#include "scripting/sandbox/internal/state.hpp"
#include "sim/core/text.hpp"

namespace packraid::scripting {
namespace {

constexpr std::size_t max_suggested_bytes = 64;
constexpr std::int64_t instructions_per_suggestion = 50;

/// Raises for the name at index 2, which the table at index 1 lacks. `library` is empty for the globals.
[[noreturn]] void raise_unknown_name(lua_State* lua, std::string_view library) {
  SandboxState& state = SandboxState::of(lua);
  const std::string_view name = string_at(lua, 2);
  const std::string whole = library.empty() ? std::string(name) : fmt::format("{}.{}", library, name);
  if (const std::optional<std::string> why = why_unavailable(whole)) state.raise(*why);
  const int count = push_ordered_keys(lua, 1);
  state.charge(count * instructions_per_suggestion);
  std::vector<std::string> known;
  for (int i = 1; i <= count; ++i) {
    if (lua_rawgeti(lua, -1, i) == LUA_TSTRING && lua_rawlen(lua, -1) <= max_suggested_bytes) {
      known.emplace_back(string_at(lua, -1));
    }
    lua_pop(lua, 1);
  }
  const std::string what = library.empty() ? fmt::format("the global {} was never set", in_quotes(name))
                                           : fmt::format("{} has no {}", library, in_quotes(name));
  state.raise(what + suggest(name, known));
}

int read_missing_global(lua_State* lua) {
  const SandboxState& state = SandboxState::of(lua);
  if (lua_type(lua, 2) != LUA_TSTRING) return 0;
  state.push(state.slots.assigned_globals);
  lua_pushvalue(lua, 2);
  if (lua_rawget(lua, -2) == LUA_TNIL) raise_unknown_name(lua, "");
  return 0;
}

int assign_new_global(lua_State* lua) {
  const SandboxState& state = SandboxState::of(lua);
  if (lua_type(lua, 2) == LUA_TSTRING) {
    state.push(state.slots.assigned_globals);
    lua_pushvalue(lua, 2);
    lua_pushboolean(lua, 1);
    lua_rawset(lua, -3);
  }
  lua_settop(lua, 3);
  lua_rawset(lua, 1);
  return 0;
}

/// Its upvalue is the library's name.
int read_missing_library_name(lua_State* lua) {
  if (lua_type(lua, 2) == LUA_TSTRING) raise_unknown_name(lua, string_at(lua, lua_upvalueindex(1)));
  return 0;
}

/// Gives the table on top of the stack a metatable that scripts can neither see nor replace.
void set_hidden_metatable(lua_State* lua, const char* name, lua_CFunction index, lua_CFunction new_index) {
  lua_createtable(lua, 0, 3);
  lua_pushstring(lua, name);
  lua_pushcclosure(lua, index, 1);
  lua_setfield(lua, -2, "__index");
  if (new_index != nullptr) {
    lua_pushcfunction(lua, new_index);
    lua_setfield(lua, -2, "__newindex");
  }
  lua_pushboolean(lua, 0);
  lua_setfield(lua, -2, "__metatable");
  lua_setmetatable(lua, -2);
}

void add_library(lua_State* lua, const char* name, void (*push)(lua_State*)) {
  push(lua);
  set_hidden_metatable(lua, name, read_missing_library_name, nullptr);
  lua_setfield(lua, -2, name);
}

}  // namespace

void push_library(lua_State* lua, lua_CFunction open, std::initializer_list<LibraryEntry> entries) {
  lua_createtable(lua, 0, static_cast<int>(entries.size()));
  lua_pushcfunction(lua, open);
  lua_call(lua, 0, 1);
  for (const LibraryEntry& entry : entries) {
    // Even Lua's own functions become closures, which have serials.
    if (lua_getfield(lua, -1, entry.name) == LUA_TFUNCTION || entry.replacement != nullptr) {
      lua_pushcclosure(lua, entry.replacement != nullptr ? entry.replacement : lua_tocfunction(lua, -1), 1);
    }
    lua_setfield(lua, -3, entry.name);
  }
  lua_pop(lua, 1);
}

int charged_by_length(lua_State* lua) {
  constexpr std::int64_t bytes_read_per_instruction = 8;
  if (lua_type(lua, 1) == LUA_TSTRING) {
    SandboxState::of(lua).charge(std::ssize(string_at(lua, 1)) / bytes_read_per_instruction);
  }
  return call_original(lua);
}

void check_returned_values(lua_State* lua, double count) {
  SandboxState& state = SandboxState::of(lua);
  if (count > max_returned_values) {
    state.raise(fmt::format("a call may return at most {} values", max_returned_values));
  }
  state.charge(static_cast<std::int64_t>(count));
}

void open_libraries(lua_State* lua) {
  open_length_operator(lua);
  push_base_library(lua);
  add_library(lua, "math", push_math_library);
  add_library(lua, "string", push_string_library);
  add_library(lua, "table", push_table_library);
  add_library(lua, "utf8", push_utf8_library);
  lua_pushvalue(lua, -1);
  lua_setfield(lua, -2, "_G");
  set_hidden_metatable(lua, "_G", read_missing_global, assign_new_global);
  lua_rawseti(lua, LUA_REGISTRYINDEX, LUA_RIDX_GLOBALS);
}

}  // namespace packraid::scripting
