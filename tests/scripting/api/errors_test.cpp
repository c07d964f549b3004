#include <fmt/core.h>

#include "tests/scripting/api/scripted.hpp"

namespace packraid::testing {
namespace {

struct Mistake {
  std::string_view code;
  std::string_view message;
};

// Names go through `hidden`, or the check would refuse the script before it ran.
constexpr auto mistakes = std::to_array<Mistake>({
    {"game.after('1', print)", R"(game.after: seconds must be a number, not "1")"},
    {"game.after(1)", "game.after: callback must be a function, not nil"},
    {"game.after(-1, print)", "game.after: seconds must be from 0 to 86400, not -1"},
    {"player:heal(0/0)",
     "player:heal: amount must be a finite number (was something divided by 0?), not nan"},
    {"return vec(1, 0, 0) / 0", "vec:div: the result is not finite (was something divided by 0?)"},
    {"player:place({1, 2})", "player:place: at: a table that is a point has three finite numbers"},
    {"player:place(7)",
     "player:place: at must be a point: a vec, {x, y, z}, an entity or a marker's name, not 7"},
    {"player:place({1e9, 0, 0})", "player:place: at: vec(1e+09, 0, 0) is not within 50000 m on each axis"},
    {"player:place('wel')", R"(player:place: unknown marker "wel"; did you mean "well"?)"},
    {"player:damage(1, {[hidden'sorce'] = player})",
     R"(player:damage: unknown key "sorce"; did you mean "source"?)"},
    {"player:damage(1, player)",
     "player:damage: details must be a table, such as {source = ...}, not player 1"},
    {"player:damage(1, {player})", "player:damage: details: every value needs a name, as in {source = ...}"},
    {"player:set_movement{speed = 99}", "player:set_movement: speed is 99"},
    {"game.spawn_pack{members = {hidden'crawlR':lower()}}",
     R"(game.spawn_pack: unknown enemy type "crawlr"; did you mean "crawler"?)"},
    {"game.spawn_pack{pack = 'crawler'}",
     R"(game.spawn_pack: unknown pack "crawler"; did you mean "crawlers"?)"},
    {"game.spawn_pack{at = 'den'}", "game.spawn_pack: give either pack or members"},
    {"game.spawn_pack{members = {dummy = 1.5}}",
     "game.spawn_pack: each value of members must be a whole number"},
    {"game.door('gat')", R"(game.door: unknown door "gat"; did you mean "gate"?)"},
    {"player:holds(hidden'wav')", R"(player:holds: unknown button "wav"; did you mean "wave"?)"},
    {"game.cue(hidden'flesh')", R"(game.cue: unknown cue "flesh"; did you mean "flash"?)"},
    {"game.set_area('a', {at = 'well', min = 'den'})", "game.set_area: give one shape"},
    {"game.noise('well', 5, game.door('gate'))", "game.noise: player must be a player, not door "},
    {"game.set_goal('a', {text = 'caf\\xe9'})", R"(game.set_goal: text must be UTF-8, not "caf\xe9")"},
    {"for i = 1, 9 do game.set_goal('g' .. i, {text = ''}) end", "game.set_goal: there are 8 goals already"},
    {"player[hidden'glod'] = 1",
     R"(a player has no "glod" (declare a field, or keep it in .data); did you mean "gold"?)"},
    {"return player.round", R"(a player has no field "round", which is declared of: session)"},
    {"return player.is_open", R"(a player has no "is_open", which a door has; test .kind first)"},
    {"return game[hidden'tim']", R"(game has no "tim"; did you mean "time"?)"},
    {"player.gold = 1.5", "player.gold must be a whole number (math.floor gives one), not 1.5"},
    {"player.marked = 1", "player.marked must be true or false, not 1"},
    {"player.mood = 'angy'", R"(player.mood: unknown value "angy"; did you mean "angry"?)"},
    {"player.health = 5", "player.health is read-only. `damage` and `heal` change it."},
    {"player.position.y = 5", "vec.y is read-only."},
    {"player[hidden'reward'](5)", "player:reward: call it with a colon, not a dot: player:reward(...)"},
    {"hidden(game):time()", "game.time: call it with a dot, not a colon: game.time(...)"},
    {"on.tick(print)", "on.tick: hooks are registered while scripts load"},
});

TEST(LuaErrors, EachMistakeIsNamedAtItsLine) {
  std::string script = "local function hidden(value) return value end local tries = {\n";
  for (const Mistake& mistake : mistakes) script += fmt::format("function(player) {} end,\n", mistake.code);
  Scripted fight({.script = script + R"(}
    on.tick(function()
      local try = table.remove(tries, 1)
      if try then print(select(2, pcall(try, game.players()[1]))) end
    end))"});
  fight.run(2);
  const std::vector<std::string> lines = fight.printed();
  ASSERT_EQ(lines.size(), mistakes.size());
  for (std::size_t i = 0; i < mistakes.size(); ++i) {
    EXPECT_THAT(lines[i],
                ::testing::StartsWith(fmt::format("scripts/main.lua:{}: {}", i + 2, mistakes[i].message)));
  }
}

TEST(LuaErrors, AFaultHasItsTickFileLineAndTraceback) {
  Scripted fight({.script = R"(local function pay(player)
      player.gold = "much"
    end
    on.join(function(player) game.after(0.1, function()
      pay(player)
    end) end))"});
  EXPECT_EQ(fight.fault(),
            R"(SCRIPT_ERROR: tick 4: scripts/main.lua:2: player.gold must be a number, not "much"
stack traceback:
  scripts/main.lua:2: in function 'pay'
  scripts/main.lua:5: in the function at line 4)");
}

TEST(LuaErrors, AMethodCalledWithADotIsShownOnAPlayer) {
  Scripted fight({.script = "on.join(function(player) local heal = player.heal; heal(5) end)"});
  EXPECT_THAT(fight.fault(), HasSubstr("call it with a colon, not a dot: player:heal(...)"));
}

TEST(LuaErrors, OneInsideAnotherHookCannotBeCaught) {
  Scripted fight({.script = R"(on.damage(function() error("inner") end)
    on.join(function(player) pcall(player.damage, player, 1); player.gold = 1 end))"});
  EXPECT_THAT(fight.fault(), HasSubstr("SCRIPT_ERROR: tick 1: scripts/main.lua:1: inner\n"));
  EXPECT_THAT(fight.session.fields(), IsEmpty());
}

TEST(LuaErrors, EachOverrunEndsTheRules) {
  constexpr auto overruns = std::to_array<Mistake>({
      {"on.tick(function() while true do end end)", "instructions"},
      {"on.tick(function() for _ = 1, 2000 do game.cast_ray({0, 1, 0}, {0, 0, 1}, 9) end end)",
       "instructions"},
      {"local function again(door) if door.is_open then door:shut() else door:open() end end "
       "on.door(again) on.join(function() again(game.door('gate')) end)",
       "instructions"},
      {"local all = {} on.tick(function() for _ = 1, 50 do all[#all + 1] = ('x'):rep(16000) end end)",
       "memory"},
      {"on.tick(function() for _ = 1, 500 do game.after(99, print) end end)", "4096 timers are running"},
  });
  for (const Mistake& overrun : overruns) {
    Scripted fight({.script = "\n" + std::string(overrun.code)});
    const std::string fault = fight.fault();
    EXPECT_THAT(fault, ::testing::ContainsRegex("^SCRIPT_[A-Z_]+: tick [0-9]+: scripts/main.lua:2: "))
        << overrun.code;
    EXPECT_THAT(fault, HasSubstr(overrun.message));
    EXPECT_THAT(fault, HasSubstr("stack traceback:\n"));
  }
}

}  // namespace
}  // namespace packraid::testing
