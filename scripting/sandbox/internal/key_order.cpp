#include "scripting/sandbox/internal/key_order.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "scripting/sandbox/internal/state.hpp"

namespace packraid::scripting {
namespace {

OrderedKey key_at(lua_State* lua, int index) {
  using enum OrderedKey::Kind;
  if (lua_isinteger(lua, index) != 0) {
    const lua_Integer value = lua_tointeger(lua, index);
    return {value > 0 ? positive_integer : other_integer, index, value};
  }
  switch (lua_type(lua, index)) {
    case LUA_TNUMBER: {
      const auto bits = std::bit_cast<std::int64_t>(lua_tonumber(lua, index));
      return {fraction, index, bits < 0 ? bits ^ std::numeric_limits<std::int64_t>::max() : bits};
    }
    case LUA_TSTRING:
      return {string, index, 0, string_at(lua, index)};
    case LUA_TBOOLEAN:
      return {boolean, index, lua_toboolean(lua, index)};
    default:
      if (const BlockHeader* header = header_of(lua, index)) {
        return {object, index, static_cast<std::int64_t>(header->serial)};
      }
      // The iterators of `ipairs` and `utf8.codes`. They are in one library, so they keep their order.
      return {builtin, index, reinterpret_cast<std::intptr_t>(lua_topointer(lua, index))};
  }
}

std::int64_t text_cost(const OrderedKey& key) { return std::ssize(key.text) / bytes_per_instruction; }

std::int64_t halvings(lua_Integer count) { return std::bit_width(static_cast<std::uint64_t>(count)); }

/// Pushes the first of `keys` from `position` on that `table` still has, and its value, and returns its
/// position. Returns 0, and pushes nil, if there is none.
lua_Integer push_next_entry(lua_State* lua, int table, int keys, lua_Integer position) {
  for (; lua_rawgeti(lua, keys, position) != LUA_TNIL; ++position) {
    lua_pushvalue(lua, -1);
    if (lua_rawget(lua, table) != LUA_TNIL) return position;
    lua_pop(lua, 2);
    SandboxState::of(lua).charge(1);
  }
  return 0;
}

/// Its upvalues are the table, its keys and the position of the last one given.
int step_through_pairs(lua_State* lua) {
  const lua_Integer last = lua_tointeger(lua, lua_upvalueindex(3));
  const lua_Integer position = push_next_entry(lua, lua_upvalueindex(1), lua_upvalueindex(2), last + 1);
  if (position == 0) return 1;
  lua_pushinteger(lua, position);
  lua_replace(lua, lua_upvalueindex(3));
  return 2;
}

/// `next(t)`, with no sorting and no allocation.
int first_entry(lua_State* lua) {
  lua_pushinteger(lua, 1);
  if (lua_rawgeti(lua, 1, 1) != LUA_TNIL) return 2;
  lua_settop(lua, 2);
  std::optional<OrderedKey> first;
  std::int64_t cost = 0;
  for (lua_pushnil(lua); lua_next(lua, 1) != 0; lua_pop(lua, 1)) {
    const OrderedKey key = key_at(lua, 3);
    cost += 1 + text_cost(key);
    if (first && *first < key) continue;
    first = key;
    lua_copy(lua, 3, 2);
  }
  SandboxState::of(lua).charge(cost);
  if (!first) return 1;
  lua_pushvalue(lua, 2);
  lua_rawget(lua, 1);
  return 2;
}

/// Makes the value on top of the stack, which it pops, the remembered keys of the table at index 1.
void remember_keys(SandboxState& state) {
  lua_State* lua = state.lua;
  if (!state.has_traversals) {
    lua_newtable(lua);
    lua_rawseti(lua, LUA_REGISTRYINDEX, state.slots.traversals);
    state.has_traversals = true;
  }
  state.push(state.slots.traversals);
  lua_pushvalue(lua, 1);
  lua_pushvalue(lua, -3);
  lua_rawset(lua, -3);
  lua_pop(lua, 2);
}

void push_remembered_keys(SandboxState& state) {
  lua_State* lua = state.lua;
  if (state.has_traversals) {
    state.push(state.slots.traversals);
    lua_pushvalue(lua, 1);
    const bool found = lua_rawget(lua, -2) == LUA_TTABLE;
    lua_remove(lua, -2);
    if (found) return;
    lua_pop(lua, 1);
  }
  push_ordered_keys(lua, 1);
  lua_pushvalue(lua, -1);
  remember_keys(state);
}

void forget_keys(SandboxState& state) {
  if (!state.has_traversals) return;
  lua_pushnil(state.lua);
  remember_keys(state);
}

}  // namespace

int push_ordered_keys(lua_State* lua, int index) {
  SandboxState& state = SandboxState::of(lua);
  const int table = lua_absindex(lua, index);
  const int base = lua_gettop(lua);
  std::vector<OrderedKey>& keys = state.keys;
  keys.clear();
  std::int64_t cost = 0;
  luaL_checkstack(lua, 4, "no room for a table's keys");
  for (lua_pushnil(lua); lua_next(lua, table) != 0;) {
    lua_copy(lua, -2, -1);  // One copy stays on the stack, and one goes to lua_next.
    keys.push_back(key_at(lua, base + 1 + static_cast<int>(keys.size())));
    cost += 1 + text_cost(keys.back());
    luaL_checkstack(lua, 4, "a table has too many keys");
  }
  const int count = static_cast<int>(keys.size());
  // By the keys alone: the number of comparisons depends on the order in which Lua gave them.
  state.charge(10 + cost * (2 + halvings(count) / 2));
  if (!std::is_sorted(keys.begin(), keys.end())) std::sort(keys.begin(), keys.end());
  lua_createtable(lua, count, 0);
  lua_Integer position = 0;
  for (const OrderedKey& key : keys) {
    lua_pushvalue(lua, key.stack_index);
    lua_rawseti(lua, -2, ++position);
  }
  lua_copy(lua, -1, base + 1);
  lua_settop(lua, base + 1);
  return count;
}

int ordered_pairs(lua_State* lua) {
  if (lua_gettop(lua) > 0 && luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
    lua_pushvalue(lua, 1);
    lua_call(lua, 1, 3);
    return 3;
  }
  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_pushvalue(lua, 1);
  push_ordered_keys(lua, 1);
  lua_pushinteger(lua, 0);
  lua_pushcclosure(lua, step_through_pairs, 3);
  lua_pushvalue(lua, 1);
  lua_pushnil(lua);
  return 3;
}

int ordered_next(lua_State* lua) {
  SandboxState& state = SandboxState::of(lua);
  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_settop(lua, 2);
  if (lua_isnil(lua, 2)) {
    forget_keys(state);  // Keys may have been added since the last traversal.
    return first_entry(lua);
  }
  push_remembered_keys(state);
  const OrderedKey previous = key_at(lua, 2);
  lua_Integer low = 1;
  lua_Integer high = static_cast<lua_Integer>(lua_rawlen(lua, 3)) + 1;
  state.charge(halvings(high) * (1 + text_cost(previous)));
  while (low < high) {
    const lua_Integer middle = (low + high) / 2;
    lua_rawgeti(lua, 3, middle);
    if (previous < key_at(lua, 4)) {
      high = middle;
    } else {
      low = middle + 1;
    }
    lua_pop(lua, 1);
  }
  if (push_next_entry(lua, 1, 3, low) != 0) return 2;
  forget_keys(state);
  return 1;
}

void forget_traversals(lua_State* lua) {
  SandboxState& state = SandboxState::of(lua);
  if (!state.has_traversals) return;
  lua_pushboolean(lua, 0);
  lua_rawseti(lua, LUA_REGISTRYINDEX, state.slots.traversals);
  state.has_traversals = false;
}

}  // namespace packraid::scripting
