#include <gmock/gmock.h>

#include "tests/sim/pack/arena/arena.hpp"
#include "tests/support/results.hpp"

namespace packraid::testing {
namespace {

using pack::Halt;

constexpr Vec3 on_tower{0, 4, 1};

/// A tower that nobody can get onto, and a wall to hide behind.
std::shared_ptr<const world::Level> tower_level() {
  static const auto level = bake_for(LevelBuilder()
                                         .floor({-20, -20}, {20, 28})
                                         .box({-1.5F, 0, -1.5F}, {1.5F, 4, 1.5F})
                                         .box({5, 0, -4}, {5.5F, 4, 4}),
                                     shipped_enemies());
  return level;
}

/// Three crawlers that have found the player on the tower, and have hidden.
struct Siege : Arena {
  explicit Siege(pack::Orders orders = pack::Orders::guard) : Arena(tower_level(), shipped_enemies()) {
    stand_at(on_tower);
    crawlers = spawn({kind::crawler, kind::crawler, kind::crawler}, {0, 0, 16}, orders);
    if (!run_until([&] { return count_hiding() == 3; }, 10)) throw std::runtime_error("they do not hide");
  }
  std::ptrdiff_t count_hiding() const {
    return std::ranges::count(crawlers, Halt::hiding, [&](EntityId id) { return why(id).halt; });
  }
  bool is_any_in_view() const {
    return std::ranges::any_of(crawlers, [&](EntityId id) {
      return terrain.line_of_sight(enemies.targets()[0].eye, pack::raised(position(id), 1));
    });
  }
  std::vector<EntityId> crawlers;
};

TEST(Perches, MeleeMembersWaitNearbyOutOfSightAndSayWhy) {
  Siege siege;
  for (int second = 0; second < 12; ++second) {
    siege.run(1);
    EXPECT_EQ(siege.count_hiding(), 3) << second;
    EXPECT_FALSE(siege.is_any_in_view()) << second;
  }
  for (const EntityId id : siege.crawlers) {
    EXPECT_LT(glm::distance(siege.position(id), on_tower), 15);
    EXPECT_THAT(siege.why(id).why, ::testing::HasSubstr("waits out of sight"));
  }
}

TEST(Perches, TheyComeOutWhenTheyHearTheTargetOnTheGround) {
  Siege siege;
  siege.run(3);
  siege.stand_at({-3, 0, 8});
  must(siege.enemies.alert(0, Seat{0}, {-3, 0, 8}));
  EXPECT_TRUE(siege.run_until_all_hit(siege.crawlers, 7));
}

TEST(Perches, TheyDoNotKnowOfATargetThatSlipsAwayUnseenButLookForItLater) {
  Siege siege(pack::Orders::hunt);
  siege.run(1);
  const Vec3 hidden = [&] {
    for (const Vec3 place : {Vec3{7, 0, 0}, Vec3{0, 0, 27}, Vec3{19, 0, 0}}) {
      if (!siege.enemies.could_see(0, pack::raised(place, 1.6F))) return place;
    }
    throw std::runtime_error("there is nowhere to slip to");
  }();
  siege.stand_at(hidden);
  siege.run(8);
  EXPECT_EQ(siege.count_hiding(), 3);
  EXPECT_TRUE(siege.run_until_all_hit(siege.crawlers, 40));
}

TEST(Perches, ATargetThatPacesAndShootsDoesNotDrawThemOut) {
  Siege siege;
  int ticks_in_view = 0;
  for (int tick = 0; tick < 1800; ++tick) {
    const Vec3 feet = on_tower + Vec3{std::sin(tick / 20.0F), 0, 0};
    siege.stand_at(feet);
    if (tick % 60 == 0) must(siege.enemies.noise(Seat{0}, feet, 40));
    siege.tick();
    ticks_in_view += siege.is_any_in_view() ? 1 : 0;
  }
  EXPECT_LT(ticks_in_view, 180);
  EXPECT_EQ(siege.count_hiding(), 3);
}

TEST(Perches, ShootersAtTheFootOfATowerFindAPlaceToShootFrom) {
  for (const std::size_t type : {kind::spitter, kind::lobber}) {
    Arena arena(tower_level(), shipped_enemies());
    arena.stand_at({0, 4, 0});
    const EntityId shooter = arena.spawn_one(type, {0, 0, -2.2F});
    ASSERT_FALSE(arena.enemies.could_see(0, {0, 5.6F, 0}));
    EXPECT_TRUE(arena.run_until_all_hit({shooter}, 20)) << type;
  }
}

TEST(Perches, AShooterThatOnlyAPackmateTellsOfTheTargetMovesToSeeIt) {
  Arena arena(tower_level(), shipped_enemies());
  arena.stand_at({0, 4, 0});
  const auto members = must(arena.enemies.spawn({pack::Orders::guard,
                                                 {{kind::spitter, {0, 0, -2.2F}},
                                                  {kind::crawler, {0, 0, 20}, {0, -1}, Ticks{900}}}}))
                           .members;
  EXPECT_TRUE(arena.run_until_all_hit({members[0]}, 6));
}

TEST(Perches, AMeleeMemberGoesRoundACrateToTheSideFromWhichItReaches) {
  pack::Config config = shipped_enemies();
  config.types[kind::crawler].traversal = {};
  Arena arena(LevelBuilder().floor({-12, -12}, {12, 12}).box({-2, 0, -2}, {2, 0.9F, 2}), config);
  arena.stand_at({0, 0.9F, -1.7F});
  EXPECT_TRUE(arena.run_until_all_hit(arena.spawn({kind::crawler, kind::crawler}, {0, 0, 9}), 20));
}

TEST(Crouching, BreaksSightBehindALowWallButNotInTheOpen) {
  Arena arena(LevelBuilder().floor({-20, -20}, {20, 20}).box({-3, 0, 1}, {3, 1.2F, 1.4F}));
  arena.stand_at({0, 0, 0});
  const auto shooters = arena.spawn({kind::spitter, kind::lobber}, {0, 0, 11}, pack::Orders::guard);
  arena.run(0.2);
  ASSERT_EQ(arena.why(shooters[0]).enemy.contacts, 1);
  arena.crouch_at({0, 0, 0});
  arena.run(4);
  EXPECT_EQ(arena.count(pack::EventKind::launch), 0);
  arena.crouch_at({8, 0, 3});
  EXPECT_TRUE(arena.run_until_all_hit(shooters, 8));
}

}  // namespace
}  // namespace packraid::testing
