#include "tests/scripting/api/scripted.hpp"
#include "tests/support/results.hpp"

namespace packraid::testing {
namespace {

TEST(LuaHooks, FollowARunThroughItsStages) {
  Scripted fight({.script = R"(
    print("loading")
    on.run_start(function() print("start", game.time(), #game.players()) end)
    on.run_start(function() print("second") end)
    on.join(function(player, returning) print("join", player.seat, returning) end)
    on.stage_start(function(stage) print("stage", stage, game.stage()) end)
    on.spawn(function(enemy) print("spawn", enemy.type) end)
    on.stage_clear(function(stage) print("clear", stage); game.players()[1]:reward(7) end)
    on.run_end(function(victory) print("end", victory, game.players()[1].rewards) end)
    on.press("wave", game.complete_stage))",
                  .packs = dummy("[0, 0, 5]"),
                  .stages = 2});
  fight.tick();
  EXPECT_THAT(fight.printed(),
              ElementsAre("loading", "start 0.0 1", "second", "join 0 false", "stage 1 1", "spawn dummy"));
  fight.wave();
  EXPECT_THAT(fight.printed(), ElementsAre("clear 1", "stage 2 2", "spawn dummy"));
  fight.wave();
  EXPECT_THAT(fight.printed(), ElementsAre("clear 2", "end true 14"));
  EXPECT_EQ(fight.session.phase(), session::Phase::victory);
}

TEST(LuaHooks, NoLinePrintedWhileLoadingIsLost) {
  Scripted fight({.script = "for i = 1, 40 do print(i) end"});
  fight.run(0.2);
  const std::vector<std::string> lines = fight.printed();
  ASSERT_EQ(lines.size(), 40U);
  EXPECT_EQ(lines.back(), "40");
}

TEST(LuaHooks, TellButtonsAndHoldShots) {
  Scripted fight({.script = R"(
    on.press("wave", function(player) print("press", player:holds("wave"), player:holds("jump")); player.gold = 1 end)
    on.release("wave", function(player) print("release", player:holds("wave")) end)
    on.press("crouch", function() print("crouch") end)
    on.fire(function(player, weapon) if player.gold == 0 then print("held", weapon); return false end end)
    on.fire(function(player) print("fired", player.weapon) end))",
                  .packs = dummy("[0, 0, 5]")});
  fight.tick();
  fight.shoot(0, 0);
  EXPECT_EQ(fight.enemy(0).health, 1000);
  fight.wave();
  fight.shoot(0, 0);
  EXPECT_EQ(fight.enemy(0).health, 988);
  fight.press(0, session::button::crouch, {0, 1, 5});
  EXPECT_THAT(fight.printed(),
              ElementsAre("held rifle", "press true false", "release false", "fired rifle", "crouch"));
}

TEST(LuaHooks, ChangeDamageAndTellDeaths) {
  Scripted fight({.script = R"(
    on.damage(function(hit)
      print(hit.target.kind, hit.source, hit.amount, hit.cause)
      hit.amount = hit.amount * 49.95
    end)
    on.death(function(enemy, killer)
      print("death", enemy.exists, enemy.pack.exists, killer, killer.kills, killer.damage_dealt)
    end))",
                  .packs = dummy("[0, 0, 5]")});
  fight.tick();
  fight.shoot(0, 0);
  EXPECT_EQ(fight.enemy(0).health, 1000 - 599);
  fight.run(0.3);
  fight.shoot(0, 0);
  EXPECT_THAT(fight.printed(), ElementsAre("enemy player 1 12 rifle", "enemy player 1 12 rifle",
                                           "death false false player 1 1 1000"));
}

TEST(LuaHooks, TellAndRefuseInteraction) {
  Scripted fight({.script = R"(
    on.stage_start(function() game.spawn("lever", {8, 0, 0}) end)
    on.interact(function(player, target)
      print("interact", target and target.kind)
      if target and target.kind == "door" then return player.marked end
    end)
    on.press("wave", function(player) player.marked = true end)
    on.door(function(door, by) print("door", door.name, door.is_open, by) end)
    on.loot(function(taker, stash, items) print("loot", taker.items, stash.items, items) end))",
                  .players = {{0, 0, -5}, {-5, 0, 4}, {8, 0, 1}, {5, 0, 5}}});
  const auto interact = [&](int seat) {
    fight.press(seat, session::button::interact, {0, 1, -6});
    fight.tick();
  };
  fight.tick();
  interact(0);
  EXPECT_FALSE(fight.session.doors()[0].open);
  fight.wave();
  for (int seat = 0; seat < 4; ++seat) interact(seat);
  EXPECT_TRUE(fight.session.doors()[0].open);
  EXPECT_THAT(fight.printed(),
              ElementsAre("interact door", "interact door", "door gate true player 1", "interact container",
                          "loot 2 0 2", "interact lever", "interact nil"));
}

