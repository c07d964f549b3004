#include "scripting/sandbox/chunk.hpp"

#include <gmock/gmock.h>

namespace packraid::scripting {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

std::string compile_error(std::string_view text, std::string_view path = "scripts/a.lua") {
  const Result<Chunk> chunk = Chunk::compile(path, text);
  return chunk ? "compiled" : chunk.error().message;
}

TEST(Chunk, ASyntaxErrorNamesTheFileAndLine) {
  EXPECT_EQ(compile_error("local a\r\n\r\na = = 1"), "scripts/a.lua:3: unexpected symbol near '='");
  const std::string long_path = "scripts/" + std::string(80, 'x') + ".lua";
  EXPECT_THAT(compile_error("\n?", long_path), StartsWith(long_path + ":2: unexpected"));
  EXPECT_THAT(compile_error("a = " + std::string(500, '(')), StartsWith("scripts/a.lua:"));
}

TEST(Chunk, AByteOrderMarkAndCrLfChangeNothing) {
  EXPECT_EQ(Chunk::compile("a", "\xEF\xBB\xBFx = [[a\r\nb]]\r\ny = 1\r\n")->bytecode(),
            Chunk::compile("a", "x = [[a\nb]]\ny = 1\n")->bytecode());
}

TEST(Chunk, OnlyTextOfALimitedSizeIsAccepted) {
  EXPECT_THAT(compile_error(Chunk::compile("a", "x = 1")->bytecode()), HasSubstr("must be text"));
  EXPECT_THAT(compile_error("\xFF\xFEx"), HasSubstr("UTF-16"));
  EXPECT_THAT(compile_error(std::string(max_script_bytes + 1, ' ')), HasSubstr("may have 1048576"));
}

}  // namespace
}  // namespace packraid::scripting
