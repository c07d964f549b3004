#include <fmt/core.h>

#include "content/sessions/mission_files.hpp"
#include "tests/content/sessions/small_game.hpp"

namespace packraid::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Key;

constexpr auto scripted_mission = R"(
  run.scripts = ["own/main"]
  fields.score.of = "session"
  stages = [{ level = "floor", goal = "none" }]
  [difficulties.easy]
  [difficulties.hard]
  enemy_health_percent = 200
)";
constexpr auto main_script = R"(local numbers = require("common.numbers")
on.stage_start(function()
  session.score = numbers.score
  game.spawn_pack{ pack = "crawlers" }
end)
)";

class ScriptContent : public SmallGame {
 protected:
  ScriptContent() {
    folder.write("sessions/run.toml", "version = 1\nstages = [{ level = 'floor', goal = 'cleared' }]");
    folder.write("missions/own.toml", scripted_mission);
    folder.write("scripts/own/main.lua", main_script);
    folder.write("scripts/common/numbers.lua", "return { score = 7 }\n");
  }

  std::shared_ptr<const content::Game> own_game() const {
    const auto library = open();
    return must(library->game(library->missions().at(1).difficulties.at(0).setup));
  }

  /// After the first ticks.
  static int score_in(const content::Game& game) {
    session::Session played = game.start(1);
    must(played.join(Seat{0}));
    for (int tick = 0; tick < 3; ++tick) played.tick();
    must(played.check_invariants());
    EXPECT_FALSE(played.enemies().empty());
    return played.fields().empty() ? 0 : played.fields().front().value;
  }
};

TEST_F(ScriptContent, AMissionPlaysItsScriptsWhichCanSpawnTheGamesPacks) {
  EXPECT_EQ(score_in(*own_game()), 7);
  EXPECT_THAT(open()->warnings(), ElementsAre());
  EXPECT_EQ(must(open()->game())->rules.game_rules, nullptr);
}

TEST_F(ScriptContent, TheHashCoversTheScriptsThatAreUsedAndNoOthers) {
  const std::string scripted = own_game()->content_hash;
  const std::string plain = must(open()->game())->content_hash;
  folder.write("scripts/unused.lua", "this is not even Lua");
  EXPECT_EQ(own_game()->content_hash, scripted);
  folder.write("scripts/common/numbers.lua", "return { score = 8 }\n");
  EXPECT_NE(own_game()->content_hash, scripted);

  std::filesystem::remove(folder.path() / "missions/own.toml");
  std::filesystem::remove_all(folder.path() / "scripts");
  EXPECT_EQ(must(open()->game())->content_hash, plain);
}

TEST_F(ScriptContent, HowAnEditorSavesThemMakesNoDifference) {
  const std::string hash = own_game()->content_hash;
  std::filesystem::remove_all(folder.path() / "scripts");
  folder.write("Scripts/Own/Main.LUA", main_script);
  folder.write("Scripts/COMMON/numbers.lua", "\xEF\xBB\xBFreturn { score = 7 } \r\n\r\n");
  for (const char* left_behind : {"Own/Main.LUA~", "Own/._Main.LUA", "Own/main.lua.bak", ".git/x.lua"})
    folder.write(std::string("Scripts/") + left_behind, std::string("\0\xFF", 2));
  EXPECT_EQ(own_game()->content_hash, hash);
}

TEST_F(ScriptContent, AnEntryMayBeSpeltAsAPathOrAsAModule) {
  const auto library = open();
  for (const char* written :
       {"['own/main']", "['Own.Main']", "'own/main.lua'", "['scripts\\own\\main.LUA']"}) {
    const auto game =
        must(library->game(fmt::format("fields.score.of = 'session'\nrun.scripts = {}", written)));
    EXPECT_EQ(score_in(*game), 7) << written;
  }
}

TEST_F(ScriptContent, ARecordingsFilesMakeTheSameGameWithNoFolder) {
  // The mission's scripts replace these, so its recording does not carry them.
  folder.write("scripts/whole_game.lua", "on.tick(function() end)");
  folder.write("sessions/run.toml",
               "version = 1\nrun.scripts = ['whole_game']\nstages = [{ level = 'floor', goal = 'none' }]");
  const auto library = open();
  const std::string setup = library->missions().at(1).difficulties.at(0).setup;
  const auto live = must(library->game(setup));
  const auto whole = must(library->game());
  std::filesystem::remove_all(folder.path() / "scripts");
  EXPECT_THAT(live->rule_files,
              ElementsAre(Key("enemies.toml"), Key("packs.toml"), Key("players.toml"), Key("run.toml"),
                          Key("scripts/common/numbers.lua"), Key("scripts/own/main.lua")));

  const auto remake = [&](const content::RuleFiles& files, const std::string& on_top) {
    content::Problems problems;
    const content::SessionContent carried = content::parse_session_content(files, problems);
    must(problems.status());
    return content::make_game(carried, on_top, [&](auto&&...) { return live->plan.stages[0].level; });
  };
  EXPECT_EQ(must(remake(live->rule_files, setup))->content_hash, live->content_hash);
  EXPECT_EQ(score_in(*must(remake(live->rule_files, setup))), 7);
  EXPECT_EQ(must(remake(whole->rule_files, ""))->content_hash, whole->content_hash);
  EXPECT_NE(must(remake(whole->rule_files, ""))->rules.game_rules, nullptr);
  EXPECT_THAT(message_of(remake(live->rule_files, "")), HasSubstr("has no \"scripts/whole_game.lua\""));
}

