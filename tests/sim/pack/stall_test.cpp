#include <gtest/gtest.h>

#include "tests/sim/pack/arena/arena.hpp"

// Each case is played by the default game's enemies, and by those of content with none of its newer keys.
namespace packraid::testing {
namespace {

class Stall : public ::testing::TestWithParam<bool> {
 protected:
  pack::EnemyType& type(std::size_t index) { return config.types[index]; }

  /// Whether every member of a pack at `from` hurts the player in time.
  bool all_hit(const LevelBuilder& level, const std::vector<std::size_t>& types, Vec3 from, Vec3 player,
               double seconds) const {
    Arena arena(level, config);
    arena.stand_at(player);
    return arena.run_until_all_hit(arena.spawn(types, from), seconds);
  }

  /// The same, and that they do not without the rule, so that the case is a real stall.
  void expect_mended(const LevelBuilder& level, const std::vector<std::size_t>& types, Vec3 from, Vec3 player,
                     double seconds) {
    EXPECT_TRUE(all_hit(level, types, from, player, seconds));
    config.tactics.breaks_stalls = config.tactics.answers_perches = false;
    EXPECT_FALSE(all_hit(level, types, from, player, seconds));
  }

  pack::Config config = GetParam() ? shipped_enemies() : floor_bound_enemies();
  LevelBuilder ground = LevelBuilder().floor({-12, -12}, {12, 12});
};

TEST_P(Stall, ALobberBehindALintelFlattensItsArc) {
  expect_mended(ground.box({-12, 2, 0}, {12, 6, 0.1F}), {kind::lobber}, {0, 0, -8}, {0, 0, 8},
                GetParam() ? 3 : 14);
}

TEST_P(Stall, ALobberWithNoArcThroughASlitMoves) {
  ground.box({-12, 0, 0}, {12, 1.5F, 0.3F}).box({-12, 1.7F, 0}, {12, 8, 0.3F});
  expect_mended(ground, {kind::lobber}, {0, 0, -8}, {0, 0, 8}, 30);
}

TEST_P(Stall, ALobberThatCannotMoveShootsStraightInTheEnd) {
  type(kind::lobber).speed = 0;
  ground.box({-12, 0, 0}, {12, 1.5F, 0.3F}).box({-12, 1.7F, 0}, {12, 8, 0.3F});
  expect_mended(ground, {kind::lobber}, {0, 0, -8}, {0, 0, 8}, 30);
}

TEST_P(Stall, ATallShootersBoltsDoNotExpireShort) {
  pack::EnemyType& tall = type(kind::spitter);
  tall.eye_height = tall.height = 9;
  tall.attack.reach = tall.stopping_distance = 3;
  tall.retreat_distance = 0;
  expect_mended(ground, {kind::spitter}, {0, 0, -8}, {0, 0, 0}, 12);
}

TEST_P(Stall, OneThatIsWiderThanItsReachStrikesWhatItTouches) {
  type(kind::crawler).radius = 1.2F;
  expect_mended(ground, {kind::crawler}, {0, 0, -8}, {0, 0, 0}, 5);
}

TEST_P(Stall, OneThatWouldStopOutOfReachOnASteepRampComesNearer) {
  type(kind::crawler).stopping_distance = 1.4F;
  expect_mended(ground.ramp({0, 0, 0}, {0, 6.5F, 8}, 2), {kind::crawler}, {0, 0, -8}, {0, 3.25F, 4}, 16);
}

TEST_P(Stall, TwoCrawlersOnANarrowSlopeTakeTurns) {
  expect_mended(ground.ramp({0, 0, 0}, {0, 4, 8}, 1.7F), {kind::crawler, kind::crawler}, {0, 0, -8},
                {0, 3.6F, 7.2F}, 20);
}

TEST_P(Stall, AQueueInADeadEndTakesTurns) {
  ground.box({-2, 0, 0}, {-0.8F, 4, 8}).box({0.8F, 0, 0}, {2, 4, 8}).box({-2, 0, 8}, {2, 4, 9});
  expect_mended(ground, std::vector(6, kind::crawler), {-1, 0, -10}, {0, 0, 7.4F}, 40);
}

TEST_P(Stall, AThrongInTheOpenTakesTurns) {
  expect_mended(ground, std::vector(18, kind::crawler), {0, 0, -11}, {0, 0, 4}, GetParam() ? 50 : 75);
}

INSTANTIATE_TEST_SUITE_P(Games, Stall, ::testing::Bool(),
                         [](const auto& game) { return game.param ? "Default" : "FloorBound"; });

}  // namespace
}  // namespace packraid::testing
