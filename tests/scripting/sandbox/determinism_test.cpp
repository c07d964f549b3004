#include <set>

#include "tests/scripting/sandbox/test_sandbox.hpp"

namespace packraid::scripting {
namespace {

TEST(ScriptOrder, PairsAndNextOrderKeysOfEveryType) {
  const std::string order = "1 2 10 -3 0 -1.5 0.5 a ab b false true print table closure box";
  EXPECT_EQ(outcome_of(R"(
    local first, second, third = {}, function() end, box(1)
    local t = {[third] = 'box', [second] = 'closure', [first] = 'table', [print] = 'print'}
    for _, key in ipairs({true, 'b', 0.5, 10, 'ab', 0, 2, false, -1.5, 'a', -3, 1}) do t[key] = tostring(key) end
    local a, b = {}, {}
    for _, name in pairs(t) do a[#a + 1] = name end
    for _, name in next, t do b[#b + 1] = name end
    print(table.concat(a, ' ')) print(table.concat(b, ' ')))"),
            order + "\n" + order);
}

TEST(ScriptOrder, KeysMayBeChangedAndClearedDuringATraversal) {
  for (const std::string iterator : {"pairs(t)", "next, t"}) {
    EXPECT_EQ(
        outcome_of("local t = {a = 1, b = 2, c = 3, d = 4} for k, v in " + iterator +
                   " do print(k, v) t[k] = nil t.c = nil if next(t) then t.d = 5 end end print(next(t))"),
        "a 1\nb 2\nd 5\nnil");
  }
}

TEST(ScriptOrder, TheLengthOfATableWithHolesFollowsFromItsContentsAlone) {
  EXPECT_EQ(outcome_of(R"(
    local grown, scattered = {}, {}
    for i = 1, 64 do grown[i] = i end
    for i = 1, 64 do grown[i] = (i < 12 or i == 64) and i or nil end
    for _, i in ipairs({64, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1}) do scattered[i] = i end
    print(#grown, #scattered, rawlen(grown), select('#', table.unpack(grown)), #{1, nil, 3}))"),
            "11 11 11 11 3");
}

TEST(ScriptOrder, TheLengthOperatorIsOtherwiseLuasOwn) {
  EXPECT_EQ(outcome_of(R"lua(
    local t, own = {{1, 2}, 3}, setmetatable({}, {__len = function() return 7 end}) -- it's # here
    --[==[ " ]] # ]==] print(-#t, 2^#t, #t[1] * 3, 'n'..#t, #own, #"10", #[[#]], "\"#\\", [=[]]#]=], t[#t])
    for n = 0, 70 do local list = {} for i = 1, n do list[i] = i end assert(#list == n) end)lua"),
            "-2 4.0 6 n2 7 2 1 \"#\\ ]]# 3");
  EXPECT_THAT(outcome_of("\nlocal t; return#t"),
              HasSubstr("main.lua:2: attempt to get length of a nil value"));
  EXPECT_THAT(outcome_of("return 2 ^ true"), HasSubstr("arithmetic on a boolean"));
}

TEST(ScriptOrder, ANewTraversalSeesNewKeys) {
  EXPECT_EQ(
      outcome_of("local t = {a = 1, c = 1, d = 1} next(t, 'a') t.b = 1 for k in next, t do print(k) end"),
      "a\nb\nc\nd");
  EXPECT_EQ(
      outcome_of("for k, v in pairs(setmetatable({}, {__pairs = function() return ipairs({7}) end})) do "
                 "print(k, v) end"),
      "1 7");
}

TEST(ScriptOrder, NextIsNotQuadraticAndAskingWhetherAListIsEmptyIsCheap) {
  TestSandbox test(R"(named, list = {}, {}
    for i = 1, 4000 do named['k' .. i], list[i] = i, i end
    function tick()
      local sum = 0
      for _, v in next, named do sum = sum + v end
      for i = 1, 4000 do assert(next(list)) end
      print(sum)
    end)");
  EXPECT_TRUE(test.tick());
  EXPECT_EQ(test.outcome(), "8002000");
}

TEST(ScriptOrder, SortIsStableAndSurvivesAnyOrderFunction) {
  EXPECT_EQ(outcome_of("local t = {'b1', 'a1', 'b2', 'c1', 'a2', 'b3', 'a3'} "
                       "table.sort(t, function(a, b) return a:byte() < b:byte() end) print(table.unpack(t))"),
            "a1 a2 a3 b1 b2 b3 c1");
  EXPECT_EQ(
      outcome_of("local t = {} for i = 1, 300 do t[i] = i end "
                 "table.sort(t, function() return math.random() < 0.5 end) assert(t[1] ~= 1 or t[2] ~= 2) "
                 "table.sort(t) for i = 1, 300 do assert(t[i] == i) end print(#t)"),
      "300");
  EXPECT_THAT(outcome_of("table.sort({1, 'a'})"), HasSubstr("main.lua:1: attempt to compare"));
}

TEST(ScriptText, NoAddressOrSignOfNanShows) {
  EXPECT_THAT(
      outcome_of("print({}, print, box(1), ('%s|%5s'):format(tick, setmetatable({}, {__name = 'P'})))"),
      testing::MatchesRegex("table: #[0-9]+ function: #[0-9]+ userdata: #[0-9]+ "
                            "function: #[0-9]+\\|P: #[0-9]+"));
  EXPECT_THAT(outcome_of("string.format('%%%-8p', {})"), HasSubstr("'%p' would show an address"));
  EXPECT_EQ(outcome_of("print(0/0, -(0/0), ('%.1f %s'):format(0/0, 0/0), tostring({}) == tostring({}))"),
            "nan nan nan nan false");
}

TEST(ScriptCollector, NoTableIsWeakAndNoFinaliserRuns) {
  EXPECT_THAT(outcome_of("setmetatable({}, {__mode = 'k'})"), HasSubstr("no weak tables"));
  EXPECT_THAT(outcome_of("setmetatable({}, {__gc = print})"), HasSubstr("no finalisers"));
  TestSandbox test(R"(local mt = {}
    local t = setmetatable({{}}, mt)
    setmetatable({}, mt)
    mt.__mode, mt.__gc = 'v', print
    for i = 1, 30000 do local garbage = {i} end
    print(#t, mt.__mode))");
  EXPECT_EQ(test.outcome(), "1 v");
  EXPECT_LT(test.sandbox.bytes_in_use(), 1'000'000U) << "the collector never ran";
}

TEST(ScriptRandom, ComesFromTheSeedAndKeepsItsRange) {
  const std::string draws = "print(math.random(), math.random(1000), math.random(0))";
  EXPECT_EQ(outcome_of(draws, {.seed = 1}), outcome_of(draws, {.seed = 1}));
  EXPECT_NE(outcome_of(draws, {.seed = 1}), outcome_of(draws, {.seed = 2}));
  EXPECT_EQ(outcome_of("local seen = {} for i = 1, 99 do seen[math.random(-1, 1)] = true end "
                       "for n in pairs(seen) do print(n) end"),
            "1\n-1\n0");
  EXPECT_THAT(outcome_of("math.random(2, 1)"), HasSubstr("interval is empty"));
}

constexpr const char* busy_script = R"(
  local things, log = {}, 0
  function tick()
    for i = 1, 40 do things[math.random(2) == 1 and {} or 'k' .. math.random(99)] = function() return i end end
    for key, get in pairs(things) do
      log = (log * 31 + get() + #tostring(key)) % 1000003
      if math.random(3) == 1 then things[key] = nil end
    end
    last = log
  end
  function report() print(last) end)";

// Lua seeds each state's string hashes from its address and the clock, and each run of this test is a new
// process.
TEST(ScriptHash, PlayIsTheSameInEveryStateAndProcessWhetherOrNotItIsHashed) {
  TestSandbox hashed(busy_script);
  TestSandbox unhashed(busy_script);
  std::set<std::uint64_t> hashes;
  for (int i = 0; i < 100; ++i) {
    ASSERT_TRUE(hashed.tick());
    ASSERT_TRUE(unhashed.tick());
    const std::size_t bytes = hashed.sandbox.bytes_in_use();
    hashes.insert(hashed.hash());
    ASSERT_EQ(hashed.sandbox.bytes_in_use(), bytes);
  }
  EXPECT_EQ(hashes.size(), 100U);
  EXPECT_EQ(hashed.sandbox.total_instructions(), unhashed.sandbox.total_instructions());
  EXPECT_EQ(hashed.hash(), unhashed.hash());
  EXPECT_EQ(hashed.hash(), 8757560354145949776U);
}

/// Both branches of each script make the same objects in the same order, so only what they hold differs.
TEST(ScriptHash, CoversAllThatAScriptCanKeep) {
  const auto hash_with = [](const std::string& flag, const std::string& code) {
    const TestSandbox test("local flag = " + flag + " local n = flag and 1 or 2 " + code);
    EXPECT_FALSE(test.sandbox.failure()) << test.outcome();
    return test.hash();
  };
  for (const std::string code : {
           "x = n",
           "x = flag and 1 or 1.0",
           "x = ('a'):rep(300) .. n",
           "x = {[{n}] = true}",
           "x = flag and {a = 1, b = 2} or {a = 2, b = 1}",
           "return {n}",
           "function f() return n end",
           "x = flag and function() end\nor function() end",
           "x = flag and math.sin or math.cos",
           "local a, b = {}, {} x = {a, b, flag and a or b}",
           ("local function make() local v = 0 return function() return v end, function() return v end end "
            "local a, b = make() local c, d = make() x = {a, flag and b or d}"),
           "x = setmetatable({}, {n})",
           "x = box(n)",
           "x = box(0, {n})",
           "math.extra = n",
           "if flag then math.floor = nil end",
           "string.extra = n string = nil",
           "x = pairs({1, 2}) if flag then x() end",
           "if flag then math.random() end",
           "if flag then x = nil end",
       }) {
    EXPECT_EQ(hash_with("true", code), hash_with("true", code)) << code;
    EXPECT_NE(hash_with("true", code), hash_with("false", code)) << code;
  }
  EXPECT_EQ(hash_with("true", "x = 1"), hash_with("false", "x = 1"));
}

TEST(ScriptHash, StaysTheSameWhenAReleaseAddsAFunction) {
  const auto hash_with = [](bool one_more) {
    Sandbox sandbox({.modules = std::make_shared<const Modules>(Modules{
                         {"scripts/main.lua", *Chunk::compile("scripts/main.lua", "x = {{}, math.sin}")}})});
    if (one_more) {
      lua_pushglobaltable(sandbox.lua());
      lua_pushliteral(sandbox.lua(), "newer");
      sandbox.push_function([](lua_State*) { return 0; });
      lua_rawset(sandbox.lua(), -3);
      lua_pop(sandbox.lua(), 1);
    }
    EXPECT_TRUE(sandbox.run_module("main"));
    StateHash hash;
    sandbox.add_to(hash);
    return hash.value();
  };
  EXPECT_EQ(hash_with(true), hash_with(false));
}

TEST(ScriptHash, CoversTheTableOfTheApi) {
  TestSandbox test("");
  const std::uint64_t before = test.hash();
  test.sandbox.push_api_table();
  lua_pushinteger(test.sandbox.lua(), 1);
  lua_setfield(test.sandbox.lua(), -2, "timers");
  lua_pop(test.sandbox.lua(), 1);
  EXPECT_NE(test.hash(), before);
}

TEST(ScriptHash, ReachesTheEndOfALongCycle) {
  TestSandbox test(
      "local last = {0, 0} ring = last for i = 1, 100000 do ring = {ring} end last[1] = ring "
      "function tick() local node = ring for i = 1, 100000 do node = node[1] end node[2] = 1 end",
      {.budgets = {.max_tick_instructions = 1'000'000}});
  const std::uint64_t before = test.hash();
  ASSERT_TRUE(test.tick());
  EXPECT_NE(test.hash(), before);
}

}  // namespace
}  // namespace packraid::scripting
