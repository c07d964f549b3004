#include <fmt/core.h>

#include "content/files/toml_draft.hpp"
#include "tests/content/sessions/small_game.hpp"

namespace packraid::testing {
namespace {

using session::names_in;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class DeclarationKeys : public SmallGame {
 protected:
  /// As a server, a client and a replay all make it: from the difficulty's setup.
  std::shared_ptr<const content::Game> game_of(const std::string& mission, std::size_t difficulty = 0) const {
    folder.write("missions/own.toml", mission);
    const auto library = open();
    return must(library->game(library->missions().at(1).difficulties.at(difficulty).setup));
  }

  void expect_mission_error(const std::string& text, const std::string& error) const {
    expect_one_error("missions/own.toml", text, error);
  }
};

TEST_F(DeclarationKeys, EveryKeyIsReadAndALabelIsTheNameUnlessGiven) {
  const auto game = game_of(R"(
    [Buttons.Whistle]
    key = "G"
    [kinds.lamp]
    label = "A lamp"
    colour = "#FF8800"
    radius = 0.5
    height = 2
    interactive = true
    [fields.oil]
    of = ["Player", "lamp"]
    max = 9
    owner_only = true
    [fields.mood]
    of = "session"
    type = "choice"
    values = ["Calm", "Tense"]
    [cues.lit]
    radius = 4
  )");
  const auto& [buttons, kinds, fields, cues] = game->rules.declared;
  EXPECT_THAT(buttons, ElementsAre(::testing::FieldsAre("whistle", "whistle", "g")));
  EXPECT_THAT(kinds, ElementsAre(::testing::FieldsAre("lamp", "A lamp", "#ff8800", 0.5F, 2.0F, true)));
  EXPECT_THAT(cues, ElementsAre(::testing::FieldsAre("lit", "lit", "", 4.0F)));
  EXPECT_THAT(fields, ElementsAre(::testing::FieldsAre("oil", "oil", ElementsAre("player", "lamp"),
                                                       session::FieldType::integer, ElementsAre(), 9, true),
                                  ::testing::FieldsAre("mood", "mood", ElementsAre("session"),
                                                       session::FieldType::choice,
                                                       ElementsAre("Calm", "Tense"), 0, false)));
}

TEST_F(DeclarationKeys, TheyKeepTheOrderOfTheirLinesFromTheRunThroughTheDifficulty) {
  folder.write("sessions/run.toml", "version = 1\nfields.zinc.of = 'player'\nstages = [{ level = 'floor' }]");
  const auto game = game_of(R"(
    difficulties.easy = {}
    buttons.zoom = {}
    buttons.aim = { key = "t" }
    [fields.tin]
    of = "player"
    max = 5
    [fields.copper]
    of = "enemy"
    [[stages]]
    level = "floor"
    goal = "cleared"
    [difficulties.hard.fields.brass]
    of = "door"
    [difficulties.hard.fields.tin]
    max = 2
  )",
                            1);
  const session::Declarations& declared = game->rules.declared;
  EXPECT_THAT(names_in(declared.buttons), ElementsAre("zoom", "aim"));
  EXPECT_THAT(names_in(declared.fields), ElementsAre("zinc", "tin", "copper", "brass"));
  EXPECT_EQ(declared.fields.at(1).max, 2);
  EXPECT_THAT(declared.fields.at(1).of, ElementsAre("player"));
}

TEST_F(DeclarationKeys, TheirOrderSurvivesADraftThatLeavesThemInsideATable) {
  content::TomlDraft whole("setup.cues.z = {}\nsetup.cues.a = {}\nsetup.player.health = 3");
  whole.merge("");
  content::TomlDraft setup(whole.text());
  setup.merge("setup");
  const auto content = must(content::parse_setup(setup.text(), "setup", open()->content()));
  EXPECT_THAT(names_in(content.rules.declared.cues), ElementsAre("z", "a"));
  EXPECT_EQ(content.rules.player.health, 3);
}

TEST_F(DeclarationKeys, AnotherOrderIsAnotherContentHashSinceItGivesOtherBits) {
  const std::string cleared = "stages = [{ level = 'floor', goal = 'cleared' }]\n";
  EXPECT_NE(game_of(cleared + "[buttons.a]\n[buttons.b]")->content_hash,
            game_of(cleared + "[buttons.b]\n[buttons.a]")->content_hash);
  EXPECT_EQ(game_of(cleared + "[buttons.b]\n[buttons.a]")->content_hash,
            game_of(cleared + "# A comment\r\n\r\n[buttons.B]\r\n\r\n[buttons.a]")->content_hash);
}

TEST_F(DeclarationKeys, EachMistakeIsOneErrorAtItsLine) {
  expect_mission_error("\n[buttons.big-red]", "own.toml:2: error: buttons.big-red: a script cannot use this");
  expect_mission_error("[cues.2nd]", "with a letter first");
  expect_mission_error("[kinds.end]", "keyword of Lua");
  expect_mission_error("[buttons.Jump]", "has a button of this name already");
  expect_mission_error("[kinds.corpse]", "has a kind of this name already");
  expect_mission_error("[cues.fell_out]", "has a cue of this name already");
  expect_mission_error("buttons.a.key = 'F1'", "not one of a to z or 0 to 9");
  expect_mission_error("buttons.b.key = 'g'\nbuttons.a.key = 'G'",
                       ":2: error: buttons.a.key: the button \"b\" has");
  expect_mission_error("kinds.a.colour = 'red'", "\"red\" is no colour");
  expect_mission_error("kinds.a.color = '#ff0000'", "did you mean \"colour\"?");
  expect_mission_error("cues.a.label = \"a\\nb\"", "no control characters");
  expect_mission_error("[fields.a]", "say who has this field");
  expect_mission_error("kinds.lamp = {}\nfields.a.of = ['lmap']", "did you mean \"lamp\"?");
  expect_mission_error("fields.a = { of = ['player', 'enemy'], owner_only = true }",
                       "\"enemy\" has no owner");
  expect_mission_error("fields.a = { of = 'door', type = 'choice' }", "a choice has 1 to 64 values");
  expect_mission_error("fields.a = { of = 'door', type = 'choice', values = ['x', 'X'] }", "is there twice");
  expect_mission_error("fields.a = { of = 'door', values = ['x'] }", "must have the type \"choice\"");
  expect_mission_error("fields.a = { of = 'door', type = 'flag', max = 1 }",
                       "must have the type \"integer\"");
  expect_mission_error("fields.a = { of = 'door', type = 'chioce', values = ['x'] }",
                       "did you mean \"choice\"?");
  expect_mission_error(
      "fields.a = { of = 'door', type = 'flag', max = 1 }\n[difficulties.b]\n[difficulties.c]",
      "fields.a.type");
}

TEST_F(DeclarationKeys, TheLimitCountsWhatTheRunDeclaresToo) {
  folder.write("sessions/run.toml", "version = 1\nbuttons.own = {}\nstages = [{ level = 'floor' }]");
  std::string mission = "stages = [{ level = 'floor', goal = 'cleared' }]\n";
  for (std::size_t i = 1; i < session::max_game_buttons; ++i) mission += fmt::format("[buttons.b{}]\n", i);
  EXPECT_EQ(game_of(mission)->rules.declared.buttons.size(), session::max_game_buttons);
  expect_mission_error(mission + "[buttons.more]", "a game has at most 24 buttons");
}

TEST_F(DeclarationKeys, AKeyThatTheConsoleUsesIsAWarning) {
  folder.write("missions/own.toml", "buttons = { a.key = 'w', b.key = '3', c.key = '4', d.key = 'g' }");
  std::vector<std::string> keys;
  const auto library = open();
  for (const content::Problem& warning : library->warnings()) keys.push_back(warning.place.key);
  EXPECT_THAT(keys, ElementsAre("buttons.a.key", "buttons.b.key"));
}

TEST_F(DeclarationKeys, AMissionsLoadoutsKeepTheirOrderAndAreTheSameAtEveryDifficulty) {
  const auto game = game_of(
      "stages = [{ level = 'floor', goal = 'cleared' }]\n"
      "[loadouts.tall]\nhealth_percent = 150\n[loadouts.Quick]\nweapons = ['zapper']");
  ASSERT_EQ(game->loadouts.size(), 2);
  EXPECT_EQ(game->loadouts[0].health_percent, 150);
  EXPECT_EQ(game->loadouts[1].id, "quick");
  EXPECT_EQ(open()->missions().at(1).loadouts.at(0).id, "tall");
  EXPECT_TRUE(open()->missions().at(0).loadouts.empty());

  expect_mission_error("loadouts.a.locked = true", "the first loadout is the default");
  expect_mission_error("loadouts.a.weapons = ['rifel']", "did you mean \"rifle\"?");
  expect_mission_error("difficulties.hard.loadouts.a = {}", "the same at every difficulty");
  EXPECT_THAT(message_of(content::parse_setup("loadouts.a.helth_percent = 1", "setup",
                                              content::SessionContent{game->rules, {}, game->plan})),
              HasSubstr("did you mean \"health_percent\"?"));
}

}  // namespace
}  // namespace packraid::testing
