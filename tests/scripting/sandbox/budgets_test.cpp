#include "tests/scripting/sandbox/test_sandbox.hpp"

namespace packraid::scripting {
namespace {

const SandboxOptions small_memory{.budgets = {.max_memory_bytes = 200'000}};

auto is_over_budget(const std::string& what) {
  return AllOf(StartsWith("SCRIPT_OVER_BUDGET scripts/main.lua:1: "), HasSubstr(what));
}

TEST(ScriptBudgets, NoWayOfCatchingErrorsOutlivesTheBudget) {
  for (const std::string code : {
           "spin()",
           "while true do pcall(spin) end",
           "while true do pcall(error) end",
           "xpcall(spin, spin) print('after')",
           "xpcall(error, spin) print('after')",
           "local x <close> = setmetatable({}, {__close = spin}) spin()",
           "pcall(function() local x <close> = setmetatable({}, {__close = print}) spin() end)",
           "nested(spin) print('after')",
           "pcall(work, math.maxinteger) print('after')",
       }) {
    EXPECT_THAT(outcome_of("local function spin() while true do end end " + code),
                is_over_budget("200000 instructions in one tick"))
        << code;
  }
}

TEST(ScriptBudgets, EachTickHasItsOwnBudgetAndLoadingALargerOne) {
  TestSandbox test("for i = 1, 1e6 do end function tick() work(150000) end");
  const std::int64_t loaded = test.sandbox.total_instructions();
  EXPECT_NEAR(loaded, 1'000'000, 500);
  for (int i = 0; i < 3; ++i) EXPECT_TRUE(test.tick());
  EXPECT_NEAR(test.sandbox.total_instructions() - loaded, 450'000, 100);
  lua_getglobal(test.sandbox.lua(), "tick");
  EXPECT_FALSE(test.sandbox.call(0, 0));
  EXPECT_THAT(TestSandbox("work(5e6)").outcome(), is_over_budget("while loading"));
}

TEST(ScriptBudgets, NoLibraryFunctionRunsWithoutBound) {
  const std::string endless = "local t = setmetatable({}, {__len = function() return 1e9 // 1 | 0 end}) ";
  for (const std::string& code : std::vector<std::string>{
           "('a'):rep(40):find(('a*'):rep(40) .. 'b')",
           "('a'):rep(40):match(('a?'):rep(40) .. ('a'):rep(40))",
           "for _ in ('a'):rep(9000):gmatch('.-.-.-b') do end",
           "('('):rep(9000):gsub('%b()', '')",
           "('a'):rep(16000):find(('a'):rep(8000) .. 'b', 1, true)",
           "(''):rep(1e15)",
           "table.move({}, 1, 1e15, 2)",
           "table.concat(setmetatable({}, {__index = type}), '', 1, 1e15)",
           endless + "table.insert(t, 1, 0)",
           endless + "table.remove(t, 1)",
           endless + "table.sort(t)",
           "local s = ('é'):rep(8000) for i = 1, 200 do utf8.len(s) end",
           "local s = ('a'):rep(8000) for i = 1, 1000 do local joined = s .. s end",
       }) {
    EXPECT_THAT(outcome_of("local _ = 0; " + code), is_over_budget("")) << code;
  }
}

TEST(ScriptBudgets, StringsHaveALimit) {
  EXPECT_EQ(outcome_of("print(#(('a'):rep(16383) .. 'b'))"), "16384");
  for (const std::string code :
       {"local s = ('a'):rep(16384) .. 'b'", "local s = 'a' while true do s = s .. s end",
        "pcall(string.rep, 'a', 1e12)", "string.gsub(('a'):rep(200), '', ('b'):rep(200))",
        "string.format('%s%s', ('a'):rep(9000), ('a'):rep(9000))"}) {
    EXPECT_THAT(outcome_of(code), is_over_budget("limit of 16384 bytes")) << code;
  }
  EXPECT_THAT(TestSandbox("x = '" + std::string(20'000, 'a') + "'").outcome(),
              StartsWith("SCRIPT_OVER_BUDGET scripts/main.lua: a string"));
}

TEST(ScriptBudgets, ListsOfValuesHaveALimit) {
  EXPECT_EQ(outcome_of("print(select('#', table.unpack({}, 1, 1000)))"), "1000");
  EXPECT_THAT(outcome_of("table.unpack({}, math.mininteger, math.maxinteger)"),
              HasSubstr("at most 1000 values"));
  EXPECT_THAT(outcome_of("string.byte(('a'):rep(2000), 1, -1)"), HasSubstr("at most 1000 values"));
  EXPECT_THAT(outcome_of("local function f(...) return f(1, ...) end f()"),
              HasSubstr("more than 2000 arguments"));
}

TEST(ScriptBudgets, GarbageDoesNotCountAgainstMemory) {
  TestSandbox test("function tick() for i = 1, 20000 do local t = {i, i} end end", small_memory);
  for (int i = 0; i < 3; ++i) EXPECT_TRUE(test.tick());
  EXPECT_LT(test.sandbox.bytes_in_use(), 400'000U);
}

TEST(ScriptBudgets, ALeakEndsAtTheSameTickWhateverGarbageCameBefore) {
  const auto ticks_survived = [](int garbage_bytes) {
    TestSandbox test("head = nil function tick() for i = 1, 20 do head = {head} end work(1000) end",
                     small_memory);
    lua_newuserdatauv(test.sandbox.lua(), garbage_bytes, 0);
    lua_pop(test.sandbox.lua(), 1);
    int ticks = 0;
    while (ticks < 1000 && test.tick()) ++ticks;
    EXPECT_THAT(test.outcome(), is_over_budget("200000 bytes of memory"));
    return ticks;
  };
  const int ticks = ticks_survived(0);
  EXPECT_NEAR(ticks, 130, 20);
  for (const int garbage_bytes : {70'000, 150'000, 500'000}) EXPECT_EQ(ticks_survived(garbage_bytes), ticks);
}

TEST(ScriptBudgets, QuickGrowthIsStoppedAndCannotBeCaught) {
  EXPECT_THAT(
      outcome_of(
          "local t, s = {}, ('a'):rep(16000) pcall(function() while true do t[#t + 1] = s .. 1 end end)"),
      is_over_budget("8388608 bytes of memory"));
}

}  // namespace
}  // namespace packraid::scripting
