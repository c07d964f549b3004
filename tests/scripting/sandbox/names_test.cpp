#include "scripting/sandbox/names.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

namespace packraid::scripting {
namespace {

std::string listed(const std::vector<NameUse>& uses, int first_line) {
  std::string text;
  for (const NameUse& use : uses) {
    if (use.line >= first_line) text += fmt::format("{}:{} ", use.name, use.line - first_line + 1);
  }
  return text;
}

constexpr const char* named_script = R"(local pack = game.spawn_pack("guards", {size = 3, kind = "tall"})
total = game.level.name .. pack.id
pack:order(other)
if pack.state == "idle" then game.goal.text = first or "none" end
local alias = game; local key = "k"; alias.time = alias[key]
local either = (first or second).field
on.tick = function() return pack.size, game.a_name_that_is_longer_than_the_forty_bytes_of_a_short_string end)";

void expect_names_of_script(const std::string& before, int first_line) {
  const Result<Names> names = names_in(*Chunk::compile("scripts/a.lua", before + named_script));
  ASSERT_TRUE(names);
  EXPECT_EQ(listed(names->globals_read, first_line),
            "game:1 game:2 other:3 game:4 first:4 game:5 first:6 second:6 on:7 game:7 ");
  EXPECT_EQ(listed(names->globals_written, first_line), "total:2 ");
  EXPECT_EQ(listed(names->chains_read, first_line),
            "game.spawn_pack:1 game.level.name:2 game.goal:4 "
            "game.a_name_that_is_longer_than_the_forty_bytes_of_a_short_string:7 ");
  EXPECT_EQ(listed(names->chains_written, first_line), "game.goal.text:4 on.tick:7 ");
  EXPECT_EQ(listed(names->fields_read, first_line), "id:2 state:4 field:6 size:7 ");
  EXPECT_EQ(listed(names->fields_written, first_line), "size:1 kind:1 text:4 time:5 tick:7 ");
  EXPECT_EQ(listed(names->methods_called, first_line), "order:3 ");
  EXPECT_EQ(listed(names->strings, first_line), "guards:1 tall:1 idle:4 none:4 k:5 ");
}

TEST(NamesInAScript, AreListedWithTheirLines) { expect_names_of_script("", 1); }

TEST(NamesInAScript, AreTheSameAfterManyConstantsAndLines) {
  for (const int constants : {300, 132'000}) {
    std::string before = "local many = {";
    for (int i = 0; i < constants; ++i) before += fmt::format("{},", 100'000 + i);
    expect_names_of_script(before + "}" + std::string(500, '\n'), 501);
  }
}

}  // namespace
}  // namespace packraid::scripting
