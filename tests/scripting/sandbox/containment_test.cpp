#include "tests/scripting/sandbox/test_sandbox.hpp"

namespace packraid::scripting {
namespace {

TEST(ScriptNames, WhatIsMissingSaysWhatToUseInstead) {
  EXPECT_THAT(
      outcome_of("os.time()"),
      StartsWith("SCRIPT_ERROR scripts/main.lua:1: os is not available to scripts: there is no clock; "
                 "use game.time"));
  for (const std::string name : {"io", "load", "loadfile", "dofile", "debug", "package", "collectgarbage",
                                 "coroutine", "string.dump", "string.pack", "math.randomseed", "warn"}) {
    EXPECT_THAT(outcome_of("local x = " + name), HasSubstr(name + " is not available"));
    EXPECT_THAT(standard_names(), Not(testing::Contains(name)));
  }
  EXPECT_THAT(outcome_of("local x = ('').dump"), HasSubstr("string.dump is not available"));
  EXPECT_THAT(standard_names(), testing::IsSupersetOf({"pairs", "math", "math.pi", "utf8.len", "_G"}));
}

TEST(ScriptNames, ReadingANameThatWasNeverSetSuggestsAnother) {
  EXPECT_THAT(outcome_of("score = 1 print(scroe)"),
              HasSubstr(R"(main.lua:1: the global "scroe" was never set; did you mean "score"?)"));
  EXPECT_THAT(outcome_of("math.flor(1)"), HasSubstr(R"(math has no "flor"; did you mean "floor"?)"));
  EXPECT_EQ(outcome_of("a = nil b = 1 b = nil print(a, b, rawget(_G, 'c'))"), "nil nil nil");
}

TEST(ScriptNames, TheSandboxsOwnMetatablesAreOutOfReach) {
  EXPECT_EQ(outcome_of("print(getmetatable(''), getmetatable(_G), getmetatable(math), getmetatable({}))"),
            "false false false nil");
  EXPECT_THAT(outcome_of("setmetatable(_G, nil)"), HasSubstr("protected metatable"));
  EXPECT_EQ(
      outcome_of("local mt = {} print(getmetatable(setmetatable({}, mt)) == mt, ('').find == string.find)"),
      "true true");
}

TEST(ScriptNames, AddingToALibraryStaysInOneSandbox) {
  EXPECT_EQ(outcome_of("function string.twice(s) return s .. s end print(('a'):twice())"), "aa");
  EXPECT_THAT(outcome_of("print(('a'):twice())"), HasSubstr(R"(string has no "twice")"));
}

TEST(ScriptPrint, GivesOneSafeLineAndItsPlace) {
  const TestSandbox test("\nprint('a\\nb', 1.5, nil)\nprint(('x'):rep(5000))");
  EXPECT_EQ(test.outcome(), "a\\nb 1.5 nil\n" + std::string(1000, 'x') + "...");
  EXPECT_THAT(test.print_places, ElementsAre("scripts/main.lua:2", "scripts/main.lua:3"));
}

TEST(ScriptModules, AModuleRunsOnceAndIsListed) {
  const TestSandbox test(
      "print(require('a.b') == require('a/b'), require('empty'))", {},
      {{"scripts/a/b.lua", "print(...) return {}"}, {"scripts/empty.lua", ""}, {"scripts/unused.lua", ""}});
  EXPECT_EQ(test.outcome(), "a.b\ntrue true");
  EXPECT_THAT(test.sandbox.modules_used(),
              ElementsAre("scripts/main.lua", "scripts/a/b.lua", "scripts/empty.lua"));
}

TEST(ScriptModules, MissingNamesCyclesAndLateCallsAreReported) {
  const std::map<std::string, std::string> files = {{"scripts/bank/vault.lua", "require('main')"}};
  EXPECT_THAT(TestSandbox("require('bank.valt')", {}, files).outcome(),
              AllOf(HasSubstr(R"(main.lua:1: there is no module "bank.valt")"),
                    HasSubstr(R"(did you mean "bank.vault"?)")));
  EXPECT_THAT(
      TestSandbox("require('bank.vault')", {}, files).outcome(),
      HasSubstr("vault.lua:1: modules require each other: scripts/main.lua -> scripts/bank/vault.lua -> "
                "scripts/main.lua"));
  EXPECT_THAT(outcome_of("require('main')"), HasSubstr("only while scripts load"));
}

}  // namespace
}  // namespace packraid::scripting
