#include <fmt/core.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "scripting/api/table.hpp"
#include "tests/scripting/api/scripted.hpp"

namespace packraid::testing {
namespace {

std::string text_of_file(const std::filesystem::path& path) {
  return (std::ostringstream() << std::ifstream(path).rdbuf()).str();
}

TEST(ApiPages, AreWhatTheTableGives) {
  for (const auto& [path, text] :
       {std::pair{"docs/lua-api.md", scripting::lua_reference()},
        std::pair{"scripting/editor/packraid.lua", scripting::lua_annotations()}}) {
    if (std::getenv("UPDATE_DOCS") != nullptr) std::ofstream(path) << text;
    EXPECT_EQ(text_of_file(path), text) << "Run: UPDATE_DOCS=1 scripts/test -R ApiPages";
  }
}

TEST(ApiPages, AnnotationsAreLuaAndHaveAGamesOwnNames) {
  const std::string text = scripting::lua_annotations({.kinds = {{"stone"}},
                                                       .fields = {{.name = "mood",
                                                                   .label = "Mood",
                                                                   .of = {"stone"},
                                                                   .type = session::FieldType::choice,
                                                                   .values = {"a", "b"}}},
                                                       .cues = {{"flash"}}});
  EXPECT_THAT(scripting::check_syntax("packraid.lua", text), IsEmpty());
  EXPECT_THAT(text, HasSubstr("---@alias CueName \"flash\"\n"));
  const std::size_t field = text.find("---@field mood \"a\"|\"b\" # Mood\n");
  ASSERT_NE(field, std::string::npos);
  EXPECT_EQ(text.rfind("---@class ", field), text.find("---@class GameEntity"));
}

TEST(ApiPages, EveryRowOfTheTableIsInATestsScript) {
  std::string tests;
  for (const char* name : {"hooks", "functions", "handles"}) {
    tests += text_of_file(fmt::format("tests/scripting/api/{}_test.cpp", name));
  }
  const auto expect_used = [&](const std::string& words) {
    bool found = false;
    for (std::size_t at = tests.find(words); !found && at != std::string::npos;
         at = tests.find(words, at + 1)) {
      const char next = tests[at + words.size()];
      found = next != '_' && (next < 'a' || next > 'z');
    }
    EXPECT_TRUE(found) << "No test uses " << words;
  };
  for (const scripting::api::Class& owner : scripting::api::table().classes) {
    for (const auto& property : owner.properties) {
      expect_used(fmt::format("{}{}", owner.is_library() ? "" : ".", property.name));
    }
    for (const auto& function : owner.functions) {
      expect_used(owner.is_library() ? owner.title_of(function) : fmt::format(":{}", function.name));
    }
  }
}

}  // namespace
}  // namespace packraid::testing
