#include <algorithm>

#include "tests/scripting/sandbox/test_sandbox.hpp"

namespace packraid::scripting {
namespace {

TEST(ScriptErrors, AnErrorHasItsFileLineAndTraceback) {
  TestSandbox test(R"(local inner = require("a.inner")
function tick()
  table.sort({1, 2}, function() inner.fail(nil) end)
end)",
                   {}, {{"scripts/a/inner.lua", "return {fail = function(x)\n  return x.y\nend}"}});
  EXPECT_FALSE(test.tick());
  EXPECT_EQ(test.outcome(), R"(SCRIPT_ERROR scripts/a/inner.lua:2: attempt to index a nil value (local 'x')
stack traceback:
  scripts/a/inner.lua:2: in function 'fail'
  scripts/main.lua:3: in the function at line 3
  in function 'sort'
  scripts/main.lua:3: in the function at line 2)");
  EXPECT_EQ(lua_gettop(test.sandbox.lua()), 0);
}

TEST(ScriptErrors, EveryKindOfErrorValueGetsOnePlace) {
  const std::string place = "SCRIPT_ERROR scripts/main.lua:1: ";
  EXPECT_THAT(outcome_of("error('no')"), StartsWith(place + "no\n"));
  EXPECT_THAT(outcome_of("error('at 12:30: no', 0)"), StartsWith(place + "at 12:30: no\n"));
  EXPECT_THAT(outcome_of("assert(false, 'no')"), StartsWith(place + "no\n"));
  EXPECT_THAT(outcome_of("error()"), StartsWith(place + "an error was raised with a nil value"));
  EXPECT_THAT(outcome_of("error({})"), StartsWith(place + "an error was raised with a table value"));
  EXPECT_THAT(outcome_of("error({message = 'no'})"), StartsWith(place + "no\n"));
  EXPECT_THAT(outcome_of("math.floor({})"), StartsWith(place + "bad argument #1 to 'floor'"));
}

TEST(ScriptErrors, AMessageIsShortSafeText) {
  EXPECT_THAT(outcome_of(R"(error('é "q" \27[0m\n\255\u{85}'))"),
              HasSubstr(R"(: é "q" \x1b[0m\n\xff\x85)" + std::string("\nstack traceback:")));
  EXPECT_LT(outcome_of("error(('x'):rep(10000))").size(), 1200U);
}

TEST(ScriptErrors, EndlessRecursionIsAStackOverflowWithAShortTraceback) {
  const std::string outcome = outcome_of("local function f() return 1 + f() end pcall(f)");
  EXPECT_THAT(outcome, StartsWith("SCRIPT_ERROR scripts/main.lua:1: stack overflow"));
  EXPECT_LT(std::ranges::count(outcome, '\n'), 20);
  EXPECT_EQ(outcome_of("local function f(n) return n > 0 and 1 + f(n - 1) or 0 end print(f(900))"), "900");
  for (const std::string code : {"local function f() ('x'):gsub('.', f) end f()", "nested(tick)",
                                 "print(setmetatable({}, {__tostring = tostring}))"}) {
    EXPECT_THAT(outcome_of(code),
                AllOf(StartsWith("SCRIPT_ERROR scripts/main.lua:1: "), HasSubstr("overflow")));
  }
}

TEST(ScriptErrors, ScriptsCatchOrdinaryErrors) {
  EXPECT_EQ(
      outcome_of("print(pcall(error, 'a')) print(pcall(math.max, 1, 2))"
                 "print(xpcall(error, string.upper, 'b')) print(xpcall(select, print, 2, 'x', 'y', 'z'))"),
      "false a\ntrue 2\nfalse B\ntrue y z");
}

TEST(ScriptErrors, AFailureInANestedCallIsFinal) {
  EXPECT_EQ(outcome_of("print(nested(function() print('in') end))"), "in\ntrue");
  TestSandbox test("function tick() pcall(nested, function()\nerror('deep') end) print('after') end");
  const Status first = test.tick();
  EXPECT_THAT(test.outcome(), StartsWith("SCRIPT_ERROR scripts/main.lua:2: deep\n"));
  EXPECT_EQ(test.tick().error().message, first.error().message);
  EXPECT_THAT(outcome_of("return nested(error)"), StartsWith("SCRIPT_ERROR"));
}

TEST(ScriptErrors, AnExceptionOfTheServerCannotBeCaught) {
  EXPECT_THAT(outcome_of("pcall(throw) print('after')"),
              StartsWith("SCRIPT_ERROR scripts/main.lua:1: a function of the server threw"));
}

TEST(ScriptErrors, ACallLeavesItsResults) {
  TestSandbox test("function add(a, b) return a + b, 'sum' end");
  lua_State* lua = test.sandbox.lua();
  lua_getglobal(lua, "add");
  lua_pushinteger(lua, 2);
  lua_pushinteger(lua, 3);
  ASSERT_TRUE(test.sandbox.call(2, 2));
  ASSERT_EQ(lua_gettop(lua), 2);
  EXPECT_EQ(lua_tointeger(lua, 1), 5);
}

}  // namespace
}  // namespace packraid::scripting
