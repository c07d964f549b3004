#include <gtest/gtest.h>

#include <array>
#include <vector>

#include "sim/core/random.hpp"
#include "sim/core/state_hash.hpp"
#include "sim/core/text.hpp"

namespace packraid {
namespace {

TEST(Random, FollowsTheSplitMix64Sequence) {
  Random random(0);
  EXPECT_EQ(random.next(), 0xE220A8397B1DCDAFULL);
  EXPECT_EQ(random.next(), 0x6E789E6AA1B965F4ULL);
}

TEST(Random, WeightedPicksFollowTheirWeightsAndNeverPickZero) {
  Random random(7);
  const std::array weights{0.0, 1.0, 0.0, 3.0, 0.0};
  std::array<int, 5> picks{};
  for (int i = 0; i < 40'000; ++i) ++picks.at(random.weighted(weights));
  EXPECT_EQ(picks[0] + picks[2] + picks[4], 0);
  EXPECT_NEAR(picks[1], 10'000, 400);
}

TEST(StateHash, DependsOnOrderAndOnWhereTextIsSplit) {
  using namespace std::string_view_literals;
  EXPECT_NE(StateHash().add(1, 2).value(), StateHash().add(2, 1).value());
  EXPECT_NE(StateHash().add("ab"sv, "c"sv).value(), StateHash().add("a"sv, "bc"sv).value());
}

TEST(Text, QuotingKeepsAccentsAndEscapesControlCharacters) {
  EXPECT_EQ(in_quotes("Zoé\n\x1b[2J"), R"("Zoé\n\x1b[2J")");
  EXPECT_EQ(in_quotes("abcdef", 3), R"("abc"...)");
}

TEST(Text, SuggestsANearNameAndListsThemAllForAFarOne) {
  const std::vector<std::string> known{"speed", "stealth"};
  EXPECT_EQ(suggest("Stelth", known), R"(; did you mean "stealth"?)");
  EXPECT_EQ(suggest("charisma", known), "; known: speed, stealth");
}

}  // namespace
}  // namespace packraid
