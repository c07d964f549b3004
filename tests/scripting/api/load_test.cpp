#include <algorithm>

#include "tests/scripting/api/scripted.hpp"

namespace packraid::testing {
namespace {

std::vector<std::string> problems_in(const std::string& script) {
  const scripting::LoadedScripts loaded = load_in_yard({{"scripts/main.lua", script}});
  EXPECT_EQ(loaded.rules == nullptr,
            std::ranges::any_of(loaded.problems, &scripting::ScriptProblem::is_error));
  return problems_of(loaded);
}

TEST(LuaCheck, OnlyFilesThatAreRequiredCount) {
  scripting::ScriptFiles files{{"scripts/main.lua", "require('a.used')"},
                               {"scripts/a/used.lua", "return {}"},
                               {"scripts/broken.lua", "\nif then"}};
  const scripting::LoadedScripts loaded = load_in_yard(files);
  EXPECT_THAT(problems_of(loaded), IsEmpty());
  EXPECT_THAT(loaded.used, ElementsAre("scripts/a/used.lua", "scripts/main.lua"));

  files["scripts/a/used.lua"] = "pcall(require, 'broken')";
  EXPECT_THAT(problems_of(load_in_yard(files)),
              ElementsAre("error scripts/broken.lua:2: unexpected symbol near 'then'"));
  EXPECT_THAT(scripting::check_syntax("scripts/a.lua", "return 1"), IsEmpty());
  EXPECT_EQ(scripting::check_syntax("scripts/a.lua", "\n\nx = = 1").at(0).line, 3);
}

TEST(LuaCheck, FindsErrorsAtTheTopLevel) {
  for (const auto& [script, message] : std::vector<std::pair<std::string, std::string>>{
           {"on.deth(print)", R"(unknown hook "deth"; did you mean "death"?)"},
           {"on.press('wav', print)", R"(on.press: unknown button "wav"; did you mean "wave"?)"},
           {"on.press(print)", "on.press: button must be a string, not a function"},
           {"function on.tick() end",
            "a hook is registered by a call, not assigned: on.tick(function(...) ... end)"},
           {"game.after(1, print)", "game.after: there is no game yet while scripts load; do this in a hook"},
           {"session.round = 1", "session.round: there is no game yet while scripts load"},
           {"require('nothing')", "there is no module \"nothing\""},
           {"while true do end", ""}}) {
    EXPECT_THAT(problems_in("\n" + script),
                ElementsAre(::testing::StartsWith("error scripts/main.lua:2: " + message)));
  }
}

TEST(LuaCheck, FindsMisspellingsInCodeThatHasNotRun) {
  for (
      const auto& [code, problem] : std::vector<std::pair<std::string, std::string>>{
          {"gmae.win()", R"(error unknown global "gmae"; did you mean "game"?)"},
          {"os.time()", "error os "},
          {"game.spwan_pack{}", R"(error game has no "spwan_pack"; did you mean "spawn_pack"?)"},
          {"on.tik(print)", R"(error unknown hook "tik"; did you mean "tick"?)"},
          {"math.flor(1)", R"(error math has no "flor"; did you mean "floor"?)"},
          {"string.fromat('')", R"(error string has no "fromat"; did you mean "format"?)"},
          {"table.inserts({}, 1)", R"(error table has no "inserts"; did you mean "insert"?)"},
          {"session.rond = session.rond + 1", R"(error session has no "rond"; did you mean "round"?)"},
          {"game:win()", "error call it with a dot, not a colon: game.win(...)"},
          {"game.mine = 1", "error game cannot be changed"},
          {"session = {}", "error this replaces the API's session"},
          {"p:damgae(1)",
           R"(error "damgae" is not in the API, is no declared field, and no script sets it; did you mean "damage"?)"},
          {"return p.glod",
           R"(warning "glod" is not in the API, is no declared field, and no script sets it; did you mean "gold"?)"},
          {"return p.wings", R"(warning "wings" is not in the API)"},
          {"p.marekd = true",
           R"(warning "marekd" is set, but nothing reads it; did you mean "marked"? On an entity or in the API's options, it ends the session)"},
          {"p.heal(5)", "warning call it with a colon, not a dot: :heal(...)"},
          {"game.spawn('stone', p).data.x = 1; p.remove()", "warning call it with a colon"},
          {"p.position = vec(1, 0, 1)", R"(warning "position" is read-only)"},
          {"game.spawn_pack{members = {'crawlr'}}",
           R"(warning "crawlr" is no enemy type or kind; did you mean "crawler"?)"},
          {"game.spawn_pack{members = {crawlr = 2}}", R"(warning "crawlr" is no enemy type or kind)"},
          {"game.entities('crawlr')", R"(error unknown kind "crawlr"; did you mean "crawler"?)"},
          {"p:damage(1, {sorce = p})",
           R"(warning "sorce" is set, but nothing reads it; did you mean "source"?)"},
          {"game.cue('flesh', {})", R"(error unknown cue "flesh"; did you mean "flash"?)"},
          {"game.spawn( \"ston\", p)", R"(error unknown kind "ston"; did you mean "stone"?)"},
          {"return p:holds 'wav'", R"(error unknown button "wav"; did you mean "wave"?)"}}) {
    const std::size_t space = problem.find(' ');
    EXPECT_THAT(problems_in("on.join(function(p)\n" + code + "\nend)"),
                ElementsAre(::testing::StartsWith(problem.substr(0, space) +
                                                  " scripts/main.lua:2:" + problem.substr(space))));
  }
}

TEST(LuaCheck, WhatMayBeTheScriptsOwnIsNoError) {
  for (const std::string script :
       {"local function drop(opts) return opts.weight or 1 end",
        "local function f(x) if x.heat then x:heat() end end", "local unpack = table.unpack or unpack",

        "local s = string; function s.trim(x) return x end; string.trim('')",
        "rawset(_ENV, 'boss', 1); print(boss)", "local old = vec; vec = function(...) return old(...) end"}) {
    EXPECT_THAT(problems_in(script), ::testing::Each(::testing::StartsWith("warning"))) << script;
  }
}

TEST(LuaCheck, SaysNothingOfCorrectScripts) {
  EXPECT_THAT(problems_of(load_in_yard({{"scripts/shared.lua", R"(
    Counter = {}
    Counter.__index = Counter
    function Counter:bump() self.count = (self.count or 0) + 1 end
    function math.clamp(x) return x end
    rawset(_G, "boss", 1)
    local M = {["hits"] = 0}
    function M:holds(what) return what end
    for i = 1, 3 do M["round" .. i] = i end
    for _, name in ipairs{"golds"} do M[name] = 0 end
    return M)"},
                                        {"scripts/main.lua", R"(
    local shared, floor = require("shared"), math.floor
    on.death(function(enemy)
      local counts = {}
      counts[enemy.type] = 1
      setmetatable({}, Counter):bump()
      print(counts.crawler, shared.hits, shared.round2, shared.golds, shared:holds("anything"), math.clamp(floor(1.5)))
      print(("x"):upper(), table.pack().n, boss, session.data.note)
      session.data.note = 1
      game.cue("fl" .. "ash") -- game.cue("fl")
      local raccoon, table, own = game.players()[1], table, {}
      raccoon:damage(1)
      raccoon.heal(raccoon, 1)
      table.remove(own)
      own.position, enemy.data.position = 1, 2
      own.health = 1
      print("crawlers", "Crawler", "never")
      local game = {mine = 1}
      return game.mine
    end))"}})),
              IsEmpty());
}

TEST(LuaCheck, RefusesAFieldThatTheApiWouldHide) {
  session::Rules rules;
  rules.declared = {.kinds = {{"barrel"}}, .fields = {{.name = "health", .of = {"barrel", "enemy"}}}};
  const std::vector<std::string> entries{"scripts/main.lua"};
  EXPECT_THAT(
      problems_of(scripting::load_scripts(entries, {{entries[0], ""}}, rules, {})),
      ElementsAre(
          "error scripts/main.lua:0: [fields.health] needs another name: scripts already have enemy.health"));
}

}  // namespace
}  // namespace packraid::testing