TEST_F(ScriptContent, TheRunsScriptsServeEverySetupThatNamesNone) {
  folder.write("scripts/whole_game.lua", "on.tick(function() end)");
  folder.write("sessions/run.toml",
               "version = 1\nrun.scripts = ['whole_game']\nstages = [{ level = 'floor', goal = 'none' }]");
  folder.write("encounters/dog/easy.toml", "player.health = 5");
  const auto library = open();
  EXPECT_NE(must(library->game(must(library->encounter_setup("dog", "easy"))))->rules.game_rules, nullptr);
  EXPECT_EQ(must(library->game("run.scripts = []"))->rules.game_rules, nullptr);
}

TEST_F(ScriptContent, DifficultiesShareOneLoadOfTheirScripts) {
  const auto library = open();
  const std::vector<content::MissionDifficulty>& difficulties = library->missions().at(1).difficulties;
  EXPECT_EQ(must(library->game(difficulties.at(0).setup))->rules.game_rules,
            must(library->game(difficulties.at(1).setup))->rules.game_rules);
  EXPECT_THAT(message_of(library->game("run.scripts = ['own/main']")), HasSubstr("score"));
}

TEST_F(ScriptContent, AScriptsMistakeIsOneErrorOfTheContentAtItsLine) {
  folder.write("missions/twin.toml", scripted_mission);
  const std::string file = "scripts/common/numbers.lua";
  expect_one_error(file, "return {\n  score = = 7 }", "scripts/common/numbers.lua:2: error: ");
  expect_one_error(file, "\n\nerror('no')", "numbers.lua:3: error: no (in the mission \"own\")");
  expect_one_error(file, std::string("\xFF\xFEr\0e\0", 6),
                   "numbers.lua: error: the file is not UTF-8 (it looks");
  expect_one_error(file, "return {}\r\n-- caf\xE9\r\n", "numbers.lua:2: error: this line is not UTF-8");
  expect_one_error(file, std::string((256 << 10) + 1, ' '), "the limit is 262144");
}

TEST_F(ScriptContent, AnEntryThatIsNotThereIsAnErrorAtItsKey) {
  expect_one_error("missions/own.toml", "\nrun.scripts = ['own/mian']\n[difficulties.a]\n[difficulties.b]",
                   "own.toml:2: error: run.scripts: the game has no \"scripts/own/mian.lua\"; did you mean "
                   "\"own/main\"?");
  expect_one_error("missions/own.toml", "run.scripts = ['../missions/own']", "the game has no");
  expect_one_error("missions/own.toml", "run.scripts = ['own/main', 'own.main']", "is there twice");
  folder.write("scripts/api.lua", "-- Generated.\n---@meta\n");
  expect_one_error("missions/own.toml", "run.scripts = ['api']", "the game has no");
  expect_one_error("sessions/run.toml", "version = 1\nrun.scripts = ['none']\nstages = [{ level = 'floor' }]",
                   "run.toml:2: error: run.scripts: the game has no");
}

TEST_F(ScriptContent, AFieldCannotHideAPartOfTheApi) {
  expect_one_error("missions/own.toml", std::string("fields.health.of = 'player'") + scripted_mission,
                   "[fields.health] needs another name");
}

TEST_F(ScriptContent, TheFolderHasLimits) {
  expect_one_error("scripts/Own/main.lua", "", "has the same name but for letter case");
  std::filesystem::remove_all(folder.path() / "scripts/Own");
  expect_one_error("scripts/1/2/3/4/5/6/7/8/9/deep.lua", "", "at most 8 folders deep");
  std::filesystem::remove_all(folder.path() / "scripts/1");

  std::string requiring;
  for (int i = 0; i < 5; ++i) {
    folder.write(fmt::format("scripts/large{}.lua", i), std::string(250'000, '-'));
    requiring += fmt::format("require('large{}')\n", i);
  }
  expect_one_error("scripts/own/main.lua", requiring, "the limit is 1048576");
  for (int i = 7; i < 512; ++i) folder.write(fmt::format("scripts/{}.lua", i), "");
  expect_one_error("scripts/one_more.lua", "", "may hold 512 scripts");
}

}  // namespace
}  // namespace packraid::testing
