#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <lua.hpp>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scripting/sandbox/chunk.hpp"
#include "sim/core/result.hpp"
#include "sim/core/state_hash.hpp"

namespace packraid::scripting {

constexpr std::size_t max_string_bytes = std::size_t{16} << 10U;
constexpr int max_call_depth = 1000;
/// Of one `table.unpack`, `string.byte` or `utf8.codepoint`.
constexpr int max_returned_values = 1000;

struct Budgets {
  std::int64_t max_tick_instructions = 200'000;
  std::int64_t max_load_instructions = 5'000'000;  ///< For everything before `finish_loading`.
  std::size_t max_memory_bytes = std::size_t{8} << 20U;
};

struct SandboxOptions {
  std::shared_ptr<const Modules> modules;
  std::uint64_t seed = 0;  ///< Of `math.random`.
  Budgets budgets;
  /// Takes what `print` writes, as one safe line, and the `file:line` that called it.
  std::function<void(std::string_view where, std::string_view text)> print;
  /// Adds the payload of the userdata at `index`. It must not allocate in Lua, raise, or add an address.
  std::function<void(lua_State* lua, int index, StateHash& hash)> hash_userdata;
  void* owner = nullptr;  ///< For C functions to find their way back: `Sandbox::of(lua).owner()`.
};

/// A Lua state that is contained, and does the same in every process: see docs/script-sandbox.md.
/// One thread uses it at a time. Lua is built as C++, so its errors unwind C++ frames; never catch them.
///
/// Code that adds functions to `lua()` keeps those promises if it:
/// - pushes functions with `push_function`, or as closures with upvalues, and gives scripts no light
/// userdata;
/// - uses `push_keys` and `to_text` in place of `lua_next` and `luaL_tolstring`;
/// - sets no `__gc` or `__mode`, and lets no script reach its metatables, as `mt.__index = mt` would;
/// - keeps the Lua values that it needs later under `push_api_table`.
class Sandbox {
 public:
  explicit Sandbox(SandboxOptions options);
  ~Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;

  static Sandbox& of(lua_State* lua);
  lua_State* lua() const;
  void* owner() const;

  /// Runs a module as `require(name)` would, so at most once. Only while loading.
  Status run_module(std::string_view name);
  /// The paths of the modules that have run, in the order in which they began.
  const std::vector<std::string>& modules_used() const;
  bool is_loading() const;
  /// Ends `require`, and begins a tick's budget.
  void finish_loading();
  /// Renews the budget of instructions. Does nothing while loading.
  void begin_tick();

  /// Like `lua_pcall`: pops a function and its arguments, and pushes `results` values, or none if it fails.
  /// It may be called from inside another call. It fails with SCRIPT_ERROR or SCRIPT_OVER_BUDGET, and the
  /// message `file:line: what`, a newline and a traceback. The first failure is final: no script can catch
  /// it, and the calls around this one, and all later ones, return it too.
  Status call(int arguments, int results);
  const std::optional<Error>& failure() const;

  // For C functions, during a call.

  /// Counts work done in C, at about 10 ns for an instruction. Raises if that passes the budget, or if a
  /// nested call has failed.
  void charge(std::int64_t instructions);
  /// Raises the ordinary Lua error `file:line: what`.
  [[noreturn]] void raise(std::string_view what);
  /// Raises it as a final SCRIPT_ERROR. For a C++ exception, whose text Lua would drop.
  [[noreturn]] void abort(std::string_view what);
  /// `file:line` of the innermost script that is running, or nothing if none is.
  std::string where() const;
  /// What `tostring` gives for the value at `index`.
  std::string to_text(int index);
  /// Pushes a list of the keys of the table at `index`, in the order of `pairs`, and returns how many.
  int push_keys(int index);

  // At any time.

  /// Unlike `lua_pushcfunction`, gives the function an identity that is the same in every process.
  void push_function(lua_CFunction function);
  /// Pushes a table that scripts cannot reach and the hash covers.
  void push_api_table();

  /// Adds all that scripts can reach, between calls. It changes nothing that they or the budgets can see.
  void add_to(StateHash& hash) const;
  /// Since the sandbox was made, with charges. Lua's own are counted a hundred at a time.
  std::int64_t total_instructions() const;
  /// Includes garbage that is yet to be collected.
  std::size_t bytes_in_use() const;

  struct State;

 private:
  std::unique_ptr<State> state_;
};

/// For `packraid check`: the names that a new sandbox gives scripts, such as "pairs", "math" and
/// "math.floor".
const std::vector<std::string>& standard_names();

/// Why a name of plain Lua, such as "os" or "math.randomseed", is missing, and what to use instead.
std::optional<std::string> why_unavailable(std::string_view name);

}  // namespace packraid::scripting
