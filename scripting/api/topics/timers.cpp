#include <fmt/core.h>

#include <algorithm>

#include "scripting/api/hooks.hpp"
#include "scripting/api/topics/topics.hpp"

namespace packraid::scripting::api {
namespace {

constexpr int timer_instructions = 30;

template <bool repeats>
int start_timer(Call& call) {
  Run& run = call.run;
  const Ticks delay = std::max(call[0].duration(), Ticks{1});
  call[1].expect_function();
  if (run.timers.size() >= max_timers) {
    call.refuse(fmt::format("{} timers are running, which is the limit; cancel some", max_timers));
  }
  const std::int64_t id = ++run.last_timer;
  lua_pushvalue(run.lua, call[1].index());
  run.set_entry(run.timer_functions, id);
  const Timer timer{call.game().now() + delay, repeats ? delay : Ticks{}};
  run.timers.emplace(id, timer);
  run.timer_queue.emplace(timer.due, id);
  push_object(run, TimerObject{id});
  return 1;
}

bool end_timer(Run& run, std::int64_t id) {
  const auto found = run.timers.find(id);
  if (found == run.timers.end()) return false;
  run.timer_queue.erase({found->second.due, id});
  run.timers.erase(found);
  run.erase_entry(run.timer_functions, id);
  return true;
}

int timer_seconds_left(Call& call) {
  const auto found = call.run.timers.find(call.self<TimerObject>().id);
  if (found == call.run.timers.end()) return call.give(std::nullopt);
  return call.give(std::max(found->second.due - call.game().now(), Ticks{}));
}

}  // namespace

bool is_timer_due(const Run& run) {
  return !run.timer_queue.empty() && run.timer_queue.begin()->first <= run.game->now();
}

void run_due_timers(Run& run) {
  while (is_timer_due(run)) {
    run.sandbox.charge(timer_instructions);
    const std::int64_t id = run.timer_queue.begin()->second;
    run.push_entry(run.timer_functions, id);
    if (Timer& timer = run.timers.at(id); timer.period == Ticks{}) {
      end_timer(run, id);
    } else {
      run.timer_queue.erase(run.timer_queue.begin());
      timer.due += timer.period;
      run.timer_queue.emplace(timer.due, id);
    }
    lua_call(run.lua, 0, 0);
  }
}

void describe_timers(Table& api) {
  const std::vector<Parameter> parameters{{"seconds", "number"}, {"callback", "fun()"}};
  api.add_to_game({
      {"after",
       parameters,
       {"Timer"},
       "Calls the function once, after that long and at least one tick.",
       start_timer<false>,
       timer_instructions},
      {"every",
       parameters,
       {"Timer"},
       "Calls the function each time that long has passed, until it is cancelled.",
       start_timer<true>,
       timer_instructions},
  });
  static const std::string doc = fmt::format(
      "Timers last through stages. Those that are due in one tick run in the order in which they were made. "
      "At most {} run at a time.",
      max_timers);
  Class& timer = api.define(ClassId::timer, {.name = "Timer", .variable = "timer", .doc = doc});
  timer.properties = {{.name = "seconds_left",
                       .type = "number?",
                       .doc = "Until it next runs, or nil if it never will.",
                       .read = timer_seconds_left}};
  timer.functions = {{"cancel", {}, {"boolean"}, "Stops it. False if it had ended already.", [](Call& call) {
                        return call.give(end_timer(call.run, call.self<TimerObject>().id));
                      }}};
}

}  // namespace packraid::scripting::api