TEST(LuaHooks, TellContactAndIntent) {
  Scripted fight({.script = R"(
    on.contact(function(pack, player, spotter)
      print("contact", pack == spotter.pack, spotter:sees(player), spotter.target)
    end)
    on.contact_lost(function(pack, player) print("lost", pack:members()[1]:sees(player)) end)
    on.intent(function(enemy, intent, before) print(before, intent, enemy.intent) end)
    on.press("wave", function(player) player:place({5, 0, -10}) end))",
                  .packs = "{orders = 'guard', members = [{type = 'spitter', at = [0, 0, 10]}]}"});
  fight.run(0.5);
  EXPECT_THAT(fight.printed(), ElementsAre("contact true true player 1", "advance engage engage"));
  fight.after_tick = nullptr;
  // The rig would take the jump for a walk through the wall.
  must(fight.session.submit(seat_at(0), {.sequence = fight.player(0).last_input + 1, .game_buttons = 1}));
  std::vector<std::string> lines;
  for (int tick = 0; tick < 30; ++tick) {
    fight.session.tick();
    for (const session::ScriptLine& line : fight.session.script_lines()) lines.push_back(line.text);
  }
  EXPECT_THAT(lines, ElementsAre("lost false", "engage cover_grace cover_grace"));
}

TEST(LuaHooks, TellAreasOfEachShape) {
  Scripted fight({.script = R"(
    on.stage_start(function()
      game.set_area("round", {at = "well", radius = 1, height = 2})
      game.set_area("box", {min = {-1, -1, 1}, max = {1, 2, -1}})
      game.set_area("level", {level_area = 2})
    end)
    on.enter(function(who, area) print("enter", who, area, game.in_area(area)[1] == who) end)
    on.exit(function(who, area) print("exit", who, area); game.remove_area(area) end))"});
  fight.tick();
  for (const Vec3 to : {Vec3{3, 0, 3}, Vec3{0, 0, 0}, Vec3{-8, 0, 0}}) {
    fight.walk(0, to);
    ASSERT_TRUE(fight.run_until([&] { return !fight.is_walking(0); }, 3));
  }
  EXPECT_THAT(fight.printed(),
              ElementsAre("enter player 1 box true", "exit player 1 box", "enter player 1 round true",
                          "exit player 1 round", "enter player 1 level true"));
}

TEST(LuaTimers, RunByTickAndThenByAgeBeforeTheTickHookAndLastThroughStages) {
  Scripted fight({.script = R"(
    local start
    local function say(what) return function() print(what, game.tick() - start) end end
    on.run_start(function()
      start = game.tick()
      local often = game.every(0.1, say("every"))
      game.after(0.2, say("first"))
      game.after(0.2, say("second"))
      game.after(0, say("soon"))
      game.after(0.1, say("never")):cancel()
      game.after(0.1, game.complete_stage)
      game.after(0.23, function() print(often.seconds_left * 30, often:cancel(), often:cancel(), often.seconds_left) end)
    end)
    on.tick(function() if game.tick() - start == 6 then print("tick in", game.stage()) end end))",
                  .stages = 2});
  fight.run(1);
  EXPECT_THAT(fight.printed(), ElementsAre("soon 1", "every 3", "every 6", "first 6", "second 6", "tick in 2",
                                           "2.0 true false nil"));
}

}  // namespace
}  // namespace packraid::testing
