#include "content/sessions/load.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <regex>

#include "content/files/files.hpp"
#include "tests/sim/session/fight/fight.hpp"
#include "tests/support/results.hpp"
#include "tests/support/scratch.hpp"

namespace packraid::testing {
namespace {

using ::testing::HasSubstr;

/// The shipped session files with a byte-order mark, and with `old` replaced throughout.
content::SessionContent load_edited(content::Problems& problems, const std::string& old,
                                    const std::string& with) {
  const Scratch folder;
  for (const auto& file : std::filesystem::directory_iterator("content/game/sessions")) {
    std::string text = "\xEF\xBB\xBF" + must(content::read_file(file, 1 << 20));
    for (auto at = text.find(old); at != std::string::npos; at = text.find(old, at + with.size())) {
      text.replace(at, old.size(), with);
    }
    folder.write("sessions/" + file.path().filename().string(), text);
  }
  return content::load_session_content(folder.path(), problems);
}

Result<session::RunPlan> plan(const std::string& setup) {
  const auto content = content::parse_setup(setup, "setup.toml", shipped_content());
  if (!content) return content.error();
  return content::plan_run(*content, [](const std::string& level, std::span<const world::AgentSize> agents) {
    return content::bake_stage_level("content/game", level, agents);
  });
}

TEST(SessionContent, HasAHashOfItsValuesHoweverTheFilesWereSaved) {
  content::Problems problems;
  EXPECT_EQ(load_edited(problems, "\n", "\r\n").hash, shipped_content().hash);
  EXPECT_NE(load_edited(problems, "leash = 45", "leash = 46").hash, shipped_content().hash);
  EXPECT_TRUE(problems.all().empty());
}

TEST(SessionContent, NamesAMissingKeyAndRefusesANewerVersion) {
  content::Problems missing;
  load_edited(missing, "\nleash = 45.0", "");
  EXPECT_THAT(message_of(missing.status()), HasSubstr("squads.leash: this key is required"));
  content::Problems newer;
  load_edited(newer, "version = 1", "version = 2");
  EXPECT_THAT(message_of(newer.status()), HasSubstr("this is version 2"));
}

TEST(SessionContent, ReadsTheSameFromTheTextOfItsFiles) {
  content::Problems problems;
  content::RuleFiles files = shipped_content().files;
  EXPECT_EQ(content::parse_session_content(files, problems).hash, shipped_content().hash);
  files.erase("enemies.toml");
  content::parse_session_content(files, problems);
  EXPECT_EQ(message_of(problems.status()), "enemies.toml: error: this file is missing");
  files["enemies.toml"] = "# To do.\n";
  content::Problems empty;
  content::parse_session_content(files, empty);
  EXPECT_EQ(message_of(empty.status()), "enemies.toml:1: error: the file is empty");
}

TEST(SessionContent, AnyOneSpoiltValueOrKeyIsOneProblemAtItsLine) {
  const std::regex assignment(R"((\w+) = ([-\d.]+|true|false|"[^"]*"))");
  for (const auto& [name, text] : shipped_content().files) {
    for (std::sregex_iterator found(text.begin(), text.end(), assignment); found != std::sregex_iterator();
         ++found) {
      const std::string before = text.substr(0, found->position());
      if (before.find('#', before.rfind('\n') + 1) != std::string::npos) continue;
      const std::string key = (*found)[1];
      // Without its base, or its pack, a table rightly lacks what those give.
      const bool may_misspell = key != "base" && key != "pack";
      for (const std::string& spoilt : {key + " = []", key + "x = " + (*found)[2].str()}) {
        if (!may_misspell && !spoilt.ends_with("[]")) continue;
        content::RuleFiles files = shipped_content().files;
        files[name].replace(found->position(), found->length(), spoilt);
        content::Problems problems;
        content::parse_session_content(files, problems);
        std::vector<std::string> lines;
        for (const content::Problem& problem : problems.all()) lines.push_back(describe(problem));
        const std::string place = fmt::format("{}:{}: error", name, 1 + std::ranges::count(before, '\n'));
        EXPECT_THAT(lines, ::testing::ElementsAre(::testing::StartsWith(place))) << spoilt;
      }
    }
  }
}

TEST(Setup, AnEnemyIsReportedAsHarmlessOnlyIfItIs) {
  for (const auto& [key, warning] : {std::pair<std::string, std::string>{"radius = 1.0", ""},
                                     {"radius = 1.2", "cannot hit a player without touching it:"},
                                     {"damage = 0", "cannot hit a player:"}}) {
    const std::string setup = "enemies.crawler." + key +
                              "\nstages = [{level = 'arena', packs = [{spawn = 'north', members = [{type = "
                              "'crawler'}]}]}]";
    content::Problems problems;
    const content::SessionContent game =
        content::read_setup(content::TomlFile(setup, "setup", problems).root(), shipped_content());
    Fight fight(session::Session(game.rules, must(plan(setup)), 1), 1);
    const int shield = fight.player(0).shield;
    EXPECT_EQ(fight.run_until([&] { return fight.player(0).shield < shield; }, 20), key != "damage = 0")
        << key;
    ASSERT_EQ(problems.all().size(), warning.empty() ? 0 : 1) << key;
    for (const auto& problem : problems.all()) EXPECT_THAT(problem.message, ::testing::HasSubstr(warning));
  }
}

TEST(Setup, ChangesOnlyWhatItWritesAndTypesBuildOnEachOtherInAnyOrder) {
  const std::string setup = R"(weapons.rifle.damage = 99
                               enemies.a = {base = "B", health = 7}
                               enemies.b = {base = "Spitter", grace = 0.5})";
  const content::SessionContent content = must(content::parse_setup(setup, "setup", shipped_content()));
  const pack::EnemyType& type = *std::ranges::find(content.rules.enemies, "a", &pack::EnemyType::name);
  EXPECT_EQ(std::tuple(type.health, type.grace.count(), type.attack.shots), std::tuple(7, 15, 3));
  EXPECT_EQ(std::pair(content.rules.weapons[0].damage, content.rules.weapons[0].range), std::pair(99, 60.0F));
  EXPECT_EQ(content.run.stages.size(), 3);
}

TEST(Setup, TakesAFlankRadiusThatIsNoneAsZeroWithAWarning) {
  for (const std::string radius : {"-1", "nan", "inf", "-inf"}) {
    content::Problems problems;
    const content::TomlFile file("tactics.flank_radius = " + radius, "setup", problems);
    EXPECT_EQ(content::read_setup(file.root(), shipped_content()).rules.tactics.flank_radius, 0);
    ASSERT_EQ(problems.all().size(), 1);
    EXPECT_EQ(problems.all()[0].severity, content::Severity::warning);
  }
}

TEST(Setup, MistakesAreNamed) {
  const std::string arena = "[[stages]]\nlevel = 'arena'\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"enemies.crawler.brain = 'bos'", R"(setup.toml:1: error: enemies.crawler.brain: "bos" is not known)"},
      {"enemies.crawler.grase = 1", R"(did you mean "grace")"},
      {"enemies.x.base = 'crawlr'", R"(did you mean "crawler")"},
      {"enemies.x.health = 5", "enemies.x.radius: this key is required"},
      {"enemies.x.base = 'y'\nenemies.y.base = 'x'", "circle"},
      {"squads.splinter = 50", "exceeds the leash of 45 m"},
      {"weapons.bow = {slot = 5, damage = 1, range = 1, cooldown = 1, noise = 0}", "no weapon has slot 3"},
      {"weapons.bow = {slot = 0, damage = 1, range = 1, cooldown = 1, noise = 0}", "has this slot already"},
      {"run.start_players = 5", "only 4 seats"},
      {"stages = []", "1 to 16 stages"},
      {"stages = [{level = 'arina'}]", R"(did you mean "arena")"},
      {"stages = [{level = 'no/such.obj'}]", "no/such.obj"},
      {arena + "packs = [{}]", "at least one member"},
      {arena + "packs = [{members = [{type = 'wolf'}]}]", R"("wolf" is not known)"},
      {arena + "packs = [{members = [{type = 'crawler', count = 1000}, {type = 'lobber', count = 99}]}]",
       "at most 1024"},
      {arena + "packs = [{pack = 'mixed', spawn = 'nort'}]", R"(did you mean "north")"},
      {arena + "core = [0, 90, 0]", "no floor for the core"}};
  for (const auto& [setup, message] : cases)
    EXPECT_THAT(message_of(plan(setup)), HasSubstr(message)) << setup;
}

TEST(Setup, ThatCannotBeWonStillLoads) {
  EXPECT_EQ(
      message_of(plan("stages = [{level = 'arena', core = [34, 0, 34]}, {level = 'arena', goal = 'none'}]")),
      "ok");
}

TEST(Setup, OnABareMeshNeedsNoPositions) {
  const Scratch folder;
  const auto mesh = folder.write("floor.obj", "v 0 0 0\nv 0 0 50\nv 50 0 50\nv 50 0 0\nf 1 2 3 4\n");
  session::RunPlan run = must(
      plan("stages = [{level = '" + mesh.string() + "', packs = [{pack = 'brood'}, {pack = 'siege'}]}]"));
  Fight fight(session::Session(shipped_content().rules, std::move(run), 1), 4);
  EXPECT_TRUE(fight.run_until_cue(session::CueKind::hit, 20));
  EXPECT_TRUE(fight.session.core());
}

}  // namespace
}  // namespace packraid::testing
