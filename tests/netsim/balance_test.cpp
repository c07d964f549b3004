#include <gmock/gmock.h>

#include "content/files/files.hpp"
#include "netsim/balance/encounter_trials.hpp"
#include "tests/support/results.hpp"

namespace packraid::netsim {
namespace {

using testing::must;

/// The trials of the default game with these encounters.
std::vector<Trial> encounter_trials(
    const std::function<std::vector<EncounterTrial>(const content::GameLibrary&)>& make) {
  const std::filesystem::path folder = content::shipped("content");
  const auto library = must(content::GameLibrary::open(folder));
  const content::PartyRules& party = library->party_rules();
  return must(as_trials(make(*library), folder, party, party.loadouts.front()));
}

TEST(Balance, AHardEncounterIsAboutEvenForOneOrFourAndTheCrewOnSiteMovesTheOdds) {
  const std::vector<Trial> trials = encounter_trials([](const content::GameLibrary& library) {
    const std::string setup = must(library.encounter_setup("aggressive_dog", "hard"));
    const content::CrewHelp starters = crew_help(library.party_rules().crew, 8, {66, 50, 48, 53, 53});
    const content::CrewHelp weak = crew_help(library.party_rules().crew, 2, {11, 7, 21, 7, 11});
    const content::CrewHelp trained = crew_help(library.party_rules().crew, 8, {90, 74, 72, 77, 77});
    return std::vector<EncounterTrial>{
        {setup, starters, 1}, {setup, starters, 4}, {setup, weak, 1}, {setup, trained, 1}};
  });
  const std::vector<TrialTally> tallies = must(play_trials(trials, {.runs = 10}));
  for (const TrialTally& tally : tallies) EXPECT_EQ(tally.decided(), 10);
  const auto about_even = ::testing::AllOf(::testing::Ge(3), ::testing::Le(8));
  EXPECT_THAT(tallies[0].won, about_even);
  EXPECT_THAT(tallies[1].won, about_even);
  EXPECT_GE(tallies[3].won - tallies[2].won, 3);
}

TEST(Balance, IsTheSameOnAnyNumberOfThreadsAndCountsBotsThatAreStuckApart) {
  const std::vector<Trial> trials = encounter_trials([](const content::GameLibrary&) {
    const std::string fight = R"(
      version = 1
      stages = [{ level = "yard", goal = "cleared", reward = 5, packs = [{ pack = "crawlers" }] }])";
    const std::string harmless =
        "weapons = { rifle.damage = 0, scattergun.damage = 0, zapper.damage = 0 }\n"
        "enemies.crawler.damage = 0";
    return std::vector<EncounterTrial>{{fight, {}, 2}, {harmless + fight, {}, 1}};
  });
  const auto fights = [&](int threads, std::uint64_t seed) {
    return must(play_trials(std::span(trials).first(1), {3, seed, threads})).front();
  };
  const TrialTally first = fights(1, 1);
  EXPECT_EQ(first.rewards, 3 * 5);
  EXPECT_EQ(fights(3, 1), first);
  EXPECT_NE(fights(3, 2), first);
  EXPECT_EQ(must(play_trials(std::span(trials).last(1), {.runs = 1})).front(), TrialTally{.stuck = 1});
}

}  // namespace
}  // namespace packraid::netsim
