#include "scripting/sandbox/chunk.hpp"

#include <algorithm>
#include <lua.hpp>
#include <memory>
#include <new>

#include "scripting/sandbox/internal/length.hpp"
#include "scripting/sandbox/internal/safe_text.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::scripting {
namespace {

int append_bytecode(lua_State* /*lua*/, const void* bytes, std::size_t size, void* bytecode) {
  if (size > 0) static_cast<std::string*>(bytecode)->append(static_cast<const char*>(bytes), size);
  return 0;
}

/// Lua shortens a long path, and gives a few errors, such as too deep a nesting, no place at all.
std::string with_whole_path(std::string_view path, std::string_view message) {
  constexpr std::string_view cut = "...";
  if (message.starts_with(path)) return std::string(message);
  if (message.starts_with(cut) && message.size() >= LUA_IDSIZE) {
    return fmt::format("{}{}", path, message.substr(LUA_IDSIZE - 1));
  }
  return fmt::format("{}: {}", path, message);
}

}  // namespace

Result<Chunk> Chunk::compile(std::string_view path, std::string_view text) {
  if (text.size() > max_script_bytes) {
    return fail("SCRIPT_ERROR", "{}: the file has {} bytes, and a script may have {}", safe_line(path),
                text.size(), max_script_bytes);
  }
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    return fail("SCRIPT_ERROR", "{}:1: the file is in UTF-16; save it as UTF-8", safe_line(path));
  }
  text = without_byte_order_mark(text);
  if (text.starts_with(LUA_SIGNATURE[0])) {
    return fail("SCRIPT_ERROR", "{}:1: the file is compiled Lua; a script must be text", safe_line(path));
  }
  const std::unique_ptr<lua_State, decltype(&lua_close)> lua(luaL_newstate(), lua_close);
  if (!lua) throw std::bad_alloc();
  const std::string name = fmt::format("@{}", path);
  const auto load = [&](std::string_view source) {
    return luaL_loadbufferx(lua.get(), source.data(), source.size(), name.c_str(), "t") == LUA_OK;
  };
  // First as it was written, so that errors quote the writer's own words.
  if (!load(text) || !load(with_own_length_operator(text))) {
    return fail("SCRIPT_ERROR", "{}", safe_line(with_whole_path(path, lua_tostring(lua.get(), -1))));
  }
  Chunk chunk;
  chunk.path_ = path;
  lua_dump(lua.get(), append_bytecode, &chunk.bytecode_, /*strip=*/0);
  return chunk;
}

std::string module_path(std::string_view name) {
  std::string path(name);
  std::ranges::replace(path, '.', '/');
  return fmt::format("scripts/{}.lua", path);
}

}  // namespace packraid::scripting
