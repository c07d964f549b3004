#include "content/files/toml.hpp"

#include <gmock/gmock.h>

#include "tests/support/results.hpp"
#include "tests/support/scratch.hpp"

namespace packraid::content {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::vector<std::string> lines(const Problems& problems) {
  std::vector<std::string> described;
  for (const Problem& problem : problems.all()) described.push_back(describe(problem));
  return described;
}

TEST(Toml, ReportsEveryErrorWithFileLineAndKey) {
  Problems problems;
  const TomlFile file("[dog]\nspeed = 200\nnmae = 'Rex'\n[[dog.bite]]\ncount = 1.5\n", "a.toml", problems);
  const Table dog = file.root().table("dog");
  dog.number("speed", {1, 100});
  dog.text("name");
  dog.text("breed");
  dog.tables("bite").at(0).integer("count", {0, 9});
  file.report_unknown_keys();
  EXPECT_THAT(lines(problems),
              ElementsAre("a.toml:2: error: dog.speed: 200 is outside 1 to 100",
                          "a.toml:1: error: dog.breed: this key is required",
                          "a.toml:5: error: dog.bite[0].count: expected a whole number, found 1.5",
                          "a.toml:3: error: dog.nmae: unknown key; did you mean \"name\"?"));
}

TEST(Toml, AFileSavedOnWindowsReadsAndHashesAsACleanOne) {
  Problems problems;
  const TomlFile clean("name = \"Café\"\nup = \"z\"\n", "clean", problems);
  const TomlFile saved("\xEF\xBB\xBF\r\nUP = \"z\"  # note\r\n\r\nName = \"Café\"\r\n", "saved", problems);
  EXPECT_EQ(saved.root().text("name"), "Café");
  EXPECT_EQ(saved.root().choice("up", {"Y", "Z"}), 1);
  EXPECT_EQ(saved.hash(), clean.hash());
  EXPECT_THAT(lines(problems), ElementsAre());
}

TEST(Toml, AnotherEncodingIsNamedOnceAndNothingElseIsReported) {
  using namespace std::string_view_literals;
  for (const std::string_view text : {"name = \"Caf\xE9\"\n"sv, "\xFF\xFEn\0=\0"sv}) {
    Problems problems;
    TomlFile(text, "a.toml", problems).root().text("name");
    EXPECT_THAT(lines(problems), ElementsAre(HasSubstr("as UTF-8")));
  }
}

TEST(Toml, KeysThatDifferOnlyInCaseAreAmbiguous) {
  Problems problems;
  TomlFile("a = 1\nA = 2\n", "a.toml", problems).root();
  EXPECT_THAT(lines(problems), ElementsAre(HasSubstr("written twice")));
}

TEST(Toml, NotANumberIsOutsideEveryRange) {
  Problems problems;
  EXPECT_EQ(TomlFile("a = nan", "a.toml", problems).root().number("a", {0, 9}, 4), 4);
  EXPECT_EQ(problems.error_count(), 1);
}

TEST(Toml, DotsInCommentsAndStringsAreNoPartsOfAKey) {
  const std::string dots(40, '.');
  std::string deep = "\nba";
  for (int i = 0; i < 40; ++i) deep += ".'#'";
  deep += " = 1";
  for (const std::string& text :
       {"a = 1.0  # metres " + dots, "a = 'wait" + dots + "'", R"(a = "\")" + dots + '"',
        "a = '''\n" + dots + "\n''''", R"(a = """"#)" + dots + R"(\"""""")", "'" + dots + "' = 'C:\\'"}) {
    Problems problems;
    EXPECT_TRUE(TomlFile(text, "a.toml", problems).parsed()) << text;
    EXPECT_FALSE(TomlFile(text + deep, "a.toml", problems).parsed()) << text;
    EXPECT_THAT(lines(problems), ElementsAre(HasSubstr("more than 32 parts"))) << text;
  }
}

TEST(Toml, AMissingTableIsOneError) {
  for (const std::string_view text : {"", "dog = 1", "[dgo]\nspeed = 1"}) {
    Problems problems;
    const TomlFile file(text, "a.toml", problems);
    const Table dog = file.root().table("dog");
    dog.number("speed", {1, 100});
    dog.table("bite").text("name");
    file.report_unknown_keys();
    EXPECT_THAT(lines(problems), ElementsAre(HasSubstr("dog"))) << text;
  }
}

TEST(Toml, AMisspeltKeyTakesThePlaceOfWhatItsAbsenceCaused) {
  Problems problems;
  const TomlFile file("weights = {sped = 1}", "a.toml", problems);
  if (file.root().table("weights").number("speed", {0, 1}, 0) != 1) file.root().error("weights", "not 1");
  file.report_unknown_keys();
  EXPECT_THAT(lines(problems), ElementsAre(HasSubstr("did you mean \"speed\"")));
  EXPECT_EQ(problems.error_count(), 1);
}

TEST(Toml, AnOversizedFileAndAnEndlessKeyAreRefused) {
  const testing::Scratch scratch;
  std::string key = "a";
  for (int i = 0; i < 100'000; ++i) key += ".a";
  Problems problems;
  const TomlFile large(scratch.write("large.toml", std::string(2'000'000, '#')), problems);
  const TomlFile deep(key + " = 1", "deep.toml", problems);
  EXPECT_THAT(lines(problems),
              ElementsAre(HasSubstr("the limit is 1048576"), HasSubstr("more than 32 parts")));
}

}  // namespace
}  // namespace packraid::content
