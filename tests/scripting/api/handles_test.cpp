#include "tests/scripting/api/scripted.hpp"
#include "tests/support/results.hpp"

namespace packraid::testing {
namespace {

TEST(LuaHandles, OneThatIsGoneKeepsItsLastValuesAndDoesNothing) {
  Scripted fight({.script = R"(
    on.spawn(function(enemy)
      local pack, position = enemy.pack, enemy.position
      enemy.gold, enemy.data.note, pack.data = 5, "mine", {note = "ours"}
      enemy:damage(1000)
      game.after(3, function()
        enemy.gold = 6
        print(enemy.exists, enemy.type, enemy.gold, enemy.data.note, vec(enemy) == position, enemy.pack == pack)
        print(enemy:damage(1), enemy:heal(1), enemy:stun(1), enemy:sees(game.players()[1]), enemy:hold(1))
        print(pack.exists, pack.data.note, #pack:members(), pack:set_orders("hunt"))
        print(game.players()[1]:damage(9, {source = enemy}))
      end)
    end))",
                  .packs = dummy("[0, 0, 5]")});
  fight.run(3.1);
  EXPECT_THAT(fight.printed(),
              ElementsAre("false dummy 5 mine true true", "0 0 false false false NO_SUCH_ENTITY",
                          "false ours 0 false NO_SUCH_ENTITY", "0 NO_SUCH_ENTITY"));
}

TEST(LuaHandles, ThoseThatEndWithAStageStillNameEachOther) {
  Scripted fight({.script = R"(
    local enemy, stone, gate
    on.stage_start(function(stage)
      if stage == 2 then print(stone.source == enemy, stone.exists, gate.name, gate == game.door("gate")) end
    end)
    on.contact(function(_, player, spotter)
      if game.stage() == 2 then return end
      enemy, gate = spotter, game.door("gate")
      stone = game.launch("stone", {from = enemy.eye, velocity = {0, 1, 0}, source = enemy, target = player})
      game.complete_stage()
    end))",
                  .packs = "{orders = 'guard', members = [{type = 'spitter', at = [0, 0, 10]}]}",
                  .stages = 2});
  fight.run(0.5);
  EXPECT_THAT(fight.printed(), ElementsAre("true false gate false"));
}

TEST(LuaHandles, APlayerWhoReturnsHasItsOwnAndANewcomerInItsSeatDoesNot) {
  Scripted fight({.script = R"(
    local first
    on.join(function(player, returning)
      if not first then first, player.gold, player.data.note = player, 5, "mine" end
      print("join", player.seat, returning, player == first, player.gold, player.data.note)
    end)
    on.leave(function(player) print("leave", player == first, player.gold, #game.players()) end)
    on.press("wave", function() print(first.exists, first.gold, first:damage(9)) end))",
                  .players = {{0, 0, 0}, {2, 0, 0}}});
  fight.tick();
  fight.printed();
  fight.session.leave(seat_at(0));
  must(fight.session.join(seat_at(0), {9}));
  fight.tick();
  fight.wave(1);
  EXPECT_THAT(fight.printed(),
              ElementsAre("leave true 5 1", "join 0 false false 0 nil", "false 5 0 NO_SUCH_ENTITY"));
  EXPECT_EQ(fight.player(0).shield, 50);

  must(fight.session.join(seat_at(2), participant_at(0)));
  fight.tick();
  EXPECT_THAT(fight.printed(), ElementsAre("join 2 true true 5 mine"));

  fight.session.leave(seat_at(2));
  must(fight.session.join(seat_at(3), participant_at(0)));
  fight.tick();
  EXPECT_THAT(fight.printed(), ElementsAre("leave true 5 2", "join 3 true true 5 mine"));
}

TEST(LuaHandles, NothingPilesUpOfWhatIsGone) {
  // Each tick leaves 300 kB in handles. Kept, they would pass the budget of 8 MiB within a second.
  Scripted fight({.script = R"(
    local function heavy() local list = {}; for i = 1, 4096 do list[i] = i end; return list end
    on.tick(function()
      local stone = game.spawn("stone", "well")
      stone.data = heavy()
      stone:remove()
      local pack = game.spawn_pack{members = {"dummy"}}
      pack:members()[1].data = heavy()
      pack:members()[1]:remove()
      pack.data = heavy()
      game.after(0, function() return stone, pack end)
    end))"});
  fight.run(10);
  EXPECT_FALSE(fight.session.rules_fault());
}

const std::string busy_script = R"(
  local seen = {}
  on.stage_start(function()
    game.every(0.5, function()
      if #game.enemies() < 6 then game.spawn_pack{members = {crawler = 1, spitter = 1}, at = "den"} end
    end)
  end)
  on.spawn(function(enemy) seen[enemy] = math.random(30) end)
  on.damage(function(hit) if hit.target.kind == "player" then hit.amount = 1 end end)
  on.tick(function()
    for enemy, amount in pairs(seen) do
      if math.random(20) == 1 then enemy:damage(amount); enemy.gold = #tostring({}) end
    end
  end)
  on.death(function(enemy) seen[enemy] = nil; game.launch("stone", {from = enemy.eye, velocity = {0, 5, 0}, gravity = 9}) end))";

TEST(LuaDeterminism, TwinsHaveTheSameHashAtEveryTick) {
  Scripted one({.script = busy_script});
  const Scripted shifts_the_addresses({.script = busy_script});
  Scripted twin({.script = busy_script});
  for (int tick = 0; tick < 150; ++tick) {
    one.tick();
    one.session.hash();  // Asking changes nothing.
    twin.tick();
    ASSERT_EQ(one.session.hash(), twin.session.hash()) << tick;
  }
  EXPECT_GT(one.count(session::CueKind::death), 3);
  EXPECT_EQ(one.session.rules_cost().instructions, twin.session.rules_cost().instructions);
  EXPECT_GT(one.session.rules_cost().time.count(), 0);
}

TEST(LuaDeterminism, TheHashCoversWhatOnlyScriptsKnow) {
  const auto hash_of = [](const std::string& statement, const char* number) {
    Scripted fight(
        {.script = "local kept; on.tick(function() return kept end)\non.join(function(player) local n = " +
                   (number + ("; " + statement)) + " end)"});
    fight.tick();
    return fight.session.hash();
  };
  for (const std::string statement : {"kept = n", "kept = vec(0, n, 0)", "player.data.n = n",
                                      "game.after(n, print)", "game.after(5, function() return n end)"}) {
    EXPECT_NE(hash_of(statement, "1"), hash_of(statement, "2")) << statement;
  }
  EXPECT_EQ(hash_of("kept = 0", "1"), hash_of("kept = 0", "2"));
}

}  // namespace
}  // namespace packraid::testing
