#include <algorithm>

#include "tests/scripting/api/scripted.hpp"
#include "tests/support/results.hpp"

namespace packraid::testing {
namespace {

/// Runs `body` at each press of `wave`.
std::string on_wave(const std::string& body) {
  return "on.press('wave', function(player)\n" + body + "\nend)\n";
}

TEST(LuaFunctions, VectorsCalculate) {
  Scripted fight({.script = on_wave(R"(
    local a = vec(3, 1, 4)
    print(a + {1, 1, 1}, a - {x = 1, y = 1, z = 1}, a * 2, 2 * a, a / 2, -a)
    print(a.x, a.y, a.z, a == vec(3, 1, 4), a == vec(3, 1, 5), a == player, vec(0.1, 0, 0).x == 0.1)
    print(a:flat():length(), a:flat():normalized(), vec(0, 0, 0):normalized(), a:dot({1, 2, 3}))
    print(vec("well"), vec(3, 4, 0):distance("WELL"), vec(player) == player.position))")});
  fight.tick();
  fight.wave();
  EXPECT_THAT(
      fight.printed(),
      ElementsAre("vec(4, 2, 5) vec(2, 0, 3) vec(6, 2, 8) vec(6, 2, 8) vec(1.5, 0.5, 2) vec(-3, -1, -4)",
                  "3.0 1.0 4.0 true false false true", "5.0 vec(0.6, 0, 0.8) vec(0, 0, 0) 17.0",
                  "vec(3, 0, 3) 5.0 true"));
}

TEST(LuaFunctions, AnEntityFacesTheWayItWasMovedAndEnemiesAreFoundByType) {
  Scripted fight({.script = on_wave(R"(
    local stone = game.spawn("stone", vec(1, 0, 1))
    stone:place(vec(-2, 0, 1))
    print(stone.facing)
    print(#game.entities("dummy"), #game.entities("crawler"), #game.entities("stone"), #game.entities("lever"))
    print(#game.near(player, 9, "dummy"), #game.near(player, 1, "dummy"), #game.near(player, 9, "crawler")))"),
                  .packs = dummy("[0, 0, 5]")});
  fight.tick();
  fight.wave();
  EXPECT_THAT(fight.printed(), ElementsAre("vec(-1, 0, 0)", "1 0 1 0", "1 0 0"));
}

TEST(LuaFunctions, FieldsOfEachTypeReachTheSession) {
  Scripted fight({.script = on_wave(R"(
    print(player.gold, player.marked, player.mood, player.rest, session.round)
    player.gold, player.marked, player.mood, player.rest, session.round = -6 / 2, true, "angry", 2, 4
    game.door("gate").marked = true
    game.after(0.5, function() print(player.gold, player.marked, player.mood, player.rest, session.round) end)
    game.after(3, function() print(player.rest) end))")});
  fight.tick();
  fight.wave();
  const EntityId player = entity_of(seat_at(0));
  EXPECT_EQ(fight.field(player, "gold"), -3);
  EXPECT_EQ(fight.field(player, "mood"), 1);
  EXPECT_EQ(fight.field(player, "rest"), 2 + 60);
  EXPECT_EQ(fight.field(session::session_entity, "round"), 4);
  EXPECT_EQ(fight.field(fight.session.doors()[0].id, "marked"), 1);
  fight.run(3);
  EXPECT_THAT(fight.printed(), ElementsAre("0 false calm 0.0 0", "-3 true angry 1.5 4", "0.0"));
}

TEST(LuaFunctions, HurtHealAndRevivePlayers) {
  Scripted fight({.script = on_wave(R"(
    local other = game.players()[2]
    print(other.id, other.loadout == "", other.connected, other.max_health, other.max_shield)
    print(other:damage(79.6), other.shield, other.health, other.damage_taken)
    print(other:heal(9.5), other:heal(99), other:add_shield(5), other:revive())
    print(other:damage(1, {source = game.enemies()[1]}))
    print(other:damage(500, {source = player, cause = "prank"}), other.down, other.downs, other:heal(5))
    game.after(1, function() print(other:revive(33, player), player.revives) end))") +
                            R"(
    on.down(function(player, by) print("down", player, by) end)
    on.revive(function(player, by) print("revive", player, by) end))",
                  .packs = dummy("[0, 0, 5]"),
                  .players = {{0, 0, 0}, {5, 0, 0}}});
  fight.tick();
  fight.wave();
  EXPECT_TRUE(fight.player(1).down);
  fight.run(1);
  EXPECT_EQ(fight.player(1).health, 33);
  EXPECT_THAT(fight.printed(),
              ElementsAre("2 true true 100 50", "80 0 70 80", "10 20 5 false", "0 NO_CONTACT", "105 true 1 0",
                          "down player 2 player 1", "true 1", "revive player 2 player 1"));
}

TEST(LuaFunctions, ChangeHowAndWherePlayersMove) {
  Scripted fight({.script = R"(
    on.run_start(function()
      local slow, stunned, placed = table.unpack(game.players())
      slow:set_movement({speed = 2, jump_height = 0}, 0)
      stunned:stun(2)
      print(placed:place({50, 0, 50}))
      placed:place("well")
    end))" + on_wave(R"(
    print(player.crouched, player.airborne, player.sprinting, player.dashing, player.climbing)
    print(player.aim, player.facing, ("%.1f"):format(player.eye.y - player.position.y)))"),
                  .players = {{0, 0, 0}, {0, 0, -2}, {0, 0, 2}}});
  fight.run(0.2);
  EXPECT_LT(flat_distance(fight.player(2).position, {3, 0, 3}), 0.01);
  fight.hands(0).move = fight.hands(1).move = {1, 0};
  fight.run(1);
  EXPECT_NEAR(fight.player(0).position.x, 2, 0.1);
  EXPECT_NEAR(fight.player(1).position.x, 0, 0.01);
  fight.hands(0) = {.aim = {1, 0, 0}, .buttons = session::button::crouch};
  fight.run(0.2);
  fight.wave();
  EXPECT_THAT(fight.printed(),
              ElementsAre("false NO_FLOOR", "true false false false false", "vec(1, 0, 0) vec(1, 0, 0) 0.9"));
}

TEST(LuaFunctions, SpawnPacksInEachWay) {
  Scripted fight({.script = R"(
    local function describe(pack)
      local types = {}
      for i, member in ipairs(pack:members()) do types[i] = member.type end
      print(pack.name, table.concat(types, ","))
    end
    on.stage_start(function()
      describe(game.spawn_pack{pack = "crawlers", orders = "guard"})
      describe(game.spawn_pack{members = {spitter = 1, dummy = 2}, at = {-8, 0, -9}, orders = "guard"})
      describe(game.spawn_pack{members = {"dummy"}, at = "well", name = "spare", respawn = 0.5})
      game.packs()[3]:members()[1]:damage(1000)
      print(#game.packs(), #game.enemies(), game.packs()[3].exists)
    end))"});
  fight.tick();
  EXPECT_THAT(fight.printed(), ElementsAre("crawlers crawler,crawler,crawler,crawler",
                                           "dummy dummy,dummy,spitter", "spare dummy", "3 7 true"));
  EXPECT_LT(flat_distance(fight.enemy(0).position, {8, 0, 8}), 3);
  EXPECT_LT(flat_distance(fight.enemy(4).position, {-8, 0, -9}), 3);
  EXPECT_TRUE(fight.run_until([&] { return fight.session.enemies().size() == 8; }, 1));
}

TEST(LuaFunctions, OrderEnemiesAndShowInWhy) {
  Scripted fight({.script = R"(local steps = {
    function(enemy) enemy:go_to({-8, 0, -9}, 60, "it is called") end,
    function(enemy) enemy:hold(60); print(enemy:set_type("lobber"), enemy.type, enemy.max_health) end,
    function(enemy) print(enemy.action); enemy:resume(); enemy:set_enabled(false) end,
    function(enemy) print(enemy.action, enemy:remove(), enemy:remove()) end,
  })" + on_wave("table.remove(steps, 1)(game.enemies()[1])"),
                  .packs = "{orders = 'guard', members = [{type = 'spitter', at = [-3, 0, -9]}]}",
                  .players = {{8, 0, 8}}});
  fight.tick();
  fight.wave();
  fight.run(2);
  EXPECT_LT(flat_distance(fight.enemy(0).position, {-8, 0, -9}), 1);
  EXPECT_THAT(fight.why(0).why, HasSubstr("scripts/main.lua:2"));
  EXPECT_THAT(fight.why(0).why, HasSubstr("it is called"));
  for (int step = 0; step < 3; ++step) fight.wave();
  EXPECT_THAT(fight.printed(),
              ElementsAre("true lobber 120", "scripted", "disabled true false NO_SUCH_ENTITY"));
  EXPECT_THAT(fight.session.enemies(), IsEmpty());
  EXPECT_EQ(fight.count(session::CueKind::death), 0);
}

TEST(LuaFunctions, PostsAlertsAndNoisesMovePacksThatSeeNobody) {
  for (const std::string call :
       {"pack:set_orders('guard', {8, 0, -9}, 'why')", "pack:alert(player, {8, 0, -9})",
        "game.noise({8, 0, -9}, 30)", "local _ = pack"}) {
    Scripted fight({.script = on_wave("local pack = game.packs()[1]\n" + call),
                    .packs = "{orders = 'guard', members = [{type = 'crawler', at = [-5, 0, -9]}]}"});
    fight.tick();
    fight.wave();
    fight.run(2);
    EXPECT_EQ(fight.enemy(0).position.x > 0, !call.starts_with("local")) << call;
    EXPECT_EQ(fight.enemy(0).contacts, 0) << call;
  }
}

TEST(LuaFunctions, PlaceLaunchAndListTheGamesEntities) {
  Scripted fight({.script = on_wave(R"(
    local stone, lever = game.spawn("stone", {1, 0, 0}, player), game.spawn("lever", "well")
    stone:place({2, 0, 0})
    print(stone.source, stone.position, #game.entities(), game.entities("lever")[1] == lever, #game.entities("container"))
    print(table.unpack(game.near(player, 3)))
    print(game.near({0, 0, 0}, 9, "enemy")[1].type, lever:remove(), lever.exists)
    print(game.launch("stone", {from = {0, 1, 4}, velocity = {0, 0, -9}, source = game.enemies()[1], target = player}))
    game.launch("stone", {from = player.eye, velocity = {0, 0, 20}, source = player})
    game.launch("stone", {from = {5, 9, 0}, velocity = {1, 0, 0}, gravity = 3, seconds = 1}))") +
                            R"(
    on.impact(function(stone, struck)
      print(struck and struck:damage(40, {source = stone}), ("%.0f %.0f"):format(stone.position.x, stone.velocity.y))
    end))",
                  .packs = dummy("[0, 0, 5]")});
  fight.tick();
  fight.wave();
  fight.run(1.1);
  EXPECT_THAT(fight.printed(),
              ElementsAre("player 1 vec(2, 0, 0) 2 true 1", ::testing::StartsWith("player 1 stone "),
                          "dummy true false", "nil NO_CONTACT", "40 0 0", "nil 6 -3"));
  EXPECT_EQ(fight.player(0).score.damage_dealt, 40);
  EXPECT_EQ(fight.session.game_entities().size(), 1U);
}

TEST(LuaFunctions, AskTheLevelAndMoveItsDoors) {
  Scripted fight({.script = on_wave(R"(
    local gate, beyond = game.door("Gate"), vec(0, 1, -9)
    print(game.marker("den"), game.markers("places")[1], game.doors()[1] == gate, game.floor({50, 0, 0}))
    print(math.abs(game.floor({4, 1, 4}).y) < 0.3, game.line_of_sight(player.eye, beyond))
    local wall, body = game.cast_ray({0, 1, 0}, {0, 0, -7}, 20, player), game.cast_ray(player.eye, {0, 0, 1}, 20, player)
    print(("%.1f %.1f"):format(wall.distance, wall.position.z), wall.body, body.body.type, game.cast_ray({5, 1, 0}, {0, 1, 0}, 9))
    print(gate:lock(), gate.is_locked, game.find_path(player, beyond, "spitter"))
    print(gate:open(), gate:unlock(), gate.is_locked, game.line_of_sight(player.eye, beyond))
    game.after(0, function()
      local path = game.find_path(player, beyond)
      print(#path.corners, ("%.0f"):format(path.length), gate:shut(), gate.is_open)
      local reason
      for _ = 1, 40 do reason = select(2, game.find_path(player, "well")) end
      print(reason)
    end))"),
                  .packs = dummy("[0, 0, 5]")});
  fight.tick();
  fight.wave();
  EXPECT_THAT(fight.printed(), ElementsAre("vec(8, 0, 8) vec(3, 0, 3) true nil", "true false",
                                           "5.9 -5.9 nil dummy nil", "true true nil NO_PATH",
                                           "true true false true", "2 9 true false", "PATH_BUDGET_SPENT"));
  EXPECT_EQ(fight.count(session::CueKind::door_opened), 1);
}

TEST(LuaFunctions, SetGoalsAndRaiseCues) {
  Scripted fight({.script = R"(
    on.stage_start(function()
      game.set_goal("a", {text = "Gone"})
      game.set_goal("b", {text = "Zum Brunnen, schnell…", at = "well", radius = 2, seconds = 10})
      game.clear_goal("a")
      game.cue("flash", {source = game.players()[1], target = game.enemies()[1], amount = 2.6})
      game.set_stage_goal("core", {1, 0, 0})
      print(game.entities("core")[1].kind)
    end)
    on.interact(function(_, target) print(target == game.entities("core")[1]) end))",
                  .packs = dummy("[0, 0, 5]")});
  fight.tick();
  EXPECT_THAT(fight.session.goals(),
              ElementsAre(session::GameGoal{"b", "Zum Brunnen, schnell…", Vec3{3, 0, 3}, 2, Ticks{301}}));
  const auto cue = std::ranges::find(fight.cues, session::game_cue(0), &session::Cue::kind);
  ASSERT_NE(cue, fight.cues.end());
  EXPECT_EQ(cue->source, entity_of(seat_at(0)));
  EXPECT_EQ(cue->amount, 3);
  EXPECT_EQ(cue->position, fight.enemy(0).position);
  fight.press(0, session::button::interact, {1, 0, 0});
  EXPECT_THAT(fight.printed(), ElementsAre("core", "true"));
  EXPECT_EQ(fight.session.phase(), session::Phase::victory);
}

TEST(LuaFunctions, EndTheRun) {
  for (const auto& [script, phase] : {std::pair{"game.win(); game.lose()", session::Phase::victory},
                                      std::pair{"game.lose()", session::Phase::defeat}}) {
    Scripted fight({.script = on_wave(script), .stages = 2});
    fight.tick();
    fight.wave();
    EXPECT_EQ(fight.session.phase(), phase);
  }
}

}  // namespace
}  // namespace packraid::testing
