#include "scripting/sandbox/sandbox.hpp"

#include <utility>

#include "scripting/sandbox/internal/built_ins.hpp"
#include "scripting/sandbox/internal/libraries.hpp"
#include "scripting/sandbox/internal/state.hpp"

namespace packraid::scripting {
namespace {

/// What `Sandbox::call` and its callers may push, beyond a function's results.
constexpr int spare_stack_slots = 4;

int new_registry_table(lua_State* lua, const char* weak_mode = nullptr) {
  lua_newtable(lua);
  if (weak_mode != nullptr) {
    lua_createtable(lua, 0, 1);
    lua_pushstring(lua, weak_mode);
    lua_setfield(lua, -2, "__mode");
    lua_setmetatable(lua, -2);
  }
  return luaL_ref(lua, LUA_REGISTRYINDEX);
}

}  // namespace

Sandbox::Sandbox(SandboxOptions options) : state_(std::make_unique<State>()) {
  State& state = *state_;
  state.sandbox = this;
  state.random = Random(options.seed);
  state.options = std::move(options);
  state.open_lua();
  state.slots = {.api = new_registry_table(state.lua),
                 .modules = new_registry_table(state.lua),
                 .assigned_globals = new_registry_table(state.lua),
                 .metatables = new_registry_table(state.lua, "k"),
                 .traversals = new_registry_table(state.lua),
                 .unhashed = new_registry_table(state.lua)};
  open_libraries(state.lua);
}

Sandbox::~Sandbox() { lua_close(state_->lua); }

Sandbox& Sandbox::of(lua_State* lua) { return *State::of(lua).sandbox; }

lua_State* Sandbox::lua() const { return state_->lua; }

void* Sandbox::owner() const { return state_->options.owner; }

Status Sandbox::run_module(std::string_view name) {
  name_built_ins(*state_);
  lua_pushcfunction(lua(), require_module);
  push_string(lua(), name);
  return call(1, 0);
}

const std::vector<std::string>& Sandbox::modules_used() const { return state_->modules_used; }

bool Sandbox::is_loading() const { return state_->loading; }

void Sandbox::finish_loading() {
  state_->loading = false;
  begin_tick();
}

void Sandbox::begin_tick() {
  if (!state_->loading) state_->allow_instructions(state_->options.budgets.max_tick_instructions);
}

Status Sandbox::call(int arguments, int results) {
  State& state = *state_;
  const int function = lua_gettop(state.lua) - arguments;
  if (lua_checkstack(state.lua, results + spare_stack_slots) == 0) {
    state.record_failure("SCRIPT_ERROR", "stack overflow");
  }
  if (!state.failure) {
    lua_pushcfunction(state.lua, record_uncaught_error);
    lua_insert(state.lua, function);
    ++state.open_calls;
    const int status = lua_pcall(state.lua, arguments, results, function);
    --state.open_calls;
    if (status != LUA_OK) state.record_abnormal_status(status);
    lua_remove(state.lua, function);
  }
  if (state.failure) {
    lua_settop(state.lua, function - 1);
    return *state.failure;
  }
  if (state.open_calls == 0) {
    forget_traversals(state.lua);
    if (state.heap.bytes > state.collect_at_bytes) state.collect_garbage();
  }
  return {};
}

const std::optional<Error>& Sandbox::failure() const { return state_->failure; }

void Sandbox::charge(std::int64_t instructions) { state_->charge(instructions); }

void Sandbox::raise(std::string_view what) { state_->raise(what); }

void Sandbox::abort(std::string_view what) { state_->stop("SCRIPT_ERROR", what); }

std::string Sandbox::where() const { return state_->where(); }

std::string Sandbox::to_text(int index) {
  push_text_of(lua(), index);
  std::string text(string_at(lua(), -1));
  lua_pop(lua(), 1);
  return text;
}

int Sandbox::push_keys(int index) { return push_ordered_keys(lua(), index); }

void Sandbox::push_function(lua_CFunction function) {
  lua_pushnil(lua());
  lua_pushcclosure(lua(), function, 1);
}

void Sandbox::push_api_table() { state_->push(state_->slots.api); }

std::int64_t Sandbox::total_instructions() const { return state_->instructions; }

std::size_t Sandbox::bytes_in_use() const { return state_->heap.bytes; }

}  // namespace packraid::scripting
