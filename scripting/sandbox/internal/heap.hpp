#pragma once

#include <cstddef>
#include <cstdint>
#include <lua.hpp>

namespace packraid::scripting {

/// Stands before each block that Lua allocates.
struct alignas(std::max_align_t) BlockHeader {
  /// Counts tables, functions, upvalues and userdata as they are made. It takes the place of their addresses.
  std::uint64_t serial = 0;
  std::uint64_t last_walk = 0;  ///< The last walk of the hash that came here.
};

/// The memory of one Lua state.
struct Heap {
  /// Does what a `lua_Alloc` must.
  void* reallocate(void* block, std::size_t old_size, std::size_t new_size);

  std::size_t bytes = 0;
  std::uint64_t last_serial = 0;
};

/// Of the table, function or userdata at `index`. Null for other values, and for C functions without
/// upvalues, which Lua does not allocate.
BlockHeader* header_of(lua_State* lua, int index);

/// Of an upvalue of the Lua function at `index`.
std::uint64_t upvalue_serial(lua_State* lua, int index, int upvalue);

}  // namespace packraid::scripting
