#include <cmath>
#include <unordered_map>

#include "scripting/sandbox/internal/built_ins.hpp"
#include "scripting/sandbox/internal/state.hpp"

namespace packraid::scripting {
namespace {

constexpr std::size_t min_remembered_string_bytes = 256;

/// Visits each object that can be reached once. An object is known by its serial, and the hashes of objects
/// and of a table's entries are summed, so the order of the visits does not matter and nothing needs sorting.
class HashWalk {
 public:
  explicit HashWalk(SandboxState& state) : state_(state), lua_(state.lua), walk_(++state.hash_walks) {
    state_.hashing = true;  // The list of work grows outside the budget.
    state_.push(state_.slots.unhashed);
    unhashed_ = lua_gettop(lua_);
  }
  ~HashWalk() {
    lua_settop(lua_, unhashed_ - 1);
    state_.hashing = false;
  }
  HashWalk(const HashWalk&) = delete;
  HashWalk& operator=(const HashWalk&) = delete;

  void add_root(int slot, StateHash& hash) {
    state_.push(slot);
    add_and_pop(hash);
  }

  std::uint64_t sum_of_objects() {
    std::uint64_t sum = 0;
    while (waiting_ > 0) {
      lua_rawgeti(lua_, unhashed_, waiting_);
      lua_pushboolean(lua_, 0);
      lua_rawseti(lua_, unhashed_, waiting_--);
      sum += hash_object(lua_gettop(lua_));
      lua_settop(lua_, unhashed_);
    }
    return sum;
  }

  /// How many built-in objects were still under their names.
  int built_ins_in_place() const { return built_ins_in_place_; }

 private:
  std::uint64_t hash_object(int index) {
    const BlockHeader& header = *header_of(lua_, index);
    if (lua_istable(lua_, index) && is_built_in(header)) return sum_of_entries(index, header);
    StateHash hash;
    hash.add(identity_of(header));
    if (lua_istable(lua_, index)) {
      if (lua_getmetatable(lua_, index) != 0) add_and_pop(hash);
      hash.add(sum_of_entries(index, header));
    } else if (lua_isfunction(lua_, index)) {
      add_function(index, hash);
    } else {
      if (state_.options.hash_userdata) state_.options.hash_userdata(lua_, index, hash);
      for (int n = 1; lua_getiuservalue(lua_, index, n) != LUA_TNONE; ++n) add_and_pop(hash);
    }
    return hash.add(0).value();
  }

  /// Whether the key and value on top of the stack are as they were before any script ran.
  bool is_in_place(const BlockHeader& table) const {
    const BlockHeader* value =
        is_built_in(table) && lua_type(lua_, -2) == LUA_TSTRING ? header_of(lua_, -1) : nullptr;
    return value != nullptr && value->serial == named_serial(table, string_at(lua_, -2));
  }

  std::uint64_t sum_of_entries(int table, const BlockHeader& header) {
    std::uint64_t sum = 0;
    for (lua_pushnil(lua_); lua_next(lua_, table) != 0;) {
      const bool in_place = is_in_place(header);
      StateHash entry;
      add_and_pop(entry);
      if (in_place) {
        ++built_ins_in_place_;
        continue;
      }
      add_value(entry);
      sum += entry.add(identity_of(header), 0).value();
    }
    return sum;
  }

  void add_function(int function, StateHash& hash) {
    const bool is_lua = lua_iscfunction(lua_, function) == 0;
    if (is_lua) {
      lua_Debug info;
      lua_pushvalue(lua_, function);
      lua_getinfo(lua_, ">S", &info);
      hash.add(std::string_view(info.source), info.linedefined, info.lastlinedefined);
    }
    for (int n = 1; lua_getupvalue(lua_, function, n) != nullptr; ++n) {
      add_and_pop(hash);
      if (is_lua) hash.add(upvalue_serial(lua_, function, n));
    }
  }

  void add_and_pop(StateHash& hash) {
    add_value(hash);
    lua_pop(lua_, 1);
  }

  /// Of the value on top of the stack.
  void add_value(StateHash& hash) {
    const int type = lua_type(lua_, -1);
    hash.add(type);
    if (type == LUA_TSTRING) {
      add_string(string_at(lua_, -1), hash);
    } else if (type == LUA_TBOOLEAN) {
      hash.add(lua_toboolean(lua_, -1));
    } else if (lua_isinteger(lua_, -1) != 0) {
      hash.add(true, lua_tointeger(lua_, -1));
    } else if (type == LUA_TNUMBER) {
      const double number = lua_tonumber(lua_, -1);
      hash.add(false, std::isnan(number) ? std::nullopt : std::optional(number));
    } else if (BlockHeader* header = header_of(lua_, -1)) {
      hash.add(identity_of(*header));
      const bool is_constant = type == LUA_TFUNCTION && is_built_in(*header);
      if (header->last_walk == walk_ || is_constant) return;
      header->last_walk = walk_;
      lua_pushvalue(lua_, -1);
      lua_rawseti(lua_, unhashed_, ++waiting_);
    }
  }

  /// A table can hold one long string many times over at little cost.
  void add_string(std::string_view text, StateHash& hash) {
    if (text.size() < min_remembered_string_bytes) {
      hash.add(text);
      return;
    }
    const auto [known, is_new] = long_strings_.try_emplace(text.data());
    if (is_new) known->second = StateHash().add(text).value();
    hash.add(text.size(), known->second);
  }

  SandboxState& state_;
  lua_State* lua_;
  std::uint64_t walk_;
  int unhashed_ = 0;
  lua_Integer waiting_ = 0;
  int built_ins_in_place_ = 0;
  std::unordered_map<const char*, std::uint64_t> long_strings_;
};

}  // namespace

void Sandbox::add_to(StateHash& hash) const {
  State& state = *state_;
  HashWalk walk(state);
  const RegistrySlots& slots = state.slots;
  for (const int slot : {LUA_RIDX_GLOBALS, slots.api, slots.modules, slots.assigned_globals, slots.strings}) {
    walk.add_root(slot, hash);
  }
  hash.add(walk.sum_of_objects(), state.heap.last_serial, state.random.state(), state.loading);
  hash.add(state.named_built_ins - walk.built_ins_in_place());
}

}  // namespace packraid::scripting
