#include <gmock/gmock.h>

#include <cmath>

#include "sim/raid/forecast.hpp"
#include "tests/sim/raid/sample_game.hpp"
#include "tests/support/results.hpp"

namespace packraid::raid {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using testing::must;
using testing::raccoon;
using testing::reason_of;

const GameRules game = testing::sample_game();
const Target& market = game.targets.back();

std::vector<Raccoon> numbered(std::vector<Raccoon> raccoons) {
  for (std::size_t i = 0; i < raccoons.size(); ++i) raccoons[i].id = {static_cast<std::int64_t>(i) + 1};
  return raccoons;
}

int cost(int best_sum, int threshold, int on_site, const CasualtyRules& rules = game.terms.casualties) {
  return casualty_count(tier_of(best_sum, threshold, rules), on_site, rules);
}

TEST(Casualties, MeetingTheThresholdCostsNothing) { EXPECT_EQ(cost(15, 15, 4), 0); }
TEST(Casualties, AShortfallOfExactlyOneFifthCostsOne) { EXPECT_EQ(cost(12, 15, 4), 1); }
TEST(Casualties, AShortfallOfJustOverOneFifthCostsTwo) { EXPECT_EQ(cost(79, 100, 9), 2); }
TEST(Casualties, AShortfallOfExactlyHalfCostsTwo) { EXPECT_EQ(cost(20, 40, 9), 2); }
TEST(Casualties, AWorseShortfallCostsHalfRoundedUp) { EXPECT_EQ(cost(19, 40, 9), 5); }
TEST(Casualties, NeverMoreThanAreOnSite) { EXPECT_EQ(cost(8, 15, 1), 1); }

TEST(Casualties, WithTwoOnSiteARoutCostsOneUnlessContentSetsAMinimum) {
  CasualtyRules rules = game.terms.casualties;
  EXPECT_EQ(cost(2, 40, 2, rules), 1);
  rules.rout_at_least = 2;
  EXPECT_EQ(cost(2, 40, 2, rules), 2);
}

TEST(Check, VictimsAreTheWeakestInTheStatWithTheHigherSumThenThoseWhoJoinedFirst) {
  const Threat dog{"dog", "Dog", {Stat::speed, Stat::strength}, 30};
  const auto on_site = numbered({raccoon("A", 1, 1, 9, 1, 1), raccoon("B", 3, 1, 4, 1, 1),
                                 raccoon("C", 2, 1, 4, 1, 1), raccoon("D", 5, 1, 2, 1, 1)});
  const Check check = make_check(dog, on_site, game.terms.casualties);
  EXPECT_THAT(check.sums, ElementsAre(11, 19));
  EXPECT_THAT(check.casualties, ElementsAre(RaccoonId{4}, RaccoonId{2}));
}

TEST(Check, OnATieTheFirstStatPicksTheVictim) {
  const Threat dog{"dog", "Dog", {Stat::speed, Stat::strength}, 10};
  const auto on_site = numbered({raccoon("A", 6, 1, 3, 1, 1), raccoon("B", 3, 1, 6, 1, 1)});
  EXPECT_THAT(make_check(dog, on_site, game.terms.casualties).casualties, ElementsAre(RaccoonId{2}));
}

TEST(Chance, StealthDaylightAndAScoutApplyBeforeTheClamp) {
  const ChanceRules rules{200, 2, 0.5, 0.95};
  std::vector crew{raccoon("A", 1, 20, 1, 1, 1), raccoon("B", 1, 30, 1, 1, 1)};
  EXPECT_DOUBLE_EQ(encounter_chance(0.8, crew, false, rules), 0.6);
  EXPECT_DOUBLE_EQ(encounter_chance(0.8, crew, true, rules), 0.95);
  crew[0].kind = crew[1].kind = Class::scout;
  EXPECT_DOUBLE_EQ(encounter_chance(0.8, crew, true, rules), 0.6);
  crew.assign(3, raccoon("C", 1, 90, 1, 1, 1));
  EXPECT_EQ(encounter_chance(0.8, crew, true, rules), 0);
}

TEST(Calendar, DayIncludesDawnAndNotDusk) {
  EXPECT_TRUE(is_daytime(game.calendar, 0ms));
  EXPECT_TRUE(is_daytime(game.calendar, 840s - 1ms));
  EXPECT_FALSE(is_daytime(game.calendar, 840s));
  EXPECT_FALSE(is_daytime(game.calendar, 1440s - 1ms));
  EXPECT_TRUE(is_daytime(game.calendar, 1440s));
}

TEST(Loot, LuckAddsWholeRollsAndOnlyHaulersRaiseAmounts) {
  const std::vector crew{raccoon("A", 1, 1, 14, 1, 12, Class::hauler), raccoon("B", 1, 1, 90, 1, 17)};
  Random random;
  // 3 + 29 / 10 = 5 rolls of 10 x (1 + 14 / 50) = 12.8, rounded down.
  EXPECT_EQ(roll_loot(game.targets.front(), crew, game.loot, random), (Loot{{"fish", 60}}));
}

TEST(LootStore, WhatDoesNotFitWaitsUntilThereIsRoom) {
  LootStore store;
  EXPECT_EQ(store.deposit({{"fish", 8}, {"gem", 5}, {"tin", 2}}, 10), (Loot{{"gem", 3}, {"tin", 2}}));
  EXPECT_EQ(must(store.claim({}, 10)), Loot{});
  must(store.take({{"fish", 3}}));
  EXPECT_EQ(must(store.claim(std::vector<std::string>{"tin", "tin", "gem"}, 10)),
            (Loot{{"gem", 1}, {"tin", 2}}));
  EXPECT_EQ(store.stored, (Loot{{"fish", 5}, {"gem", 3}, {"tin", 2}}));
  EXPECT_EQ(store.claimable, (Loot{{"gem", 2}}));
}

TEST(LootStore, ALoweredCapacityRemovesNothing) {
  LootStore store{{{"fish", 9}}};
  EXPECT_EQ(store.deposit({{"gem", 1}}, 4), (Loot{{"gem", 1}}));
  EXPECT_EQ(store.stored, (Loot{{"fish", 9}}));
}

TEST(LootStore, TakingIsAllOrNothing) {
  LootStore store{{{"fish", 5}, {"gem", 1}}};
  EXPECT_EQ(reason_of(store.take({{"fish", 5}, {"gem", 2}})), "NOT_ENOUGH_LOOT");
  EXPECT_EQ(total(store.stored), 6);
}

TEST(Ids, OnlyTheirOwnSpellingIsAccepted) {
  EXPECT_EQ(parse_raid_id("raid-12"), RaidId{12});
  for (const char* text :
       {"", "12", "raid-012", "raid-12 ", "raccoon-12", "raid-", "raid-99999999999999999999"}) {
    EXPECT_EQ(parse_raid_id(text), std::nullopt) << text;
  }
}

/// Within four and a half standard deviations of a binomial count.
void expect_share(int count, int trials, double chance) {
  EXPECT_NEAR(count, trials * chance, 4.5 * std::sqrt(trials * chance * (1 - chance)));
}

Raid dispatch_alone(const std::vector<Raccoon>& crew, Hideout& hideout, bool daytime, std::uint64_t seed) {
  hideout = {crew};
  Order order{.daytime = daytime};
  for (const Raccoon& member : crew) order.crew.push_back(member.id);
  Random random(seed);
  return must(dispatch(hideout, game, market, order, random));
}

TEST(Odds, EncountersFollowTheChanceAndThePoolWeights) {
  constexpr int trials = 20'000;
  const auto crew = numbered({raccoon("A", 4, 40, 3, 3, 5)});
  Hideout hideout;
  for (const bool daytime : {false, true}) {
    int dogs = 0;
    int wardens = 0;
    for (int seed = 0; seed < trials; ++seed) {
      if (const auto threat = dispatch_alone(crew, hideout, daytime, seed).rolls.threat)
        ++(threat->id == "dog" ? dogs : wardens);
    }
    expect_share(dogs + wardens, trials, daytime ? 0.4 : 0.2);
    expect_share(dogs, dogs + wardens, 0.75);
  }
}

TEST(Odds, LootFollowsItsWeightsAndAmountsAreEven) {
  constexpr int trials = 30'000;
  Target one_roll = market;
  one_roll.rolls = 1;
  const std::vector crew{raccoon("A", 4, 3, 3, 3, 5)};
  Random random(7);
  std::map<Loot, int> seen;
  for (int i = 0; i < trials; ++i) ++seen[roll_loot(one_roll, crew, game.loot, random)];
  EXPECT_EQ(seen.size(), 4U);
  expect_share(seen[{{"gem", 1}}], trials, 0.2);
  for (const int amount : {2, 3, 4}) expect_share(seen[{{"fish", amount}}], trials, 0.8 / 3);
}

TEST(Forecast, AgreesWithTheMeanOfManyRaids) {
  constexpr int trials = 20'000;
  const auto crew = numbered({raccoon("A", 4, 3, 3, 3, 9, Class::hauler), raccoon("B", 4, 3, 2, 3, 5)});
  Forecast sum;
  Hideout hideout;
  for (int seed = 0; seed < trials; ++seed) {
    Raid raid = dispatch_alone(crew, hideout, true, seed);
    while (next_step(raid)) advance(raid, hideout, 1000);
    sum.loot += total(hideout.store.stored);
    sum.seconds += to_seconds(raid.completes_at());
    sum.killed += std::ranges::count(hideout.raccoons, Standing::dead, &Raccoon::standing);
    sum.captured += std::ranges::count(hideout.raccoons, Standing::captured, &Raccoon::standing);
  }
  const Forecast expected = must(forecast(game, market, crew, true));
  EXPECT_NEAR(sum.loot / trials, expected.loot, 0.12);
  EXPECT_NEAR(sum.seconds / trials, expected.seconds, 2);
  EXPECT_NEAR(sum.killed / trials, expected.killed, 0.015);
  EXPECT_NEAR(sum.captured / trials, expected.captured, 0.02);
  EXPECT_DOUBLE_EQ(expected.abort_chance, 0.485 / 4);
}

}  // namespace
}  // namespace packraid::raid
