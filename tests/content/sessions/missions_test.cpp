#include "content/sessions/missions.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tests/content/sessions/small_game.hpp"

namespace packraid::testing {
namespace {

using ::testing::HasSubstr;

class Missions : public SmallGame {
 protected:
  /// As a client makes it: from the setup, and rules that know nothing of missions.
  content::SessionContent played(const std::string& mission, const std::string& difficulty = {}) const {
    const auto library = open();
    const content::Mission* found = must(content::find_mission(library->missions(), mission));
    content::Problems problems;
    return must(content::parse_setup(must(content::find_difficulty(*found, difficulty))->setup, "setup",
                                     content::load_session_content(folder.path(), problems)));
  }

  static const pack::EnemyType& enemy(const content::SessionContent& content, const std::string& name) {
    return *std::ranges::find(content.rules.enemies, name, &pack::EnemyType::name);
  }
};

TEST_F(Missions, TheRunIsTheDefaultOneAndDescribingItChangesNoHash) {
  const content::Mission plain = open()->missions().at(0);
  EXPECT_EQ(plain.id, "default");
  EXPECT_EQ(plain.reward_item, "coins");
  EXPECT_EQ(plain.max_players, 4);
  EXPECT_FALSE(plain.backend_only);
  EXPECT_EQ(must(content::find_difficulty(plain, "normal"))->setup, "");

  folder.write("missions/default.toml", "version = 1\n[mission]\nname = 'Heist'\nreward_item = 'Fish'\n");
  folder.write("missions/alpha.toml", "[mission]\nbackend_only = true\n");
  const auto library = open();
  ASSERT_EQ(library->missions().size(), 2);
  EXPECT_EQ(library->missions()[0].name, "Heist");
  EXPECT_EQ(library->missions()[0].difficulties.at(0).setup, "");
  EXPECT_EQ(library->missions()[1].reward_item, "fish");
  EXPECT_TRUE(library->missions()[1].backend_only);
  EXPECT_EQ(reason_of(content::find_mission(library->missions(), "beta")), "MISSION_NOT_FOUND");
  EXPECT_EQ(reason_of(content::find_difficulty(plain, "hard")), "DIFFICULTY_NOT_FOUND");
}

TEST_F(Missions, ADifficultyIsOneSetupOfTheMissionItsOwnKeysAndItsPercentages) {
  folder.write(
      "Missions/Big-Job.TOML",
      "\xEF\xBB\xBF[Mission]\r\nmin_players = 2\r\nmax_players = 6\r\ndefault_difficulty = 'Hard'\r\n"
      "[enemies.'big.one']\r\nbase = 'crawler'\r\nhealth = 200\r\n"
      "[[stages]]\r\nlevel = 'floor'\r\nreward = 10\r\n"
      "[difficulties.soft]\r\n[[difficulties.soft.stages]]\r\nlevel = 'floor'\r\nreward = 1\r\n"
      "[difficulties.HARD]\r\nreward_percent = 250\r\nenemy_health_percent = 150\r\n"
      "enemy_damage_percent = 50\r\nenemies.crawler.damage = 40\r\nplayer.speed = 3\r\n");
  const content::SessionContent hard = played("big-job");
  EXPECT_EQ(hard.rules.seats, 6);
  EXPECT_EQ(hard.run.start_players, 2);
  EXPECT_EQ(hard.rules.player.speed, 3);
  EXPECT_EQ(hard.run.stages.at(0).reward, 25);
  EXPECT_EQ(enemy(hard, "crawler").health, 90);
  EXPECT_EQ(enemy(hard, "big.one").health, 300);
  EXPECT_EQ(enemy(hard, "big.one").attack.damage, 20);

  const content::SessionContent soft = played("BIG-JOB", "Soft");
  EXPECT_EQ(soft.run.stages.at(0).reward, 1);
  EXPECT_EQ(enemy(soft, "big.one").health, 200);
  EXPECT_EQ(open()->missions().at(1).difficulties.at(0).id, "soft");
}

TEST_F(Missions, OneWithNoStagesHasThoseOfTheRunAndCanChangeTheirPacksAndRewards) {
  folder.write("missions/default.toml",
               "[difficulties.normal]\n[difficulties.rich]\nreward_percent = 300\n"
               "[difficulties.crowded]\npacks.crawlers.members = [{ type = 'crawler', count = 7 }]\n");
  EXPECT_EQ(played("").run.stages.at(0).reward, 100);
  EXPECT_EQ(played("", "rich").run.stages.at(0).reward, 300);
  EXPECT_EQ(played("", "crowded").run.stages.at(0).packs.at(0).members.size(), 7);
}

TEST_F(Missions, ADifficultyHasTheMissionsScalingUnlessItHasItsOwn) {
  folder.write("missions/default.toml",
               "mission.party_scaling.enemy_health_percent = [100, 180]\n[difficulties.a]\n"
               "[difficulties.b]\nparty_scaling.enemy_damage_percent = [70]\n");
  const std::vector<content::MissionDifficulty> levels = open()->missions().at(0).difficulties;
  EXPECT_EQ(levels.at(0).party_scaling.at(1).enemy_health, 180);
  ASSERT_EQ(levels.at(1).party_scaling.size(), 1);
  EXPECT_EQ(levels[1].party_scaling[0].enemy_damage, 70);
  EXPECT_EQ(levels[1].setup, "");
}

TEST_F(Missions, NamesEachMistakeOnceAtItsLine) {
  const std::string two = "\n[difficulties.a]\n[difficulties.b]\n";
  std::string nine;
  for (int i = 0; i < 9; ++i) nine += fmt::format("[difficulties.d{}]\n", i);
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"", "job.toml:1: error: the file is empty"},
      {"version = 2\nhats = 1", "this is version 2"},
      {"[mission]\nnmae = 'x'" + two, "job.toml:2: error: mission.nmae: unknown key; did you mean \"name\"?"},
      {"player.eye_height = 5" + two, "job.toml:1: error: player.eye_height: "},
      {"stages = []" + two, "job.toml:1: error: stages: a run has 1 to 16 stages"},
      {"stages = [{ level = 'flor' }]" + two, ":1: error: stages[0].level: there is no level \"flor\""},
      {"mission.min_players = 5" + two, "mission.min_players: this is more than `max_players`, 4"},
      {"mission.max_players = 17" + two, "mission.max_players: 17 is outside 1 to 16"},
      {"mission.max_players = 2\nplayer.seats = 3", ":2: error: player.seats: `mission.max_players` sets"},
      {"mission.default_difficulty = 'c'" + two, "mission.default_difficulty: \"c\" is not known"},
      {"mission.description = '" + std::string(513, 'x') + "'", "at most 512 bytes"},
      {two + "player.seats = 2", ":4: error: difficulties.b.player.seats: the party size is the same"},
      {two + "enemies.crawler.helth = 2", ":4: error: difficulties.b.enemies.crawler.helth: unknown key"},
      {two + "reward_percent = -1", ":4: error: difficulties.b.reward_percent: -1 is outside 0 to 1000"},
      {"packs.mixed.spawn = 'x'" + two + "packs.mixed.at = [0, 0, 0]", ":3: error: difficulties.b: together"},
      {"difficulties.'a.b' = {}", "is no id"},
      {"difficulties = ['easy']", "difficulties: expected a table"},
      {nine, "there are 9 difficulties; the limit is 8"},
      {"#" + std::string(70'000, 'x'), "the limit is 65536"}};
  for (const auto& [text, error] : mistakes) expect_one_error("missions/job.toml", text, error);
}

TEST_F(Missions, TheirFilesHaveNamesThatAreDistinctIds) {
  folder.write("missions/job.toml", "version = 1");
  expect_one_error("missions/Job.toml", "version = 1", "\"Job.toml\" has the same name but for letter case");
  std::filesystem::remove(folder.path() / "missions/Job.toml");
  expect_one_error("missions/job (copy).toml", "version = 1", "\"job (copy)\" is no id");
  for (int i = 0; i < 253; ++i) folder.write(fmt::format("missions/m{}.toml", i), "version = 1");
  expect_one_error("missions/last.toml", "version = 1", "there are 257 missions; the limit is 256");
}

TEST_F(Missions, AStageWithNoGoalIsOneWarning) {
  folder.write("missions/job.toml",
               "stages = [{ level = 'floor', goal = 'none' }]\n[difficulties.a]\n[difficulties.b]\n");
  const auto library = open();
  ASSERT_EQ(library->warnings().size(), 1);
  EXPECT_THAT(describe(library->warnings()[0]), HasSubstr("job.toml:1: warning: stages[0].goal: "));
}

TEST_F(Missions, OnceBakedTheyNeedNoFileAndShareTheirLevelsHoweverManyThereAre) {
  for (int i = 0; i < 34; ++i) {
    add_level(fmt::format("l{}", i));
    folder.write(fmt::format("missions/m{}.toml", i), fmt::format("stages = [{{ level = 'l{}' }}]", i));
  }
  const std::string encounter = "stages = [{ level = 'Floor' }]";
  folder.write("encounters/dog/easy.toml", encounter);
  const auto library = open();
  EXPECT_EQ(library->ready_game(""), nullptr);
  must(library->bake_all());
  std::filesystem::remove_all(folder.path() / "levels");

  for (const content::Mission& mission : library->missions())
    EXPECT_EQ(must(library->game(mission.difficulties[0].setup)),
              library->ready_game(mission.difficulties[0].setup));
  const auto floor = library->ready_game("")->plan.stages[0].level;
  EXPECT_EQ(library->ready_game(encounter)->plan.stages[0].level, floor);
  EXPECT_EQ(must(library->game("player.speed = 1"))->plan.stages[0].level, floor);
  EXPECT_EQ(library->ready_game("player.speed = 1"), nullptr);
}

TEST_F(Missions, OneThatCannotBeLaidOutIsNamedAndTheRestAreStillBaked) {
  folder.write("missions/a.toml", "stages = [{ level = 'floor', core = [90, 0, 0] }]");
  folder.write("missions/b.toml", "player.speed = 1");
  const auto library = open();
  EXPECT_THAT(message_of(library->bake_all()), HasSubstr("missions/a.toml, at \"normal\": stages[0]"));
  EXPECT_NE(library->ready_game(library->missions().back().difficulties[0].setup), nullptr);
}

TEST(ShippedMissions, LeaveTheDefaultRunAndPlayerAsTheyWere) {
  const auto library = must(content::GameLibrary::open("content/game"));
  EXPECT_TRUE(library->warnings().empty());
  const content::MissionDifficulty* usual = must(content::find_difficulty(library->missions().front(), ""));
  EXPECT_EQ(usual->setup, "");
  EXPECT_EQ(content::equip(library->party_rules().loadouts.front(), {}, {}), session::Loadout{});
  for (const content::Mission& mission : library->missions()) EXPECT_EQ(mission.reward_item, "scraps");
}

}  // namespace
}  // namespace packraid::testing
