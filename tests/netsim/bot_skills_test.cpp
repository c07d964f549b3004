#include <gmock/gmock.h>

#include "netsim/bots/skills/random_choices.hpp"
#include "netsim/bots/skills/route.hpp"
#include "netsim/bots/skills/targeting.hpp"
#include "netsim/bots/skills/unconfirmed_inputs.hpp"
#include "tests/sim/world/builder/level_builder.hpp"

namespace packraid::netsim {
namespace {

/// A bot at the origin. A high wall stands 3 m to its south, and a waist-high one 3 m to its east.
class BotSkills : public ::testing::Test {
 protected:
  const session::Rules rules{.player = {.eye_height = 1.5F},
                             .enemies = {{.name = "rat", .height = 0.4F}, {.name = "ogre", .height = 3}}};
  const world::Terrain terrain{testing::LevelBuilder()
                                   .floor({-12, -12}, {12, 12})
                                   .box({-2, 0, 3}, {2, 4, 3.5F})
                                   .box({3, 0, -1}, {3.5F, 1, 1})
                                   .bake()};
  const Targeting targeting{rules, terrain, Vec3()};

  static pack::Enemy rat(Vec3 feet) { return {.type = 0, .position = feet}; }
  static pack::Enemy ogre(Vec3 feet) { return {.type = 1, .position = feet}; }
};

TEST_F(BotSkills, AShotGoesFromTheEyeToTheMiddleOfAnEnemy) {
  EXPECT_EQ(targeting.aim_at(ogre({-4, 0, 0})), Vec3(-4, 0, 0));
  EXPECT_FLOAT_EQ(targeting.aim_at(rat({-4, 0, 0})).y, -1.3F);
}

TEST_F(BotSkills, ALowWallHidesOnlyASmallEnemy) {
  EXPECT_FALSE(targeting.can_hit(rat({4, 0, 0}), 10));
  EXPECT_TRUE(targeting.can_hit(ogre({4, 0, 0}), 10));
}

TEST_F(BotSkills, TheTargetIsTheNearestOfItsTypeInRangeAndInSight) {
  const std::vector enemies{ogre({-9, 0, 0}), rat({0, 0, 4.5F}), rat({0, 0, -6})};
  EXPECT_EQ(targeting.nearest(enemies), &enemies[1]);
  EXPECT_EQ(targeting.nearest(enemies, "ogre"), enemies.data());
  EXPECT_EQ(targeting.nearest_to_hit(enemies, 10), &enemies[2]);
  EXPECT_EQ(targeting.nearest_to_hit(enemies, 10, "ogre"), enemies.data());
  EXPECT_EQ(targeting.nearest_to_hit(enemies, 8, "ogre"), nullptr);
}

TEST_F(BotSkills, OfTwoAsNearTheFirstIsTheTarget) {
  const std::vector enemies{ogre({0, 0, -5}), ogre({-5, 0, 0})};
  EXPECT_EQ(targeting.nearest_to_hit(enemies, 10), enemies.data());
}

TEST_F(BotSkills, ARouteLeadsRoundAWallAndStopsAtItsGoal) {
  constexpr float step_m = 0.2F;
  const Vec3 goal(0, 0, 7);
  Route route(step_m);
  Vec3 at{};
  float widest_m = 0;
  for (int step = 0; step < 100; ++step) {
    const Vec2 move = route.toward(terrain, at, goal, 1).value() * step_m;
    at += Vec3(move.x, 0, move.y);
    widest_m = std::max(widest_m, std::abs(at.x));
  }
  EXPECT_GT(widest_m, 2);
  EXPECT_NEAR(flat_distance(at, goal), 1, 0.05F);
}

TEST_F(BotSkills, NoRouteLeadsOffTheLevel) {
  EXPECT_FALSE(Route(0.2F).toward(terrain, {}, {100, 0, 0}, 1).has_value());
}

TEST(UnconfirmedInputs, AFrameConfirmsAndTimesEveryInputUpToItsLast) {
  UnconfirmedInputs inputs;
  inputs.add(1, Micros(100), {.buttons = session::button::fire});
  inputs.add(2, Micros(200), {});
  inputs.add(3, Micros(300), {.move = {1, 0}});
  EXPECT_TRUE(inputs.any_presses(session::button::fire));
  EXPECT_FALSE(inputs.any_presses(session::button::interact));

  std::vector<Micros> took;
  inputs.confirm(2, Micros(1000), [&](InputLatency latency) { took.push_back(latency.took); });
  EXPECT_THAT(took, ::testing::ElementsAre(Micros(900), Micros(800)));
  EXPECT_FALSE(inputs.any_presses(session::button::fire));
  EXPECT_TRUE(inputs.any_moves());
}

TEST(UnconfirmedInputs, AreFullAfterTwoSecondsUntilOneIsConfirmed) {
  UnconfirmedInputs inputs;
  for (std::uint32_t sequence = 1; !inputs.is_full(); ++sequence) inputs.add(sequence, {}, {});
  EXPECT_EQ(std::ssize(inputs), 2 * ticks_per_second);
  inputs.confirm(1, {}, [](InputLatency) {});
  EXPECT_FALSE(inputs.is_full());
}

TEST(RandomChoices, PhasesSpreadOverTheWholePeriod) {
  Random random(1);
  std::vector<Micros> phases(200);
  std::ranges::generate(phases, [&] { return random_phase(random, Ticks(3)); });
  EXPECT_LT(std::ranges::min(phases), Millis(10));
  EXPECT_GT(std::ranges::max(phases), Millis(90));
  EXPECT_LT(std::ranges::max(phases), Millis(100));
}

}  // namespace
}  // namespace packraid::netsim
