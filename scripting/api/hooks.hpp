#pragma once

#include <cstddef>
#include <cstdint>

#include "scripting/api/handles.hpp"

namespace packraid::scripting::api {

enum class Hook : std::uint8_t {
  run_start,
  run_end,
  stage_start,
  stage_clear,
  join,
  leave,
  tick,
  press,
  release,
  fire,
  interact,
  damage,
  spawn,
  death,
  down,
  revive,
  loot,
  door,
  enter,
  exit,
  contact,
  contact_lost,
  intent,
  impact,
};
constexpr std::size_t hook_count = static_cast<std::size_t>(Hook::impact) + 1;

/// The functions that scripts have registered for one hook, or for one hook of one button.
struct HookList {
  HookList(Hook hook) : number(static_cast<std::size_t>(hook)) {}
  HookList(Hook hook, std::size_t button) : number(hook_count + button * 2 + (hook == Hook::press ? 0 : 1)) {}

  std::size_t number;
};

/// Calls each with the values on top of the stack, which stay there. If they `can_refuse`, the first that
/// returns false is the last, and so does this.
bool call_hooks(Run& run, HookList list, int arguments, bool can_refuse = false);

bool is_timer_due(const Run& run);
/// By the tick at which they are due, and then in the order in which they were made.
void run_due_timers(Run& run);

}  // namespace packraid::scripting::api
