#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scripting/sandbox/internal/heap.hpp"
#include "scripting/sandbox/internal/key_order.hpp"
#include "scripting/sandbox/sandbox.hpp"
#include "sim/core/random.hpp"
#include "sim/core/reasons.hpp"

namespace packraid::scripting {

/// Copying this many bytes counts as one instruction.
constexpr std::int64_t bytes_per_instruction = 64;

/// Where in Lua's registry the sandbox keeps its tables.
struct RegistrySlots {
  int api = 0;
  int modules = 0;           ///< What each module returned, by path.
  int assigned_globals = 0;  ///< Those may be read while they are nil.
  int strings = 0;           ///< The table `string`, which gives strings their methods.
  int metatables = 0;        ///< Its weak keys are all that scripts have given to `setmetatable`.
  int traversals = 0;        ///< The keys of the tables that `next` is going through, or false.
  int unhashed = 0;          ///< The list of work of the hash.
};

struct Sandbox::State {
  static State& of(lua_State* lua) { return **static_cast<State**>(lua_getextraspace(lua)); }
  void push(int slot) const { lua_rawgeti(lua, LUA_REGISTRYINDEX, slot); }

  // budgets.cpp
  void open_lua();
  void allow_instructions(std::int64_t count);
  void charge(std::int64_t count);
  void check_string_size(double bytes);
  void check_memory();
  void collect_garbage();

  // failures.cpp
  /// Keeps the first failure, with the place and traceback of now, and lets no more Lua run.
  void record_failure(KnownReason reason, std::string_view what);
  /// For the result of a `lua_pcall` that no script caused with an ordinary error.
  void record_abnormal_status(int status);
  [[noreturn]] void stop(KnownReason reason, std::string_view what);
  [[noreturn]] void raise_failure() const;
  [[noreturn]] void raise(std::string_view what) const;
  std::string where() const;

  Sandbox* sandbox = nullptr;
  SandboxOptions options;
  Heap heap;
  lua_State* lua = nullptr;
  RegistrySlots slots;
  Random random;
  int named_built_ins = 0;

  bool loading = true;
  std::vector<std::string> modules_used;
  std::vector<std::string> modules_running;
  int open_calls = 0;
  std::optional<Error> failure;

  std::int64_t instructions = 0;
  std::int64_t max_instructions = 0;
  std::int64_t next_memory_check = 0;
  std::size_t collect_at_bytes = 0;

  bool hashing = false;
  std::uint64_t hash_walks = 0;
  bool has_traversals = false;
  std::vector<OrderedKey> keys;  ///< Kept for its capacity.
};

using SandboxState = Sandbox::State;

/// The message handler of `Sandbox::call`.
int record_uncaught_error(lua_State* lua);

/// The string at `index`, which must be a string or a number.
inline std::string_view string_at(lua_State* lua, int index) {
  std::size_t size = 0;
  const char* text = luaL_checklstring(lua, index, &size);
  return {text, size};
}

inline void push_string(lua_State* lua, std::string_view text) {
  lua_pushlstring(lua, text.data(), text.size());
}

}  // namespace packraid::scripting
