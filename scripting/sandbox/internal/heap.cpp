#include "scripting/sandbox/internal/heap.hpp"

#include <cstdlib>
#include <cstring>
#include <new>

namespace packraid::scripting {
namespace {

BlockHeader* header_before(const void* block) {
  return static_cast<BlockHeader*>(const_cast<void*>(block)) - 1;
}

}  // namespace

void* Heap::reallocate(void* block, std::size_t old_size, std::size_t new_size) {
  if (block == nullptr) {
    if (new_size == 0) return nullptr;
    const std::size_t type = old_size;
    // Lua shows only a userdata's payload, which ends its block. So the way to its header is kept behind it.
    const std::size_t trailer = type == LUA_TUSERDATA ? sizeof(void*) : 0;
    void* memory = std::malloc(sizeof(BlockHeader) + new_size + trailer);
    if (memory == nullptr) return nullptr;
    // Strings get no serial: whether one is made anew depends on when the collector ran.
    block = new (memory) BlockHeader{.serial = type >= LUA_TTABLE ? ++last_serial : 0} + 1;
    if (trailer > 0) std::memcpy(static_cast<char*>(block) + new_size, static_cast<void*>(&memory), trailer);
    bytes += new_size;
    return block;
  }
  if (new_size == 0) {
    std::free(header_before(block));
    bytes -= old_size;
    return nullptr;
  }
  void* memory = std::realloc(header_before(block), sizeof(BlockHeader) + new_size);
  if (memory == nullptr) return nullptr;
  bytes += new_size - old_size;
  return static_cast<BlockHeader*>(memory) + 1;
}

BlockHeader* header_of(lua_State* lua, int index) {
  switch (lua_type(lua, index)) {
    case LUA_TFUNCTION:
      if (lua_iscfunction(lua, index) && lua_upvalueid(lua, index, 1) == nullptr) return nullptr;
      [[fallthrough]];
    case LUA_TTABLE:
      return header_before(lua_topointer(lua, index));
    case LUA_TUSERDATA: {
      const char* end = static_cast<const char*>(lua_touserdata(lua, index)) + lua_rawlen(lua, index);
      void* memory = nullptr;
      std::memcpy(static_cast<void*>(&memory), end, sizeof(void*));
      return static_cast<BlockHeader*>(memory);
    }
    default:
      return nullptr;
  }
}

std::uint64_t upvalue_serial(lua_State* lua, int index, int upvalue) {
  return header_before(lua_upvalueid(lua, index, upvalue))->serial;
}

}  // namespace packraid::scripting
