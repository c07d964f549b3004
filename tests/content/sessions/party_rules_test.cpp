#include "content/sessions/party_rules.hpp"

#include <fmt/core.h>

#include "tests/content/sessions/small_game.hpp"

namespace packraid::testing {
namespace {

using PartyFile = SmallGame;

TEST_F(PartyFile, IsOptionalAndWithoutItPlayersAreAsTheRulesSay) {
  const auto library = open();
  const content::PartyRules& party = library->party_rules();
  const content::CrewHelp crew = content::crew_help(party.crew, 8, {90, 90, 90, 90, 90});
  EXPECT_EQ(content::equip(*must(content::find_loadout(party, "")), crew, must(library->game())->rules),
            session::Loadout{});
  EXPECT_TRUE(party.encounter_scaling.empty());
}

TEST_F(PartyFile, KeepsLoadoutsInTheirOrderAndStaysOutOfTheContentHash) {
  const std::string hash_without = must(open()->game())->content_hash;
  folder.write("sessions/Party.TOML",
               "\xEF\xBB\xBFVersion = 1\r\n[Loadouts.Zealot]\r\nWeapons = ['Zapper', 'rifle']\r\n"
               "description = '''\r\n  Two\r\n  lines.\r\n'''\r\n[Loadouts.alpha]\r\nlocked = true\r\n");
  const auto library = open();
  const auto game = must(library->game());
  const content::LoadoutOption& first = *must(content::find_loadout(library->party_rules(), ""));
  EXPECT_EQ(first.id, "zealot");
  EXPECT_EQ(first.description, "Two lines.");
  EXPECT_EQ(content::equip(first, {}, game->rules).weapons, 0b101U);
  EXPECT_TRUE(must(content::find_loadout(library->party_rules(), "ALPHA"))->locked);
  EXPECT_EQ(reason_of(content::find_loadout(library->party_rules(), "beta")), "LOADOUT_NOT_FOUND");
  EXPECT_EQ(game->content_hash, hash_without);
  EXPECT_FALSE(game->rule_files.contains("party.toml"));
}

TEST_F(PartyFile, GivesTheCrewABaseAndSoMuchForEachPointUpToAMaximum) {
  folder.write("sessions/party.toml",
               "version = 1\ncrew.health = { base_percent = -10, per_strength = 0.5, per_luck = 2, "
               "max_percent = 40 }\nencounters.party_scaling = { enemy_health_percent = [70, 120, 150], "
               "enemy_damage_percent = [80, 90] }\n");
  const content::PartyRules party = open()->party_rules();
  EXPECT_EQ(content::crew_help(party.crew, 2, {99, 99, 20, 99, 3}).health_percent, 6);
  EXPECT_EQ(content::crew_help(party.crew, 9, {0, 0, 500, 0, 0}).health_percent, 40);
  EXPECT_EQ(content::crew_help(party.crew, 9, {0, 0, 500, 0, 0}).damage_percent, 0);
  ASSERT_EQ(party.encounter_scaling.size(), 3);
  EXPECT_EQ(party.encounter_scaling[2].enemy_health, 150);
  EXPECT_EQ(party.encounter_scaling[2].enemy_damage, 90);
}

TEST_F(PartyFile, ALoadoutIsAlwaysOneThatCanBePlayed) {
  folder.write("missions/lasers.toml",
               "weapons.laser = { slot = 3, damage = 1, range = 9, cooldown = 1, noise = 0 }");
  folder.write("sessions/party.toml",
               "version = 1\n[loadouts.a]\nweapons = ['laser']\nhealth_percent = 20\n"
               "shield_percent = 0\ndamage_percent = 1000\n");
  const auto library = open();
  const content::LoadoutOption& option = library->party_rules().loadouts.front();
  EXPECT_EQ(content::equip(option, {3, -50, -50, 50}, must(library->game())->rules),
            (session::Loadout{.health_percent = 1, .shield_percent = 0, .damage_percent = 1000}));
  const auto lasers = must(library->game(library->missions().back().difficulties.front().setup));
  EXPECT_EQ(content::equip(option, {}, lasers->rules).weapons, 0b1000U);
}

TEST_F(PartyFile, NamesEachMistakeOnceAtItsLine) {
  std::string too_many;
  for (int i = 0; i < 33; ++i) too_many += fmt::format("loadouts.l{} = {{}}\n", i);
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"loadouts.a.locked = true", ":2: error: loadouts.a.locked: the first loadout is the default"},
      {"loadouts.a.weapons = ['rifel']", "weapons: \"rifel\" is not known; did you mean \"rifle\"?"},
      {"loadouts.a.weapons = []", "at least one weapon"},
      {"loadouts.a.health_percent = 0", "0 is outside 1 to 1000"},
      {"loadouts.a.name = \"\\u001b[2J\"", "loadouts.a.name: it must have 1 to 64 bytes"},
      {"loadouts.'a b' = {}", "is no id"},
      {"crew.damage.per_lukc = 1", "did you mean \"per_luck\"?"},
      {"crew.damage = { base_percent = 30, max_percent = 20 }", "more than `max_percent`"},
      {"encounters.party_scaling.enemy_health_percent = [1, 1.5]", "expected a whole number"},
      {too_many, "there are 33 loadouts; the limit is 32"}};
  for (const auto& [text, error] : mistakes)
    expect_one_error("sessions/party.toml", "version = 1\n" + text, error);
  expect_one_error("sessions/party.toml", "version = 2\nhats = 1", "this is version 2");
}

}  // namespace
}  // namespace packraid::testing
