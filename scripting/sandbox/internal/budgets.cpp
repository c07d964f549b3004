#include <fmt/format.h>

#include <algorithm>
#include <new>

#include "scripting/sandbox/internal/state.hpp"
#include "sim/core/fail.hpp"

namespace packraid::scripting {
namespace {

constexpr int instructions_per_hook = 100;
constexpr std::int64_t instructions_per_memory_check = 10'000;
constexpr std::int64_t max_charge = std::int64_t{1} << 48U;  // So that no sum overflows.
constexpr std::size_t min_garbage_bytes = std::size_t{256} << 10U;
constexpr std::size_t max_lua_stack_bytes = std::size_t{16} << 20U;
/// What Lua allocates for a string beside its text.
constexpr std::size_t string_overhead_bytes = 2 * sizeof(void*) + 9;
/// Lua shares shorter strings, so that whether it allocates one depends on when the collector ran.
constexpr std::size_t min_charged_string_bytes = 128;
constexpr int max_varargs = 2 * max_returned_values;

std::string string_too_long() {
  return fmt::format("a string would be longer than the limit of {} bytes", max_string_bytes);
}

std::string memory_exceeded(const Budgets& budgets) {
  return fmt::format("the scripts hold more than their budget of {} bytes of memory",
                     budgets.max_memory_bytes);
}

void* allocate_within_budget(void* owner, void* block, std::size_t old_size, std::size_t new_size) {
  SandboxState& state = *static_cast<SandboxState*>(owner);
  const std::size_t bytes_before = state.heap.bytes;
  if (block == nullptr && old_size == LUA_TSTRING && new_size >= min_charged_string_bytes) {
    state.instructions += static_cast<std::int64_t>(new_size) / bytes_per_instruction;
    if (new_size > max_string_bytes + string_overhead_bytes) {
      state.record_failure("SCRIPT_OVER_BUDGET", string_too_long());
    }
  }
  // A backstop far above the budget. Outside a call, Lua would answer a refusal by ending the process.
  const std::size_t max_bytes = 4 * state.options.budgets.max_memory_bytes + max_lua_stack_bytes;
  const bool grows = new_size > (block == nullptr ? 0 : old_size);
  if (grows && state.open_calls > 0 && bytes_before + new_size > max_bytes) {
    // With no traceback, since Lua may be in the middle of moving its stack.
    if (!state.failure) {
      state.failure = fail("SCRIPT_OVER_BUDGET", "{}", memory_exceeded(state.options.budgets));
    }
    return nullptr;
  }
  void* result = state.heap.reallocate(block, old_size, new_size);
  if (state.hashing) state.heap.bytes = bytes_before;
  return result;
}

void count_instructions(lua_State* lua, lua_Debug* running) {
  SandboxState& state = SandboxState::of(lua);
  if (state.failure) state.raise_failure();
  state.charge(instructions_per_hook);
  lua_Debug frame;
  if (lua_getstack(lua, max_call_depth, &frame) != 0) {
    state.stop("SCRIPT_ERROR", fmt::format("stack overflow: calls are more than {} deep", max_call_depth));
  }
  // One instruction copies them all.
  if (lua_getlocal(lua, running, -(max_varargs + 1)) != nullptr) {
    state.stop("SCRIPT_ERROR", fmt::format("a function was given more than {} arguments", max_varargs));
  }
}

/// Exchanges each metatable's `__mode`, if that is a string, with its entry in the table on top of the stack,
/// which is otherwise false. Done twice, it changes nothing. No key is added or removed, so nothing is
/// allocated.
void exchange_modes(lua_State* lua) {
  const int metatables = lua_gettop(lua);
  const int mode_key = metatables + 1;
  const int metatable = metatables + 2;
  const int kept = metatables + 3;
  lua_pushliteral(lua, "__mode");
  for (lua_pushnil(lua); lua_next(lua, metatables) != 0; lua_settop(lua, metatable)) {
    lua_pushvalue(lua, mode_key);
    if (lua_rawget(lua, metatable) != LUA_TSTRING && lua_type(lua, kept) != LUA_TSTRING) continue;
    lua_pushvalue(lua, metatable);
    lua_insert(lua, -2);
    lua_rawset(lua, metatables);
    lua_pushvalue(lua, mode_key);
    lua_pushvalue(lua, kept);
    lua_rawset(lua, metatable);
  }
  lua_settop(lua, metatables);
}

}  // namespace

void Sandbox::State::open_lua() {
  lua = lua_newstate(allocate_within_budget, this);
  if (lua == nullptr) throw std::bad_alloc();
  *static_cast<State**>(lua_getextraspace(lua)) = this;
  lua_gc(lua, LUA_GCSTOP);  // Only `collect_garbage` collects.
  lua_sethook(lua, count_instructions, LUA_MASKCOUNT, instructions_per_hook);
  collect_at_bytes = min_garbage_bytes;
  allow_instructions(options.budgets.max_load_instructions);
}

void Sandbox::State::allow_instructions(std::int64_t count) { max_instructions = instructions + count; }

void Sandbox::State::charge(std::int64_t count) {
  if (failure) raise_failure();
  count = std::clamp<std::int64_t>(count, 0, max_charge);
  if (instructions + count > max_instructions) {
    instructions = std::max(instructions, max_instructions);  // The rest of the work is never done.
    const Budgets& budgets = options.budgets;
    stop("SCRIPT_OVER_BUDGET",
         fmt::format("the scripts passed their budget of {} instructions {}",
                     loading ? budgets.max_load_instructions : budgets.max_tick_instructions,
                     loading ? "while loading" : "in one tick"));
  }
  instructions += count;
  if (instructions >= next_memory_check || heap.bytes > collect_at_bytes) check_memory();
}

void Sandbox::State::check_string_size(double bytes) {
  if (bytes > max_string_bytes) stop("SCRIPT_OVER_BUDGET", string_too_long());
}

/// The budget is judged at fixed counts of instructions, and by what is alive, so that garbage has no say.
/// In between, only twice the budget fails.
void Sandbox::State::check_memory() {
  const bool is_due = instructions >= next_memory_check;
  if (is_due) next_memory_check = instructions + instructions_per_memory_check;
  const std::size_t max_bytes = options.budgets.max_memory_bytes * (is_due ? 1 : 2);
  if (heap.bytes > std::min(max_bytes, collect_at_bytes)) collect_garbage();
  if (heap.bytes > max_bytes) stop("SCRIPT_OVER_BUDGET", memory_exceeded(options.budgets));
}

/// A script can add `__mode` to a metatable that is in use. The collector never sees it, so no table is weak.
void Sandbox::State::collect_garbage() {
  if (lua_checkstack(lua, 8) == 0) return;
  push(slots.metatables);
  exchange_modes(lua);
  lua_gc(lua, LUA_GCCOLLECT);
  exchange_modes(lua);
  lua_pop(lua, 1);
  collect_at_bytes =
      heap.bytes + std::min(std::max(heap.bytes, min_garbage_bytes), options.budgets.max_memory_bytes);
}

}  // namespace packraid::scripting
