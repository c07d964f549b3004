#include "sim/world/terrain.hpp"

#include <gtest/gtest.h>

#include <numbers>
#include <thread>

#include "tests/sim/world/builder/level_builder.hpp"
#include "tests/sim/world/terrain/walking.hpp"
#include "tests/support/results.hpp"

namespace packraid::world {
namespace {

using testing::must;
using testing::reason_of;
using testing::stand;

/// A thin wall at z = -8, and a deck 3 m up over x 5..15 with a ramp from x = -5.
std::shared_ptr<const Level> two_floors() {
  static const auto level = testing::LevelBuilder()
                                .floor({-20, -20}, {20, 20})
                                .box({-10, 0, -8.1F}, {10, 3, -8})
                                .box({5, 2.8F, 5}, {15, 3, 15})
                                .ramp({-5, 0, 10}, {5, 3, 10}, 4)
                                .box({-18, 0, -18}, {-12, 4, -12})
                                .bake();
  return level;
}

NavPoint walk(const Terrain& terrain, NavPoint at, Vec2 step, int steps) {
  for (int i = 0; i < steps; ++i) at = terrain.move(0, at, step);
  return at;
}

TEST(Project, TakesTheFloorThatAPointIsAbove) {
  const Terrain terrain(two_floors());
  EXPECT_NEAR(stand(terrain, {10, 0, 10}).position.y, 0, 0.01);
  EXPECT_NEAR(stand(terrain, {10, 1.7F, 10}).position.y, 0, 0.01);
  EXPECT_NEAR(stand(terrain, {10, 2.9F, 10}).position.y, 3, 0.01);
  EXPECT_NEAR(stand(terrain, {10, 4.7F, 10}).position.y, 3, 0.01);
}

TEST(Project, FindsNothingBeyondItsReach) {
  const Terrain terrain(two_floors());
  for (const Vec3 point : {Vec3(25, 0, 0), Vec3(0, 9, 0), Vec3(NAN), Vec3(1e30F)})
    EXPECT_FALSE(terrain.project(0, point));
  EXPECT_TRUE(terrain.project(0, {25, 0, 0}, {.sideways_m = 6}));
}

TEST(Project, CanKeepToFloorThatIsJoined) {
  const Terrain terrain(two_floors());
  const NavPoint outside = stand(terrain, {0, 0, 0});
  const Vec3 in_block{-12.8F, 0, -15};
  EXPECT_FALSE(terrain.same_island(0, outside, stand(terrain, in_block)));
  EXPECT_GT(terrain.project_reachable(0, outside, in_block).value().position.x, -12);
}

TEST(Move, SlidesAlongAWallAndNeverThroughIt) {
  const Terrain terrain(two_floors());
  const Vec3 slid = walk(terrain, stand(terrain, {-5, 0, -6}), {0.1F, -0.2F}, 50).position;
  EXPECT_NEAR(slid.x, 0, 0.3);
  EXPECT_NEAR(slid.z, -7.5, 0.25);
  EXPECT_GT(terrain.move(0, stand(terrain, {0, 0, -6}), {0, -6}).position.z, -8);
}

TEST(Move, FollowsARampUpAndDoesNotFallOffTheDeck) {
  const Terrain terrain(two_floors());
  NavPoint at = stand(terrain, {-8, 0, 10});
  for (int step = 0; step < 200; ++step) {
    at = terrain.move(0, at, {0.15F, 0});
    ASSERT_NEAR(at.position.y, std::clamp(0.3F * (at.position.x + 5), 0.0F, 3.0F), 0.2) << at.position.x;
  }
  EXPECT_NEAR(at.position.x, 14.5, 0.25);
}

TEST(Move, IgnoresStepsThatAreNotFinite) {
  const Terrain terrain(two_floors());
  const NavPoint at = stand(terrain, {0, 0, 0});
  for (const float bad : {NAN, INFINITY, 1e30F})
    EXPECT_EQ(terrain.move(0, at, {bad, 0}).position, at.position);
}

TEST(Move, ARandomWalkCrossesNoWallOrCover) {
  Terrain terrain(two_floors());
  Random random(1);
  for (int i = 0; i < 20; ++i) {
    must(terrain.add_cover(
        {Vec3{random.between(-19, 19), 0, random.between(-19, 2)}, {3, 1.2F, 0.2F}, static_cast<float>(i)}));
  }
  NavPoint at = stand(terrain, {0, 0, 6});
  float walked = 0;
  for (int leg = 0; leg < 600; ++leg) {
    const Vec2 step{random.between(-0.3, 0.3), random.between(-0.3, 0.3)};
    for (int i = 0; i < 30; ++i) {
      const NavPoint next = terrain.move(0, at, step);
      ASSERT_TRUE(terrain.on_navmesh(0, next.position));
      ASSERT_TRUE(terrain.line_of_sight(at.position + Vec3(0, 0.8F, 0), next.position + Vec3(0, 0.8F, 0)));
      ASSERT_LE(flat_distance(at.position, next.position), glm::length(step) + 0.005);
      walked += flat_distance(at.position, next.position);
      at = next;
    }
  }
  EXPECT_GT(walked, 2500);
}

TEST(Sight, WallsAndFloorsBlockItFromBothSides) {
  const Terrain terrain(two_floors());
  EXPECT_FALSE(terrain.line_of_sight({0, 1.5F, 0}, {0, 1.5F, -12}));
  EXPECT_TRUE(terrain.line_of_sight({0, 3.5F, 0}, {0, 3.5F, -12}));
  EXPECT_FALSE(terrain.line_of_sight({10, 1.5F, 10}, {10, 4.5F, 10}));
  EXPECT_FALSE(terrain.line_of_sight({0, -1, 0}, {0, 1, 0}));
  EXPECT_TRUE(terrain.line_of_sight({0, 1, 0}, {0, 1, 0}));
  EXPECT_FALSE(terrain.line_of_sight({0, 1, 0}, Vec3(NAN)));
  EXPECT_FLOAT_EQ(terrain.ray_distance({0, 1, 0}, {0, 0, -1}, 50).value(), 8);
  EXPECT_FALSE(terrain.ray_distance({0, 1, 0}, {0, 0, -1}, 7.9F));
}

TEST(Cover, BlocksSightShotsAndMovementUntilItIsRemoved) {
  Terrain terrain(two_floors());
  const CoverId id = must(terrain.add_cover({{0, 0, 0}, {4, 1.2F, 1}, std::numbers::pi_v<float> / 2}));
  const NavPoint start = stand(terrain, {-4, 0, 1});
  EXPECT_FALSE(terrain.line_of_sight({-4, 1, 1}, {4, 1, 1}));
  EXPECT_TRUE(terrain.line_of_sight({-4, 1.6F, 1}, {4, 1.6F, 1}));
  EXPECT_NEAR(terrain.ray_distance({-4, 1, 1}, {1, 0, 0}, 10).value(), 3.5, 0.001);
  EXPECT_NEAR(walk(terrain, start, {0.2F, 0}, 40).position.x, -0.9, 0.01);
  EXPECT_FALSE(terrain.can_walk_straight(0, start, stand(terrain, {4, 0, 1})));
  EXPECT_TRUE(Terrain(two_floors()).line_of_sight({-4, 1, 1}, {4, 1, 1}))
      << "another session has no such cover";

  EXPECT_TRUE(terrain.remove_cover(id));
  EXPECT_FALSE(terrain.remove_cover(id));
  EXPECT_TRUE(terrain.line_of_sight({-4, 1, 1}, {4, 1, 1}));
  EXPECT_NEAR(walk(terrain, start, {0.2F, 0}, 40).position.x, 4, 0.01);
  EXPECT_TRUE(terrain.can_walk_straight(0, start, stand(terrain, {4, 0, 1})));
}

TEST(Cover, IsSlidAlongAndDoesNotBlockAnotherFloor) {
  Terrain terrain(two_floors());
  must(terrain.add_cover({{10, 0, 10}, {1, 1.2F, 4}}));
  EXPECT_GT(walk(terrain, stand(terrain, {8, 0, 10}), {0.2F, 0.1F}, 40).position.x, 11);
  EXPECT_NEAR(walk(terrain, stand(terrain, {8, 3, 10}), {0.2F, 0}, 20).position.x, 12, 0.01);
}

TEST(Cover, SomeoneCaughtInItWalksOutByTheNearSide) {
  Terrain terrain(two_floors());
  const NavPoint caught = stand(terrain, {0, 0, 0.2F});
  must(terrain.add_cover({{0, 0, 0}, {4, 1.2F, 1}}));
  EXPECT_GE(walk(terrain, caught, {0, -0.2F}, 10).position.z, 0.2F);
  EXPECT_NEAR(walk(terrain, caught, {0, 0.2F}, 10).position.z, 2.2, 0.01);
  EXPECT_NEAR(stand(terrain, caught.position).position.z, 0.95, 0.01);
}

TEST(Cover, HasLimitsAndIsPartOfTheStateHash) {
  Terrain terrain(two_floors());
  const auto hash = [&] {
    StateHash state;
    terrain.add_to(state);
    return state.value();
  };
  const auto bare = hash();
  EXPECT_EQ(reason_of(terrain.add_cover({.position = Vec3(NAN)})), "BAD_COVER");
  EXPECT_EQ(reason_of(terrain.add_cover({.size = {0, 1, 1}})), "BAD_COVER");
  EXPECT_EQ(hash(), bare);
  for (std::size_t i = 0; i < max_cover; ++i) must(terrain.add_cover({}));
  EXPECT_EQ(reason_of(terrain.add_cover({})), "TOO_MUCH_COVER");
  EXPECT_NE(hash(), bare);
}

TEST(RandomPoint, IsNearJoinedAndSpreadOut) {
  const Terrain terrain(two_floors());
  const NavPoint around = stand(terrain, {-10, 0, -12});
  Random random(7);
  float total = 0;
  for (int i = 0; i < 200; ++i) {
    const NavPoint point = terrain.random_point(0, around, 8, random);
    ASSERT_TRUE(terrain.same_island(0, around, point));
    ASSERT_LE(glm::distance(point.position, around.position), 8);
    total += glm::distance(point.position, around.position);
  }
  EXPECT_NEAR(total / 200, 5.3, 0.7);
}

TEST(Terrain, AnswersTheSameOnEveryThreadWhateverWasAskedBefore) {
  const auto play = [](const std::shared_ptr<const Level>& level) {
    Terrain terrain(level);
    must(terrain.add_cover({{0, 0, 0}, {8, 1, 1}}));
    Random random(3);
    StateHash hash;
    Path path;
    NavPoint at = stand(terrain, {0, 0, 4});
    for (int i = 0; i < 100; ++i) {
      hash.add(terrain.find_path(0, at, terrain.random_point(0, at, 25, random), path), path.length_m);
      at = testing::follow(terrain, at, path);
      hash.add(at.position, terrain.ray_distance(at.position + Vec3(0, 1, 0), {0.6F, 0, 0.8F}, 50));
    }
    return hash.value();
  };
  const std::uint64_t first = play(two_floors());
  EXPECT_NE(play(testing::LevelBuilder().floor({-9, -9}, {9, 9}).bake()), first);
  std::uint64_t elsewhere = 0;
  std::thread other([&] { elsewhere = play(two_floors()); });
  EXPECT_EQ(play(two_floors()), first);
  other.join();
  EXPECT_EQ(elsewhere, first);
}

}  // namespace
}  // namespace packraid::world
