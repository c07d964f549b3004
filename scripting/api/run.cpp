#include "scripting/api/run.hpp"

#include "scripting/api/objects.hpp"

namespace packraid::scripting::api {

Run::Run(const session::Rules& run_rules, const session::RunPlan& run_plan,
         std::shared_ptr<const Modules> modules, std::uint64_t seed)
    : rules(run_rules),
      plan(run_plan),
      sandbox({.modules = std::move(modules),
               .seed = seed,
               .print = [this](std::string_view where, std::string_view text) { print(where, text); },
               .hash_userdata = [](lua_State* state, int index,
                                   StateHash& hash) { api::add_to(hash, *object_at(state, index)); },
               .owner = this}),
      lua(sandbox.lua()) {
  for (std::size_t i = 0; i < name_list_count; ++i) name_lists[i] = table().name_lists[i].names(rules, plan);
  sandbox.push_function([](lua_State* state) {
    Run& run = of(state);
    return guarded(run, [&] {
      (*run.work_)();
      return 0;
    });
  });
  do_work_ = keep();
}

Status Run::protect_function(const std::function<void()>& work) {
  const std::function<void()>* outer = std::exchange(work_, &work);
  push(do_work_);
  Status status = sandbox.call(0, 0);
  work_ = outer;
  return status;
}

bool Run::push_entry(Reference table, lua_Integer key) const {
  push(table);
  const bool found = lua_rawgeti(lua, -1, key) != LUA_TNIL;
  lua_replace(lua, -2);
  return found;
}

void Run::set_entry(Reference table, lua_Integer key) const {
  push(table);
  lua_insert(lua, -2);
  lua_rawseti(lua, -2, key);
  lua_pop(lua, 1);
}

void Run::erase_entry(Reference table, lua_Integer key) const {
  lua_pushnil(lua);
  set_entry(table, key);
}

void Run::print(std::string_view where, std::string_view text) {
  session::ScriptLine line{std::string(where), std::string(text)};
  if (game != nullptr && waiting_lines.empty()) {
    game->log(std::move(line));
  } else if (waiting_lines.size() < max_waiting_lines) {
    waiting_lines.push_back(std::move(line));
  }
}

void Run::log_waiting_lines() {
  for (std::size_t i = 0; i < session::max_script_lines_in_a_tick && !waiting_lines.empty(); ++i) {
    game->log(std::move(waiting_lines.front()));
    waiting_lines.pop_front();
  }
}

void Run::add_to(StateHash& hash) const {
  sandbox.add_to(hash);
  hash.add(just_gone.size(), packs.size(), timers.size(), last_timer);
  for (const EntityId id : just_gone) hash.add(id);
  for (const auto& [id, pack] : packs) hash.add(id, pack.name, pack.gone);
  for (const auto& [id, timer] : timers) hash.add(id, timer.due, timer.period);
}

}  // namespace packraid::scripting::api
