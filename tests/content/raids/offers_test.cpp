#include "content/raids/offers.hpp"

#include <gmock/gmock.h>

#include "content/raids/load.hpp"
#include "sim/raid/offers.hpp"
#include "tests/content/raids/small_content.hpp"

namespace packraid::content {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class OfferContent : public ::testing::Test {
 protected:
  static std::vector<std::string> lines_of(const Problems& problems) {
    std::vector<std::string> lines;
    for (const Problem& problem : problems.all()) lines.push_back(describe(problem));
    return lines;
  }

  std::vector<std::string> load_file(const std::string& text) {
    files.write("raids/offers.toml", text);
    Problems problems;
    game = load_raid_rules(files.path(), problems);
    return lines_of(problems);
  }

  std::vector<std::string> load(const std::string& offers) { return load_file("version = 1\n" + offers); }

  testing::SmallContent files;
  raid::GameRules game;
};

TEST_F(OfferContent, AGameWithNoFileOffersItsFirstStarterAsTheStray) {
  Problems problems;
  const std::vector<raid::Offer> offers = all_offers(load_raid_rules(files.path(), problems));
  EXPECT_THAT(lines_of(problems), IsEmpty());
  ASSERT_EQ(offers.size(), 1U);
  EXPECT_EQ(std::get<raid::Raccoon>(offers[0].goods).name, "Whisker");
}

TEST_F(OfferContent, OffersKeepTheirOrderInAFileAsWindowsSavesIt) {
  EXPECT_THAT(load_file("\xEF\xBB\xBFversion = 1\r\n[Offers.Zip]\r\nPrice = { Fish = 3 }\r\n"
                        "train = { stat = \"Luck\", gain = 2 }\r\n\r\n"
                        "[Offers.axe]\r\nprice = {}\r\nloadout = \"Axe\"\r\n"),
              IsEmpty());
  ASSERT_EQ(game.offers.size(), 2U);
  EXPECT_EQ(game.offers[0].id, "zip");
  EXPECT_EQ(game.offers[0].price, (raid::Loot{{"fish", 3}}));
  EXPECT_EQ(std::get<raid::Training>(game.offers[0].goods).up_to, 100);
  EXPECT_EQ(std::get<raid::LoadoutUnlock>(game.offers[1].goods).loadout_id, "axe");
}

TEST_F(OfferContent, ContentCanDescribeTheStray) {
  EXPECT_THAT(load(R"([offers.stray]
name = "Adopt"
recruit = { name = "Rag", class = "hauler", speed = 1, stealth = 2, strength = 3, cunning = 4, luck = 5 })"),
              IsEmpty());
  const std::vector<raid::Offer> offers = all_offers(game);
  ASSERT_EQ(offers.size(), 1U);
  EXPECT_EQ(offers[0].name, "Adopt");
  EXPECT_EQ(std::get<raid::Raccoon>(offers[0].goods).name, "Rag");
}

TEST_F(OfferContent, OneMistakeMakesOneErrorThatNamesItsKey) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"a]\nloadout = 'x'", "offers.a.price: it is missing"},
      {"a]\nprcie = {}\nloadout = 'x'", "did you mean \"price\""},
      {"a]\nprice = 5\nloadout = 'x'", "offers.toml:3: error: offers.a.price: expected a table"},
      {"a]\nprice = { fish = 0 }\nloadout = 'x'", "offers.a.price.fish: 0 is outside"},
      {"a]\nprice = {}", "exactly one of"},
      {"a]\nprice = {}\nlaodout = 'x'", "did you mean \"loadout\""},
      {"a]\nprice = {}\nloadout = 'x'\nextra_capacity = 1", "exactly one of"},
      {"a]\nprice = {}\ntrain = { stat = 'sped', gain = 1 }", "did you mean \"speed\""},
      {"a]\nprice = {}\nloadout = 'x'\ndescription = \"a\\u001b\"", "no control characters"},
      {"stray]\nprice = { fish = 1 }", "offers.stray.price: the stray is always a free recruit"},
      {"stray]\nmost_times = 1", "the stray is always a free recruit"},
      {"a", "offers.toml:2: error"}};
  for (const auto& [text, error] : mistakes)
    EXPECT_THAT(load("[offers." + text), ElementsAre(HasSubstr(error))) << text;
  EXPECT_THAT(load_file("version = 2\nwares = 1"), ElementsAre(HasSubstr("has format 2")));
}

TEST_F(OfferContent, APriceThatNeverFitsInTheStoreIsWarnedOf) {
  const auto with = [&](const std::string& shelf, const std::string& axe) {
    return load("[offers.axe]\nloadout = 'axe'\nprice = { fish = 300, gem = " + axe +
                " }\n[offers.shelf]\nextra_capacity = 100\n" + shelf);
  };
  const std::string twice = "price = { fish = 500 }\nmost_times = 2\n";
  EXPECT_THAT(with(twice, "400"), IsEmpty());
  EXPECT_THAT(with(twice, "401"), ElementsAre(HasSubstr("warning: offers.axe.price: this price can never")));
  EXPECT_THAT(with("price = { fish = 500 }", "1000000"), IsEmpty());
  EXPECT_THAT(with("price = { fish = 501 }", "1"), ElementsAre(HasSubstr("offers.shelf.price: this price")));
  EXPECT_THAT(with(twice + "price_step = { gem = 101 }", "1"), ElementsAre(HasSubstr("price of purchase 2")));
}

TEST_F(OfferContent, AnOfferOfAnUnknownLoadoutIsWarnedOf) {
  load("[offers.a]\nprice = {}\nloadout = 'axe'\n[offers.b]\nprice = {}\nloadout = 'bwo'");
  Problems problems;
  warn_of_unknown_loadouts(files.path(), game.offers, std::vector<std::string>{"axe", "bow"}, problems);
  EXPECT_THAT(lines_of(problems),
              ElementsAre(HasSubstr("offers.toml:7: warning: offers.b.loadout: there is no")));
}

TEST_F(OfferContent, AThreatBeyondTheStartersIsWarnedOfUnlessItIsMeant) {
  files.edit("raids/encounters.toml", "harder_than_starters = true", "");
  EXPECT_THAT(load(""), ElementsAre(HasSubstr("set harder_than_starters = true")));
}

}  // namespace
}  // namespace packraid::content
