#include "scripting/api/hooks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "scripting/api/topics/topics.hpp"

namespace packraid::scripting::api {
namespace {

constexpr int hook_call_instructions = 20;
static_assert(hook_count + 2 * (session::first_game_button + session::max_game_buttons) <= max_hook_lists);

struct HookRow {
  Hook hook;
  std::string_view name;
  std::string_view callback;  ///< Its type, after `fun`.
  std::string_view doc;
};

constexpr auto hook_rows = std::to_array<HookRow>({
    {Hook::run_start, "run_start", "()", "Play begins. It comes before every other hook."},
    {Hook::run_end, "run_end", "(victory: boolean)", "The run is won or lost."},
    {Hook::stage_start, "stage_start", "(stage: integer)", "A stage starts. Stages count from 1."},
    {Hook::stage_clear, "stage_clear", "(stage: integer)", "A stage is cleared. Its rewards are paid next."},
    {Hook::join, "join", "(player: Player, returning: boolean)",
     "A player takes a seat, or has one when play begins. One who is `returning` left this run earlier, and "
     "has its handle, `data` and fields back."},
    {Hook::leave, "leave", "(player: Player)",
     "A player gives up its seat. A lost connection is no leaving: see `player.connected`."},
    {Hook::tick, "tick", "()", "Every tick, 30 times a second, after the timers that are due."},
    {Hook::press, "press", "(player: Player)", "A player presses the button."},
    {Hook::release, "release", "(player: Player)", "A player lets the button go, or can no longer act."},
    {Hook::fire, "fire", "(player: Player, weapon: string): boolean?",
     "A player is about to fire. Return `false` to hold the shot; it is asked again for as long as the "
     "button is held."},
    {Hook::interact, "interact", "(player: Player, target: AnyEntity?): boolean?",
     "A player interacts with what is in its reach, or with nothing. Return `false` to keep the usual thing "
     "from happening."},
    {Hook::damage, "damage", "(hit: Hit)",
     "A player or an enemy is about to take damage. Set `hit.amount` to change it. Damage that is dealt "
     "inside this hook does not pass through it again."},
    {Hook::spawn, "spawn", "(enemy: Enemy)",
     "An enemy appears: with the stage, from a script, or by a respawn."},
    {Hook::death, "death", "(enemy: Enemy, killer: Player|Enemy|nil)", "An enemy has died."},
    {Hook::down, "down", "(player: Player, by: Player|Enemy|nil)", "A player has gone down."},
    {Hook::revive, "revive", "(player: Player, by: Player?)", "A player is up again."},
    {Hook::loot, "loot", "(taker: Player|Enemy, stash: Stash, items: integer)",
     "Items were taken from a container or a corpse."},
    {Hook::door, "door", "(door: Door, by: Player|Enemy|nil)", "A door has opened or shut."},
    {Hook::enter, "enter", "(who: Player|Enemy, area: string)",
     "Someone has come into an area of `game.set_area`."},
    {Hook::exit, "exit", "(who: Player|Enemy, area: string)",
     "Someone has gone out of an area, or has died or left inside it."},
    {Hook::contact, "contact", "(pack: Pack, player: Player, spotter: Enemy)",
     "A member of a pack sees a player whom no member saw."},
    {Hook::contact_lost, "contact_lost", "(pack: Pack, player: Player)",
     "No member of the pack sees the player any longer."},
    {Hook::intent, "intent", "(enemy: Enemy, intent: Intent, before: Intent)",
     "An enemy's intent has changed."},
    {Hook::impact, "impact", "(projectile: GameEntity, struck: Player|Enemy|nil)",
     "What `game.launch` launched has met a body or the level, or its time is up. It is gone, and its "
     "`position` is where it ended."},
});
static_assert(hook_rows.size() == hook_count);

bool is_of_a_button(Hook hook) { return hook == Hook::press || hook == Hook::release; }

int register_hook(Call& call) {
  Run& run = call.run;
  if (!run.sandbox.is_loading()) {
    call.refuse("hooks are registered while scripts load; move this to the top level of the file");
  }
  const Hook hook = std::ranges::find(hook_rows, call.function().name, &HookRow::name)->hook;
  const HookList list = is_of_a_button(hook) ? HookList(hook, call[0].one_of(NameListId::button)) : hook;
  const Argument callback = call[call.function().parameters.size() - 1];
  callback.expect_function();
  const auto key = static_cast<lua_Integer>(list.number);
  if (!run.hooked.test(list.number)) {
    lua_newtable(run.lua);
    run.set_entry(run.hook_lists, key);
    run.hooked.set(list.number);
  }
  run.push_entry(run.hook_lists, key);
  lua_pushvalue(run.lua, callback.index());
  lua_rawseti(run.lua, -2, static_cast<lua_Integer>(lua_rawlen(run.lua, -2)) + 1);
  return 0;
}

}  // namespace

bool call_hooks(Run& run, HookList list, int arguments, bool can_refuse) {
  lua_State* lua = run.lua;
  const int top = lua_gettop(lua);
  run.push_entry(run.hook_lists, static_cast<lua_Integer>(list.number));
  bool allowed = true;
  for (lua_Integer i = 1; allowed && lua_rawgeti(lua, top + 1, i) != LUA_TNIL; ++i) {
    run.sandbox.charge(hook_call_instructions);
    for (int argument = top - arguments + 1; argument <= top; ++argument) lua_pushvalue(lua, argument);
    lua_call(lua, arguments, 1);
    allowed = !can_refuse || !lua_isboolean(lua, -1) || lua_toboolean(lua, -1) != 0;
    lua_pop(lua, 1);
  }
  lua_settop(lua, top);
  return allowed;
}

void describe_hooks(Table& api) {
  Class& on = api.define(
      ClassId::on,
      {.name = "Hooks",
       .variable = "on",
       .doc =
           "Each registers a function, and may be called only while scripts load. Several functions for one "
           "hook run in the order in which they were registered, until one refuses by returning `false` "
           "where the hook allows that. What a hook causes is told after it has returned, in the same tick; "
           "only `on.damage` is called at once."});
  for (const HookRow& row : hook_rows) {
    Function function{.name = row.name, .doc = row.doc, .run = register_hook};
    if (is_of_a_button(row.hook)) function.parameters.push_back({"button", "ButtonName"});
    function.parameters.push_back({"callback", fmt::format("fun{}", row.callback)});
    on.functions.push_back(std::move(function));
  }
}

}  // namespace packraid::scripting::api
