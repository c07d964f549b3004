#include "scripting/sandbox/internal/built_ins.hpp"

namespace packraid::scripting {
namespace {

/// Of the table on top of the stack. No object is under two names, but for `_G`.
void name_members(SandboxState& state) {
  lua_State* lua = state.lua;
  const BlockHeader& table = *header_of(lua, -1);
  for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1)) {
    BlockHeader* member = header_of(lua, -1);
    if (member == nullptr || member->serial >= first_named_serial || lua_type(lua, -2) != LUA_TSTRING)
      continue;
    member->serial = named_serial(table, string_at(lua, -2));
    ++state.named_built_ins;
    if (lua_istable(lua, -1)) name_members(state);
  }
}

}  // namespace

std::uint64_t named_serial(const BlockHeader& table, std::string_view key) {
  return first_named_serial + StateHash().add(table.serial, key, 0).value() % first_named_serial;
}

void name_built_ins(SandboxState& state) {
  if (state.heap.last_serial >= first_script_serial) return;
  state.heap.last_serial = first_script_serial;
  lua_pushglobaltable(state.lua);
  header_of(state.lua, -1)->serial = first_named_serial;
  name_members(state);
  lua_pop(state.lua, 1);
}

}  // namespace packraid::scripting
