// Lua's own table functions loop in C over a length that a script chooses. These charge as they go.
#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <numeric>

#include "scripting/sandbox/internal/length.hpp"
#include "scripting/sandbox/internal/libraries.hpp"
#include "scripting/sandbox/internal/state.hpp"

namespace packraid::scripting {
namespace {

constexpr lua_Integer max_list_length = std::numeric_limits<int>::max();

lua_Integer list_length(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  push_length(lua, 1);
  int is_integer = 0;
  const lua_Integer length = lua_tointegerx(lua, -1, &is_integer);
  lua_pop(lua, 1);
  luaL_argcheck(lua, is_integer != 0 && length >= 0 && length < max_list_length, 1,
                "its length is out of range");
  return length;
}

/// The optional argument that ends a range of the list.
lua_Integer last_index(lua_State* lua, int argument) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  return lua_isnoneornil(lua, argument) ? list_length(lua) : luaL_checkinteger(lua, argument);
}

/// A double, in which it cannot overflow.
double range_size(lua_Integer first, lua_Integer last) {
  if (last < first) return 0;
  return static_cast<double>(static_cast<std::uint64_t>(last) - static_cast<std::uint64_t>(first)) + 1;
}

void copy_element(lua_State* lua, lua_Integer from, lua_Integer to) {
  lua_geti(lua, 1, from);
  lua_seti(lua, 1, to);
}

int insert_element(lua_State* lua) {
  const lua_Integer end = list_length(lua) + 1;
  const int count = lua_gettop(lua);
  if (count != 2 && count != 3) SandboxState::of(lua).raise("wrong number of arguments to 'insert'");
  const lua_Integer position = count == 3 ? luaL_checkinteger(lua, 2) : end;
  luaL_argcheck(lua, position >= 1 && position <= end, 2, "position out of bounds");
  SandboxState::of(lua).charge(end - position);
  for (lua_Integer to = end; to > position; --to) copy_element(lua, to - 1, to);
  lua_seti(lua, 1, position);
  return 0;
}

int remove_element(lua_State* lua) {
  const lua_Integer length = list_length(lua);
  const lua_Integer position = luaL_optinteger(lua, 2, length);
  luaL_argcheck(lua, position == length || (position >= 1 && position <= length + 1), 2,
                "position out of bounds");
  SandboxState::of(lua).charge(length - position);
  lua_geti(lua, 1, position);
  for (lua_Integer to = position; to < length; ++to) copy_element(lua, to + 1, to);
  lua_pushnil(lua);
  lua_seti(lua, 1, std::max(position, length));
  return 1;
}

int move_elements(lua_State* lua) {
  const lua_Integer first = luaL_checkinteger(lua, 2);
  const double count = range_size(first, luaL_checkinteger(lua, 3));
  SandboxState::of(lua).charge(static_cast<std::int64_t>(std::min<double>(count, max_list_length)));
  return call_original(lua);
}

int unpack_elements(lua_State* lua) {
  const lua_Integer first = luaL_optinteger(lua, 2, 1);
  const double size = range_size(first, last_index(lua, 3));
  check_returned_values(lua, size);
  const int count = static_cast<int>(size);
  luaL_checkstack(lua, count, "too many results to unpack");
  for (int i = 0; i < count; ++i) lua_geti(lua, 1, first + i);
  return count;
}

int pack_elements(lua_State* lua) {
  SandboxState::of(lua).charge(lua_gettop(lua));
  return call_original(lua);
}

int join_elements(lua_State* lua) {
  constexpr std::int64_t instructions_per_number = 10;
  SandboxState& state = SandboxState::of(lua);
  const std::string_view separator = lua_isnoneornil(lua, 2) ? "" : string_at(lua, 2);
  const lua_Integer first = luaL_optinteger(lua, 3, 1);
  const lua_Integer last = last_index(lua, 4);
  std::string joined;
  for (lua_Integer i = first; i <= last; ++i) {
    const int type = lua_geti(lua, 1, i);
    if (type != LUA_TSTRING && type != LUA_TNUMBER) {
      state.raise(
          fmt::format("invalid value ({}) at index {} in table for 'concat'", lua_typename(lua, type), i));
    }
    state.charge(type == LUA_TNUMBER ? instructions_per_number : 1);
    joined += string_at(lua, -1);
    lua_pop(lua, 1);
    if (i == last) break;
    joined += separator;
    state.check_string_size(static_cast<double>(joined.size()));
  }
  push_string(lua, joined);
  return 1;
}

/// The stack holds the list, the order function or nil, and a copy of the list.
bool comes_before(lua_State* lua, int a, int b) {
  const bool has_function = !lua_isnil(lua, 2);
  if (has_function) lua_pushvalue(lua, 2);
  const bool compares_text = lua_rawgeti(lua, 3, a) == LUA_TSTRING && !has_function;
  SandboxState::of(lua).charge(2 + (compares_text ? std::ssize(string_at(lua, -1)) / 8 : 0));
  lua_rawgeti(lua, 3, b);
  if (has_function) lua_call(lua, 2, 1);
  const bool before = (has_function ? lua_toboolean(lua, -1) : lua_compare(lua, -2, -1, LUA_OPLT)) != 0;
  lua_settop(lua, 3);
  return before;
}

/// A merge sort. It is stable, makes the same comparisons with every standard library, and gives some order
/// of the same elements whatever the order function answers.
std::vector<int> sorted_positions(lua_State* lua, std::size_t count) {
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 1);
  std::vector<int> merged(count);
  for (std::size_t width = 1; width < count; width *= 2) {
    for (std::size_t begin = 0; begin < count; begin += 2 * width) {
      const std::size_t middle = std::min(begin + width, count);
      const std::size_t end = std::min(middle + width, count);
      std::size_t left = begin;
      std::size_t right = middle;
      for (std::size_t to = begin; to < end; ++to) {
        const bool takes_right =
            left == middle || (right < end && comes_before(lua, order[right], order[left]));
        merged[to] = order[takes_right ? right++ : left++];
      }
    }
    order.swap(merged);
  }
  return order;
}

int sort_elements(lua_State* lua) {
  const int count = static_cast<int>(list_length(lua));
  if (!lua_isnoneornil(lua, 2)) luaL_checktype(lua, 2, LUA_TFUNCTION);
  lua_settop(lua, 2);
  SandboxState::of(lua).charge(std::int64_t{4} * count);
  lua_createtable(lua, count, 0);
  for (int i = 1; i <= count; ++i) {
    lua_geti(lua, 1, i);
    lua_rawseti(lua, 3, i);
  }
  lua_Integer to = 0;
  for (const int from : sorted_positions(lua, static_cast<std::size_t>(count))) {
    lua_rawgeti(lua, 3, from);
    lua_seti(lua, 1, ++to);
  }
  return 0;
}

}  // namespace

void push_table_library(lua_State* lua) {
  push_library(lua, luaopen_table,
               {{"concat", join_elements},
                {"insert", insert_element},
                {"move", move_elements},
                {"pack", pack_elements},
                {"remove", remove_element},
                {"sort", sort_elements},
                {"unpack", unpack_elements}});
}

}  // namespace packraid::scripting
