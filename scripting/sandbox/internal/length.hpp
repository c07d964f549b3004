#pragma once

#include <lua.hpp>
#include <string>
#include <string_view>

// Lua's length of a table with holes depends on when the table last grew, and that on the hashes of its other
// keys, which differ between processes. Here it depends on the table's contents alone.
namespace packraid::scripting {

/// Valid Lua with each `#x` turned into `true ^ x`, on the same lines. No metamethod can take over `#` for
/// every table, while `^` binds as tightly, and has one for all booleans.
std::string with_own_length_operator(std::string_view source);
/// Gives booleans that metamethod.
void open_length_operator(lua_State* lua);

/// Pushes what `#` gives for the value at `index`, which is positive.
void push_length(lua_State* lua, int index);
/// For `rawlen`.
int raw_length(lua_State* lua);

}  // namespace packraid::scripting
