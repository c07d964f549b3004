#include <gtest/gtest.h>

#include <algorithm>

#include "sim/session/movement.hpp"
#include "tests/sim/session/fight/fight.hpp"

namespace packraid::testing {
namespace {

namespace button = session::button;
using session::CueKind;

/// Holds a move and buttons for a time. Returns the greatest height that the feet reached.
float hold(Fight& fight, Vec2 move, std::uint8_t buttons, double seconds) {
  float highest = fight.player(0).position.y;
  fight.hands(0).move = move;
  fight.hands(0).buttons = buttons;
  for (Ticks done{}; done < from_seconds<Ticks>(seconds); ++done) {
    fight.tick();
    highest = std::max(highest, fight.player(0).position.y);
  }
  fight.hands(0) = {};
  return highest;
}

LevelBuilder small_field() { return LevelBuilder().floor({-12, -12}, {12, 12}); }
constexpr Vec2 east{1, 0};

TEST(Moves, APlayerWalksOffALedgeAndNeedsAJumpToGetBack) {
  Fight fight({.level = small_field().box({-6, 0, -6}, {2, 0.7F, 6}), .players = {{0, 0.7F, 0}}});
  hold(fight, east, 0, 1);
  EXPECT_NEAR(fight.player(0).position.x, 5, 0.05);
  EXPECT_EQ(fight.player(0).position.y, 0);
  hold(fight, -east, 0, 1);
  EXPECT_NEAR(fight.player(0).position.x, 2.4, 0.01);
  hold(fight, -east, button::jump, 0.1);
  hold(fight, -east, 0, 0.9);
  EXPECT_FLOAT_EQ(fight.player(0).position.y, 0.7F);
}

TEST(Moves, AJumpGetsOntoItsHeightPlusAStepAndNoHigher) {
  const auto gets_onto = [](float height) {
    Fight fight({.level = small_field().box({2, 0, -6}, {11, height, 6})});
    hold(fight, east, button::jump, 1.5);
    return fight.player(0).position.x > 3;
  };
  EXPECT_TRUE(gets_onto(1.38F));
  EXPECT_FALSE(gets_onto(1.42F));
}

TEST(Moves, ContentSetsTheJumpAndGravity) {
  Fight fight({.level = small_field(), .tuning = "movement = {jump_height = 2, gravity = 4}"});
  hold(fight, {}, button::jump, 1.0 / 30);
  EXPECT_NEAR(hold(fight, {}, 0, 1.9), 2, 0.02);
  EXPECT_GT(fight.player(0).position.y, 0.1);
  hold(fight, {}, 0, 0.2);
  EXPECT_EQ(fight.player(0).position.y, 0);
}

TEST(Moves, ASprintLastsAsLongAsStaminaWhichComesBackAtRest) {
  Fight fight({.level = LevelBuilder().floor({-2, -2}, {90, 2})});
  hold(fight, east, button::sprint, 5);
  EXPECT_NEAR(fight.player(0).position.x, 37.5, 0.1);
  hold(fight, east, button::sprint, 1);
  EXPECT_NEAR(fight.player(0).position.x, 42.5, 0.1);
  hold(fight, {}, 0, 3);  // One second's delay, then 50 points, which last 2.5 s.
  hold(fight, east, button::sprint, 3);
  EXPECT_NEAR(fight.player(0).position.x, 42.5 + 2.5 * 7.5 + 0.5 * 5, 0.2);
}

TEST(Moves, ADashGoesThreeMetresButNotThroughAWallOfNoThickness) {
  LevelBuilder level = small_field();
  level.source.triangles.push_back({{5, 0, -20}, {5, 0, 20}, {5, 20, 0}});
  Fight fight({.level = level, .tuning = "movement.dash_cooldown = 0.5"});
  hold(fight, east, button::dash, 1.0 / 30);
  hold(fight, {}, 0, 1);
  EXPECT_NEAR(fight.player(0).position.x, 3, 0.02);
  hold(fight, east, button::dash, 3);
  EXPECT_NEAR(fight.player(0).position.x, 4.6, 0.01);
}

TEST(Moves, OnlyACrouchGetsUnderALowRoofAndNobodyStandsUpThere) {
  Fight fight({.level = small_field().box({2, 1.3F, -6}, {5, 3, 6})});
  hold(fight, east, 0, 1);
  EXPECT_NEAR(fight.player(0).position.x, 1.6, 0.01);
  hold(fight, east, button::crouch, 0.5);
  hold(fight, east, 0, 0.5);
  EXPECT_NEAR(fight.player(0).position.x, 4.1, 0.03);  // At a crouch's speed all the way.
  hold(fight, east, 0, 1);
  EXPECT_FLOAT_EQ(session::eye_of(fight.session.rules().player, fight.player(0)).y, 1.6F);
}

TEST(Moves, CrouchingBehindALowWallBreaksSightAndStopsTheDamage) {
  Fight fight({.level = small_field().box({-12, 0, -1.2F}, {12, 1.2F, -0.8F}),
               .packs = "{orders = 'guard', members = [{type = 'spitter', at = [0, 0, -10]}]}",
               .tuning = "enemies.spitter.speed = 0"});
  hold(fight, {}, 0, 3);
  ASSERT_GT(fight.player(0).score.damage_taken, 0);
  hold(fight, {}, button::crouch, 1);
  const int taken = fight.player(0).score.damage_taken;
  hold(fight, {}, button::crouch, 8);
  EXPECT_EQ(fight.enemy(0).contacts, 0);
  EXPECT_EQ(fight.player(0).score.damage_taken, taken);
  hold(fight, {}, 0, 4);
  EXPECT_GT(fight.player(0).score.damage_taken, taken);
}

TEST(Moves, ACrouchedPlayerShootsFromItsLowerEye) {
  Scene scene = dummy_at("[0, 0, -10]");
  scene.level = small_field().box({-12, 0, -1.2F}, {12, 1.2F, -0.8F});
  Fight fight(scene);
  fight.hands(0).aim = {0, 0, -1};
  hold(fight, {}, button::crouch | button::fire, 1);
  EXPECT_EQ(fight.enemy(0).health, 1000);
  hold(fight, {}, button::fire, 1);
  EXPECT_LT(fight.enemy(0).health, 1000);
}

TEST(Moves, ACrouchIsHeardNearerThanAWalkAndASprintFurther) {
  const auto is_heard = [](float distance, std::uint8_t buttons) {
    Fight fight(
        {.level = small_field(),
         .players = {{0, 0, distance / 2}},
         .packs = fmt::format("{{orders = 'guard', members = [{{type = 'spitter', at = [0, 0, {}]}}]}}",
                              -distance / 2),
         .tuning = "enemies.spitter.sight_range = 0"});
    hold(fight, east, buttons, 0.3);
    return fight.why(0).memory.has_value();
  };
  EXPECT_FALSE(is_heard(5, button::crouch));
  EXPECT_TRUE(is_heard(5, 0));
  EXPECT_FALSE(is_heard(10, 0));
  EXPECT_TRUE(is_heard(10, button::sprint));
}

TEST(Moves, ALadderTakesAPlayerUpAndDown) {
  LevelBuilder level = small_field().box({2, 0, -3}, {10, 4, 3});
  level.source.links.push_back({world::LinkKind::ladder, {1.5F, 0, 0}, {2.6F, 4, 0}});
  Fight fight({.level = level});
  hold(fight, east, 0, 2.4);
  EXPECT_EQ(fight.player(0).position.y, 4);
  EXPECT_GT(fight.player(0).position.x, 3);
  fight.hands(0).move = -east;
  ASSERT_TRUE(fight.run_until([&] { return fight.player(0).position.y < 2; }, 3));
  const float height = fight.player(0).position.y;
  hold(fight, {}, 0, 2);
  EXPECT_EQ(fight.player(0).position.y, height);  // It holds on.
  hold(fight, -east, 0, 1);
  EXPECT_EQ(fight.player(0).position.y, 0);
}

TEST(Moves, OneWhoIsShotDownOnALadderFallsToItsFoot) {
  LevelBuilder level = small_field().box({2, 0, -3}, {10, 6, 3});
  level.source.links.push_back({world::LinkKind::ladder, {1.5F, 0, 0}, {2.6F, 6, 0}});
  Fight fight({.level = level,
               .players = {{0, 0, 0}, {11, 0, 0}},
               .packs = "{orders = 'guard', members = [{type = 'spitter', at = [-9, 0, 0]}]}",
               .tuning = "enemies.spitter = {speed = 0, damage = 500, windup = 2}",
               .mortal = true});
  hold(fight, east, 0, 1.5);
  ASSERT_TRUE(fight.run_until_cue(CueKind::down, 8));
  EXPECT_GT(fight.player(0).position.y, 3);
  fight.run(1);
  EXPECT_EQ(fight.player(0).position.y, 0);
}

TEST(Moves, NobodyHangsInTheAirBySendingNothingOrTooLittle) {
  for (const int gap : {10, 1000}) {
    Fight fight({.level = small_field()});
    hold(fight, {}, button::jump, 0.3);
    ASSERT_GT(fight.player(0).position.y, 0.8);
    for (int tick = 1; tick <= 30; ++tick) tick % gap == 0 ? fight.tick() : fight.session.tick();
    EXPECT_EQ(fight.player(0).position.y, 0) << gap;
  }
}

TEST(Moves, InputsThatAreOnlyLateMoveAPlayerExactlyAsIfOnTime) {
  Fight on_time({.level = small_field()});
  Fight late({.level = small_field()});
  for (int idle = 0; idle < 40; ++idle) late.session.tick();
  for (Fight* fight : {&on_time, &late}) hold(*fight, east, button::jump, 0.1);
  hold(on_time, east, 0, 0.4);
  for (int tick = 0; tick < 12; ++tick) late.session.tick();
  for (std::uint32_t i = 4; i < 16; ++i) ASSERT_TRUE(late.session.submit(seat_at(0), {i, east}));
  late.session.tick();
  EXPECT_GT(late.player(0).position.y, 0.3);
  EXPECT_TRUE(late.player(0).motion == on_time.player(0).motion);
}

TEST(Moves, OneWhoDropsOutInMidAirStillLands) {
  Fight fight({.level = small_field()});
  hold(fight, {}, button::jump, 0.3);
  fight.session.disconnect(seat_at(0));
  fight.run(1.2);
  EXPECT_EQ(fight.player(0).position.y, 0);
}

TEST(Moves, OneWhoFallsOffTheLevelIsBackAtItsSpawn) {
  Fight fight({.level = small_field(), .players = {{10, 0, 3}}});
  hold(fight, east, 0, 1);
  ASSERT_LT(fight.player(0).position.y, -1);
  ASSERT_TRUE(fight.run_until_cue(CueKind::fell_out, 2));
  EXPECT_LT(glm::distance(fight.player(0).position, Vec3(10, 0, 3)), 0.01);
}

TEST(Moves, WithoutTheTableAPlayerKeepsToTheNavmeshAndTheButtonsDoNothing) {
  Fight fight({.level = small_field().box({-6, 0, -6}, {2, 0.7F, 6}),
               .players = {{0, 0.7F, 0}},
               .tuning = "movement.enabled = false"});
  EXPECT_LT(hold(fight, east, button::jump | button::dash | button::sprint, 1), 0.8);
  EXPECT_LT(fight.player(0).position.x, 2);
  EXPECT_GT(fight.player(0).position.y, 0.6);
}

/// A closed room of tilted slabs and boxes.
LevelBuilder cluttered_room(Random& random) {
  LevelBuilder level = LevelBuilder().box({-6, 0, -6}, {6, 5, 6}).floor({-6, -6}, {6, 6});
  const auto point = [&](float top) {
    return Vec3(random.between(-6, 6), random.between(0, top), random.between(-6, 3));
  };
  for (int i = 0; i < 6; ++i) {
    const Vec3 corner = point(2);
    level.box(corner,
              corner + Vec3(random.between(0.05, 2), random.between(0.05, 1.5), random.between(0.05, 1)));
    level.source.triangles.push_back({point(0.5), point(2), point(4)});
  }
  return level;
}

// The fixture itself checks that no step passes through a triangle.
TEST(Moves, WhateverIsPressedAPlayerStaysInAClosedRoomAndIsNeverStuck) {
  for (std::uint64_t seed = 1; seed <= 8; ++seed) {
    Random random(seed);
    Fight fight(
        {.level = cluttered_room(random), .players = {{0, 0, 5}}, .tuning = "movement.stamina = 100000"});
    for (int round = 0; round < 6; ++round) {
      float travelled = 0;
      for (int change = 0; change < 40; ++change) {
        const Vec3 before = fight.player(0).position;
        const auto buttons = static_cast<std::uint8_t>(16 * static_cast<int>(random.between(0, 16)));
        hold(fight, {random.between(-1, 1), random.between(-1, 1)}, buttons, 0.3);
        const Vec3 at = fight.player(0).position;
        ASSERT_TRUE(std::abs(at.x) <= 5.6F && std::abs(at.z) <= 5.6F && at.y >= 0 && at.y < 5) << seed;
        travelled += glm::distance(before, at);
      }
      EXPECT_GT(travelled, 3) << "seed " << seed;
    }
  }
}

}  // namespace
}  // namespace packraid::testing
