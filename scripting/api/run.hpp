#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "scripting/api/table.hpp"
#include "scripting/sandbox/sandbox.hpp"

namespace packraid::scripting::api {

constexpr std::size_t max_timers = 4096;
/// That wait for their turn in the log, having been printed while loading.
constexpr std::size_t max_waiting_lines = 256;
constexpr std::size_t max_hook_lists = 128;

struct Timer {
  Ticks due{};
  Ticks period{};  ///< 0 if it runs once.
};

struct KnownPack {
  std::string name;
  bool gone = false;
};

/// A place in Lua's registry.
struct Reference {
  int slot = LUA_NOREF;
};

/// The scripts of one run: their Lua state, and what the API keeps beside it.
struct Run {
  Run(const session::Rules& run_rules, const session::RunPlan& run_plan,
      std::shared_ptr<const Modules> modules, std::uint64_t seed);

  static Run& of(lua_State* state) { return *static_cast<Run*>(Sandbox::of(state).owner()); }

  /// Does work that may raise a Lua error, as even pushing a value may.
  template <class Work>
  Status protect(const Work& work) {
    return protect_function(std::cref(work));
  }
  /// Pops a value into the registry.
  Reference keep() const { return {luaL_ref(lua, LUA_REGISTRYINDEX)}; }
  void push(Reference reference) const { lua_rawgeti(lua, LUA_REGISTRYINDEX, reference.slot); }
  /// Pushes `table[key]`, and returns whether it is anything.
  bool push_entry(Reference table, lua_Integer key) const;
  /// Pops a value into `table[key]`.
  void set_entry(Reference table, lua_Integer key) const;
  void erase_entry(Reference table, lua_Integer key) const;

  const std::vector<std::string>& names(NameListId list) const {
    return name_lists[static_cast<std::size_t>(list)];
  }
  /// Gives the log as many of the waiting lines as it takes in a tick.
  void log_waiting_lines();
  /// All but what the table and the rules fix.
  void add_to(StateHash& hash) const;

  const session::Rules& rules;
  const session::RunPlan& plan;
  Sandbox sandbox;
  lua_State* lua;
  session::GameControls* game = nullptr;  ///< During a call from the session.

  // These never change once the API is installed.
  std::array<std::vector<std::string>, name_list_count> name_lists;
  std::array<Reference, class_count> metatables;
  std::array<Reference, class_count> members;  ///< By name: a function, or the number of a property.
  Reference field_numbers;                     ///< By name.

  // Tables that the sandbox's hash covers.
  Reference hook_lists;
  Reference entity_handles;    ///< By id.
  Reference departed_players;  ///< By participant.
  Reference pack_handles;      ///< By id.
  Reference timer_functions;   ///< By id.

  std::bitset<max_hook_lists> hooked;  ///< Which of `hook_lists` there are.
  std::vector<EntityId> just_gone;     ///< Their last values may name each other, so their handles wait.
  std::map<session::PackId, KnownPack> packs;
  std::map<std::int64_t, Timer> timers;
  std::set<std::pair<Ticks, std::int64_t>> timer_queue;
  std::int64_t last_timer = 0;

  std::deque<session::ScriptLine> waiting_lines;
  std::vector<EntityId> listed;  ///< Saves an allocation for each list.

 private:
  Status protect_function(const std::function<void()>& work);
  void print(std::string_view where, std::string_view text);

  Reference do_work_;
  const std::function<void()>* work_ = nullptr;
};

/// How many instructions a C++ function may spend on the words of an error, which a script can catch.
constexpr int error_instructions = 1000;

/// Runs the body of a C function. Lua would swallow a C++ exception, and say nothing of it.
template <class Body>
int guarded(Run& run, const Body& body) {
  try {
    return body();
  } catch (const std::exception& exception) {
    run.sandbox.abort(exception.what());
  }
}

}  // namespace packraid::scripting::api
