#pragma once

#include <initializer_list>
#include <lua.hpp>
#include <string>

namespace packraid::scripting {

/// What a library of plain Lua gives scripts under one name. Whatever is not listed is left out.
struct LibraryEntry {
  const char* name = nullptr;
  lua_CFunction replacement = nullptr;  ///< Null keeps Lua's own function or constant.
};

/// Pushes a table of the entries, taken from the library that `open` makes.
void push_library(lua_State* lua, lua_CFunction open, std::initializer_list<LibraryEntry> entries);

/// In a replacement: runs Lua's own function on the same arguments.
inline int call_original(lua_State* lua) { return lua_tocfunction(lua, lua_upvalueindex(1))(lua); }

/// A replacement for a function whose work grows with the string that is its first argument.
int charged_by_length(lua_State* lua);

/// Raises if a function would return too many values, and charges for them.
void check_returned_values(lua_State* lua, double count);

/// Makes the globals.
void open_libraries(lua_State* lua);

void push_base_library(lua_State* lua);
void push_math_library(lua_State* lua);
void push_string_library(lua_State* lua);
void push_table_library(lua_State* lua);
void push_utf8_library(lua_State* lua);

/// Pushes what `tostring` gives.
void push_text_of(lua_State* lua, int index);

int require_module(lua_State* lua);

int find_pattern(lua_State* lua);
int match_pattern(lua_State* lua);
int iterate_pattern(lua_State* lua);
int replace_pattern(lua_State* lua);

}  // namespace packraid::scripting
