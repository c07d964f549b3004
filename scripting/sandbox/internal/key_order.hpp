#pragma once

#include <cstdint>
#include <lua.hpp>
#include <string_view>
#include <tuple>

namespace packraid::scripting {

/// A table's key, as `pairs` and `next` order it.
struct OrderedKey {
  enum class Kind : std::uint8_t {
    positive_integer,
    other_integer,
    fraction,
    string,
    boolean,
    object,
    builtin
  };

  bool operator<(const OrderedKey& other) const {
    return std::tie(kind, number, text) < std::tie(other.kind, other.number, other.text);
  }

  Kind kind = Kind::positive_integer;
  int stack_index = 0;
  std::int64_t number = 0;
  std::string_view text;
};

/// Pushes a list of the keys of the table at `index`, in order, and returns how many.
int push_ordered_keys(lua_State* lua, int index);

int ordered_pairs(lua_State* lua);
int ordered_next(lua_State* lua);

/// Drops what `next` remembers, so that it is no state between calls.
void forget_traversals(lua_State* lua);

}  // namespace packraid::scripting
