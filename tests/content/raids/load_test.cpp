#include "content/raids/load.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <set>

#include "sim/raid/raid.hpp"
#include "tests/content/raids/small_content.hpp"
#include "wire/raid_messages.hpp"

namespace packraid::content {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class RaidContent : public ::testing::Test {
 protected:
  std::vector<std::string> problems() {
    Problems found;
    game = load_raid_game(files.path(), found);
    std::vector<std::string> lines;
    for (const Problem& problem : found.all()) lines.push_back(describe(problem));
    return lines;
  }

  std::vector<std::string> after_edit(const std::string& file, const std::string& from,
                                      const std::string& to) {
    const std::string name = "raids/" + file + ".toml";
    const std::string original = files.read(name);
    files.edit(name, from, to);
    std::vector<std::string> lines = problems();
    files.write(name, original);
    return lines;
  }

  testing::SmallContent files;
  raid::GameRules game;
};

auto only(const char* text) { return ElementsAre(HasSubstr(text)); }

TEST(DefaultGame, HasTargetsOfEachDifficultyThatBackupCanReach) {
  Problems problems;
  const raid::GameRules game = load_raid_game("content/game", problems);
  EXPECT_EQ(problems.all().size(), 0U);

  std::set<raid::Difficulty> difficulties;
  int rescues = 0;
  for (const raid::Target& target : game.targets) {
    difficulties.insert(target.destination.difficulty);
    rescues += target.destination.rescue ? 1 : 0;
    EXPECT_GT(target.destination.distance_m, 100);
    EXPECT_LT(raid::travel_time(target.destination.distance_m, game.hideout.starters, game.terms.speed_scale),
              game.terms.backup_window);
  }
  EXPECT_GE(game.targets.size(), 6U);
  EXPECT_EQ(difficulties.size(), 3U);
  EXPECT_EQ(rescues, 1);
}

TEST_F(RaidContent, DistancesFollowTheStreets) {
  ASSERT_THAT(problems(), IsEmpty());
  EXPECT_NEAR(game.targets[0].destination.distance_m, 20, 0.1);
  EXPECT_NEAR(game.targets[1].destination.distance_m, 69, 1.5);  // 51 m as the crow flies.
}

TEST_F(RaidContent, AWalledOffTargetIsAnErrorThatSaysSo) {
  files.edit("city/city.toml", "[22, 0, 2]", "[4, 0, 34]");
  EXPECT_THAT(problems(),
              Contains(HasSubstr("targets.toml:2: error: targets.shed.place: \"shed\" is walled off")));
}

TEST(DefaultGame, ASearchThatRunsOutOfNodesIsAnErrorThatSaysSo) {
  const testing::SmallContent files;
  std::filesystem::copy(
      "content/game", files.path(),
      std::filesystem::copy_options::recursive | std::filesystem::copy_options::overwrite_existing);
  files.edit("raids/rules.toml", "search_nodes = 65535", "search_nodes = 16");
  Problems problems;
  load_raid_game(files.path(), problems);
  EXPECT_THAT(testing::message_of(problems.status()),
              AllOf(HasSubstr("ran out of its 16 nodes"), ::testing::Not(HasSubstr("walled off"))));
}

TEST_F(RaidContent, EachMistakeIsOneErrorWithFileLineAndKey) {
  EXPECT_THAT(after_edit("targets", "0.5\n", "1.5\n"),
              only("targets.toml:13: error: targets.cafe.base_chance: 1.5 is outside 0 to 1"));
  EXPECT_THAT(after_edit("targets", "name =", "nmae ="),
              only("targets.toml:11: error: targets.cafe.nmae: unknown key; did you mean \"name\""));
  EXPECT_THAT(after_edit("targets", "luck = 0.5", "luck = 0.4"),
              only("weights: the weights add up to 0.9, not 1"));
  EXPECT_THAT(after_edit("targets", "aggressive_dog", "agressive_dog"),
              only("did you mean \"aggressive_dog\""));
  EXPECT_THAT(after_edit("targets", "aggressive_dog = 1", "aggressive_dog = 0"),
              only("at least one encounter needs a weight"));
  EXPECT_THAT(after_edit("targets", "most = 3", "most = 1"), only("loot[0].most: it is less than `least`"));
  EXPECT_THAT(after_edit("targets", "targets.shed", "targets.shad"),
              only("the city has no place \"shad\"; did you mean \"shed\""));
  EXPECT_THAT(after_edit("targets", "version = 1", "version = 2"), only("this release reads only up to 1"));
  EXPECT_THAT(after_edit("rules", "\"20:00\"", "\"8 pm\""), only("clock.dusk: \"8 pm\" is not a time"));
  EXPECT_THAT(after_edit("rules", "speed_scale = 0.5", "speed_scale = nan"),
              only("travel.speed_scale: nan is outside"));
  EXPECT_THAT(after_edit("hideout", "\"hideout\"", "\"home\""),
              only("hideout.exit: the city has no place \"home\""));
  EXPECT_THAT(after_edit("hideout", "speed = 12", "speed = 0"),
              only("starters[0].speed: 0 is outside 1 to 100"));
  EXPECT_THAT(after_edit("encounters", "\"strength\"]", "\"speed\"]"), only("name two different stats"));
  EXPECT_THAT(after_edit("encounters", "version = 1", "version = "), only("encounters.toml:3: error"));
}

TEST_F(RaidContent, OneRunReportsTheErrorsOfEveryFile) {
  files.edit("raids/rules.toml", "window_s = 120", "window_s = -1");
  files.edit("raids/hideout.toml", "\"scout\"", "\"spy\"");
  files.edit("raids/encounters.toml", "= \"killed\"", "= \"eaten\"");
  EXPECT_EQ(after_edit("targets", "\"easy\"", "\"trivial\"").size(), 4U);
}

TEST_F(RaidContent, ForegoneConclusionsAreWarnedOf) {
  EXPECT_THAT(
      after_edit("encounters", "easy = 15", "easy = 1"),
      only("warning: encounters.aggressive_dog.thresholds.easy: this encounter cannot be failed by any"));
  EXPECT_THAT(after_edit("encounters", "easy = 15", "easy = 8"),
              only("cannot be failed by the starter roster"));
  EXPECT_THAT(after_edit("encounters", "hard = 40", "hard = 67"),
              only("cannot be passed by the starter roster"));
  EXPECT_THAT(after_edit("encounters", "hard = 40", "hard = 30000"),
              only("cannot be passed, even by a full roster"));
  EXPECT_THAT(
      after_edit("rules", "window_s = 120", "window_s = 5"),
      ElementsAre(HasSubstr("is outside"), HasSubstr("backup from the starter roster can never arrive")));
  EXPECT_THAT(after_edit("rules", "window_s = 120", "window_s = 1"),
              ElementsAre(HasSubstr("is outside"), HasSubstr("backup can never arrive")));
  EXPECT_THAT(after_edit("rules", "count = 1", "count = 3"),
              Contains(HasSubstr("heavy costs 2 but light costs 3")));
  EXPECT_THAT(after_edit("rules", "shortfall_percent = 50", "shortfall_percent = 10"),
              only("no failure is ever heavy"));
}

TEST_F(RaidContent, AWindowOutsideTheDesignedRangeIsWarnedOf) {
  EXPECT_THAT(after_edit("rules", "window_s = 120", "window_s = 180"), IsEmpty());
  for (const char* window : {"window_s = 119", "window_s = 600"})
    EXPECT_THAT(after_edit("rules", "window_s = 120", window), only(" s is outside the 120 to 180 s"));
}

TEST_F(RaidContent, OnlyAsMuchInversionAsIsDeclaredGoesUnmentioned) {
  EXPECT_THAT(after_edit("rules", ", milder_up_to_on_site = 2", ""),
              only("with 2 on site, rout costs 1 but heavy costs 2"));
  EXPECT_THAT(after_edit("rules", "count = 2", "count = 3"),
              only("with 3 on site, rout costs 2 but heavy costs 3"));
}

TEST_F(RaidContent, TheLimitsOfAnEncounterAreContent) {
  EXPECT_THAT(after_edit("rules", "most_waves = 32", "most_waves = 5"), IsEmpty());
  EXPECT_EQ(game.terms.max_waves, 5);
  EXPECT_THAT(after_edit("rules", "most_live_attempts = 3", "most_live_attempts = 7"), IsEmpty());
  EXPECT_EQ(game.terms.max_live_attempts, 7);
}

TEST_F(RaidContent, FilesAsWindowsSavesThemReadTheSame) {
  ASSERT_THAT(problems(), IsEmpty());
  const std::string clean = wire::to_message(game.targets[1]).DebugString();
  for (const char* file : {"rules", "hideout", "encounters", "targets"}) {
    const std::string name = fmt::format("raids/{}.toml", file);
    std::string saved = "\xEF\xBB\xBF# Réglages\r\n";
    for (const char c : files.read(name)) saved += c == '\n' ? std::string("\r\n") : std::string(1, c);
    files.write(name, saved);
  }
  files.edit("raids/targets.toml", "\"medium\"", "\"Medium\"");
  files.edit("raids/targets.toml", "targets.cafe", "targets.Cafe");
  ASSERT_THAT(problems(), IsEmpty());
  EXPECT_EQ(wire::to_message(game.targets[1]).DebugString(), clean);
  EXPECT_EQ(game.targets[1].destination.name, "Café Zoé");
  EXPECT_EQ(game.calendar.dusk, 20 * 60);
}

}  // namespace
}  // namespace packraid::content
