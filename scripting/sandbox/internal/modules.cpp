#include <fmt/format.h>

#include <algorithm>

#include "scripting/sandbox/internal/libraries.hpp"
#include "scripting/sandbox/internal/state.hpp"
#include "sim/core/text.hpp"

namespace packraid::scripting {
namespace {

constexpr std::int64_t instructions_per_module = 100;

/// "a.b" for "scripts/a/b.lua".
std::string module_name(std::string_view path) {
  path = path.substr(path.find('/') + 1);
  std::string name(path.substr(0, path.rfind('.')));
  std::ranges::replace(name, '/', '.');
  return name;
}

const Chunk& find_module(SandboxState& state, std::string_view name, const std::string& path) {
  std::vector<std::string> known;
  if (const Modules* modules = state.options.modules.get()) {
    if (const auto found = modules->find(path); found != modules->end()) return found->second;
    // The same however many there are, so that another mission's files do not change this one's count.
    state.charge(100 * instructions_per_module);
    for (const auto& [other, chunk] : *modules) known.push_back(module_name(other));
  }
  state.raise(why_unavailable(name).value_or(fmt::format(
      "there is no module {}, which would be {}{}", in_quotes(name), in_quotes(path), suggest(name, known))));
}

/// Leaves what the module returns on the stack.
void run_chunk(SandboxState& state, const Chunk& chunk) {
  lua_State* lua = state.lua;
  std::vector<std::string>& running = state.modules_running;
  if (const auto first = std::ranges::find(running, chunk.path()); first != running.end()) {
    state.raise(fmt::format("modules require each other: {} -> {}", fmt::join(first, running.end(), " -> "),
                            chunk.path()));
  }
  if (std::ranges::count(state.modules_used, chunk.path()) == 0) state.modules_used.push_back(chunk.path());
  const std::string& bytecode = chunk.bytecode();
  state.charge(std::ssize(bytecode) / bytes_per_instruction);

  running.push_back(chunk.path());
  const auto leave = [](std::vector<std::string>* paths) { paths->pop_back(); };
  const std::unique_ptr<std::vector<std::string>, decltype(leave)> leaves_on_any_exit(&running, leave);
  if (luaL_loadbufferx(lua, bytecode.data(), bytecode.size(), chunk.path().c_str(), "b") != LUA_OK) {
    state.stop("SCRIPT_ERROR", string_at(lua, -1));
  }
  push_string(lua, module_name(chunk.path()));
  lua_call(lua, 1, 1);
}

}  // namespace

int require_module(lua_State* lua) {
  SandboxState& state = SandboxState::of(lua);
  const std::string_view name = string_at(lua, 1);
  if (!state.loading) state.raise("require works only while scripts load: call it at the top of the file");
  state.charge(instructions_per_module + std::ssize(name));
  const std::string path = module_path(name);
  lua_settop(lua, 1);
  state.push(state.slots.modules);
  push_string(lua, path);
  lua_pushvalue(lua, 3);
  if (lua_rawget(lua, 2) != LUA_TNIL) return 1;
  run_chunk(state, find_module(state, name, path));
  if (lua_isnil(lua, -1)) lua_pushboolean(lua, 1);
  lua_pushvalue(lua, 3);
  lua_pushvalue(lua, -2);
  lua_rawset(lua, 2);
  return 1;
}

}  // namespace packraid::scripting
