#include <gmock/gmock.h>

#include <limits>

#include "tests/sim/pack/arena/arena.hpp"
#include "tests/support/results.hpp"

namespace packraid::testing {
namespace {

using pack::Action;
using pack::EventKind;

/// Ground, and a deck of that height east of x = 0.
LevelBuilder deck_level(float height) {
  return LevelBuilder().floor({-14, -8}, {10, 8}).box({0, 0, -8}, {10, height, 8});
}

/// The only way onto the deck, or off it for those who drop less than 8 m.
std::shared_ptr<const world::Level> ladder_level() {
  static const auto level = [] {
    LevelBuilder builder = deck_level(8);
    builder.source.links = {{world::LinkKind::ladder, {-0.6F, 0, 0}, {0.8F, 8, 0}, true, ""}};
    return bake_for(builder, shipped_enemies());
  }();
  return level;
}

/// A crawler that is halfway up the ladder, after a player on the deck.
struct Climb : Arena {
  Climb() : Arena(ladder_level(), shipped_enemies()) {
    stand_at({6, 8, 0});
    climber = spawn_one(kind::crawler, {-5, 0, 0});
    if (!run_until([&] { return position(climber).y > 4; }, 10))
      throw std::runtime_error("it does not climb");
  }
  EntityId climber;
};

TEST(Traversal, APackDropsOffADeckAndOnlyTheTypesThatMay) {
  Arena arena(deck_level(4));
  arena.stand_at({-10, 0, 0});
  const EntityId crawler = arena.spawn_one(kind::crawler, {3, 4, 0});
  const EntityId lobber = arena.spawn_one(kind::lobber, {3, 4, 4});
  ASSERT_TRUE(arena.run_until_action(crawler, Action::dropping, 5));
  EXPECT_TRUE(arena.run_until_all_hit({crawler, lobber}, 20));
  EXPECT_LT(arena.position(crawler).y, 0.3);
  EXPECT_GT(arena.position(lobber).y, 3.7);
}

TEST(Traversal, ACrawlerLeapsAGapWithNoJumpInItsPositionAndNoAttackInTheAir) {
  Arena arena(LevelBuilder().box({-10, -1, -3}, {-0.8F, 0, 3}).box({0.8F, -1, -3}, {10, 0, 3}));
  arena.stand_at({2, 0, 0});
  const EntityId crawler = arena.spawn_one(kind::crawler, {-7, 0, 0});
  Vec3 before = arena.position(crawler);
  int ticks_in_air = 0;
  arena.after_tick = [&] {
    const pack::Enemy now = arena.why(crawler).enemy;
    EXPECT_LT(glm::distance(std::exchange(before, now.position), now.position), 0.5);
    if (now.action != Action::leaping) return;
    ++ticks_in_air;
    EXPECT_EQ(arena.count(EventKind::windup), 0);
  };
  EXPECT_TRUE(arena.run_until_all_hit({crawler}, 6));
  EXPECT_GT(ticks_in_air, 5);
}

TEST(Traversal, ALadderIsClimbedAtTheTypesSpeed) {
  Climb climb;
  const float height = climb.position(climb.climber).y;
  climb.run(1);
  EXPECT_EQ(climb.why(climb.climber).enemy.action, Action::climbing);
  EXPECT_NEAR(climb.position(climb.climber).y - height, 2.5, 0.05);
  EXPECT_TRUE(climb.run_until_all_hit({climb.climber}, 6));
}

TEST(Traversal, AStunHoldsAClimberButNotOneThatFalls) {
  Climb climb;
  const Vec3 held = climb.position(climb.climber);
  must(climb.enemies.stun(climb.climber, Ticks{60}));
  climb.run(1.9);
  EXPECT_EQ(climb.position(climb.climber), held);
  EXPECT_TRUE(climb.run_until_all_hit({climb.climber}, 8));

  Arena arena(deck_level(4));
  arena.stand_at({-10, 0, 0});
  const EntityId crawler = arena.spawn_one(kind::crawler, {3, 4, 0});
  ASSERT_TRUE(arena.run_until_action(crawler, Action::dropping, 5));
  must(arena.enemies.stun(crawler, Ticks{150}));
  arena.run(2);
  EXPECT_LT(arena.position(crawler).y, 0.3);
  EXPECT_EQ(arena.why(crawler).enemy.action, Action::stunned);
}

TEST(Traversal, OneKilledOnALadderLeavesItsCorpseAtTheFoot) {
  Climb climb;
  must(climb.enemies.damage(climb.climber, {1000}));
  ASSERT_EQ(climb.enemies.stashes().size(), 1U);
  const Vec3 corpse = climb.enemies.stashes()[0].position;
  EXPECT_LT(corpse.y, 0.3);
  EXPECT_TRUE(climb.terrain.on_navmesh(climb.enemies.bodies()[0].agent, corpse));
  climb.run(1);
  EXPECT_EQ(climb.enemies.bodies()[0].shape.feet, corpse);
}

TEST(Traversal, NoOrderLeavesAMemberOnALink) {
  using What = decltype(pack::Order::what);
  for (const What& what : {What(pack::Script{{}, Ticks{600}}), What(pack::SetEnabled{false}),
                           What(pack::SetType{kind::lobber}), What(pack::SetAreas{0})}) {
    Climb climb;
    must(climb.enemies.order({climb.climber, what}));
    climb.run(3);
    EXPECT_FALSE(is_on_link(climb.why(climb.climber).enemy)) << what.index();
    EXPECT_NEAR(climb.position(climb.climber).y, 8, 0.3) << what.index();
  }
}

TEST(Traversal, OneWhoseDestinationChangesFinishesTheLinkAndComesBack) {
  Climb climb;
  must(climb.enemies.order({climb.climber, pack::Script{Vec3{-8, 0, 4}, Ticks{600}}}));
  EXPECT_TRUE(climb.run_until([&] { return climb.position(climb.climber).y > 7.9; }, 3));
  climb.run(8);
  EXPECT_LT(glm::distance(climb.position(climb.climber), {-8, 0, 4}), 0.3);
}

TEST(Traversal, CrowdsGetUpAndDownOneLadderAtOnce) {
  Arena arena(ladder_level(), shipped_enemies());
  const std::vector<std::size_t> crowd(12, kind::crawler);
  std::map<EntityId, float> heights;
  for (const auto& [from, to] :
       {std::pair{Vec3{-6, 0, -2}, Vec3{7, 8, 4}}, {Vec3{3, 8, -2}, Vec3{-10, 0, 4}}}) {
    for (const EntityId id : arena.spawn(crowd, from)) {
      must(arena.enemies.order({id, pack::Script{to, Ticks{3000}}}));
      heights[id] = to.y;
    }
  }
  const auto is_across = [&](const auto& wanted) {
    const pack::Enemy enemy = arena.why(wanted.first).enemy;
    return !is_on_link(enemy) && std::abs(enemy.position.y - wanted.second) < 0.3;
  };
  EXPECT_TRUE(arena.run_until([&] { return std::ranges::all_of(heights, is_across); }, 25));
}

TEST(Traversal, APlayerWhoStandsAtTheTopOfALadderDoesNotBlockIt) {
  Arena arena(ladder_level(), shipped_enemies());
  const Vec3 top{0.8F, 8, 0};
  arena.stand_at(top);
  const auto crawlers = arena.spawn({kind::crawler, kind::crawler, kind::crawler}, {-12, 0, 0});
  EXPECT_TRUE(arena.run_until_all_hit(crawlers, 25));
  arena.run(1);
  for (const EntityId id : crawlers) EXPECT_GT(flat_distance(arena.position(id), top), 0.7);
}

TEST(Traversal, APackFollowsATargetUpALadder) {
  Arena arena(ladder_level(), shipped_enemies());
  arena.stand_at({-0.5F, 0, 0});
  const EntityId crawler = arena.spawn_one(kind::crawler, {-13, 0, 5});
  for (int tick = 0; tick < 80; ++tick) {
    arena.stand_at({-0.5F, tick * 0.1F, 0});
    arena.tick();
    EXPECT_THAT(arena.why(crawler).halt,
                ::testing::Not(::testing::AnyOf(pack::Halt::unreachable, pack::Halt::hiding)));
  }
  arena.stand_at({3, 8, 0});
  EXPECT_TRUE(arena.run_until_all_hit({crawler}, 15));
}

/// A wall at x = 0 with a shut door in it, and perhaps a gap at its far end.
LevelBuilder door_level(float wall_end) {
  LevelBuilder level;
  level.floor({-10, -8}, {10, 12})
      .box({-0.2F, 0, -8}, {0.2F, 4, -1.2F})
      .box({-0.2F, 0, 1.2F}, {0.2F, 4, wall_end});
  level.source.markers.doors = {{.box = {.position = {0, 0, 0}, .size = {0.4F, 4, 2.4F}}}};
  return level;
}

TEST(Doors, OneThatOpensDoorsStopsForHalfASecondAndLetsTheRestThrough) {
  Arena arena(door_level(12));
  arena.stand_at({6, 0, 3});
  const EntityId crawler = arena.spawn_one(kind::crawler, {-6, 0, 3});
  arena.run(10);
  EXPECT_LT(arena.position(crawler).x, 0);
  EXPECT_FALSE(arena.terrain.is_door_open(0));

  const EntityId spitter = arena.spawn_one(kind::spitter, {-6, 0, -3});
  ASSERT_TRUE(arena.run_until([&] { return arena.why(spitter).halt == pack::Halt::door; }, 8));
  const double stopped_at = arena.seconds();
  ASSERT_TRUE(arena.run_until([&] { return arena.terrain.is_door_open(0); }, 1));
  EXPECT_NEAR(arena.seconds() - stopped_at, 0.5, 0.01);
  EXPECT_TRUE(arena.run_until_all_hit({spitter, crawler}, 15));
  EXPECT_EQ(arena.count(EventKind::open_door), 1);
}

TEST(Doors, OneThatOpensNoneGoesRound) {
  Arena arena(door_level(9));
  arena.stand_at({6, 0, 3});
  EXPECT_TRUE(arena.run_until_all_hit({arena.spawn_one(kind::crawler, {-6, 0, 0})}, 15));
  EXPECT_FALSE(arena.terrain.is_door_open(0));
}

/// After a minute, from a deck with two waypoints, and these on the ground below.
float final_height_of_patrol(const std::vector<world::Marker>& below) {
  LevelBuilder level = deck_level(4);
  level.source.markers.waypoints = below;
  for (const float z : {-6.0F, 6.0F}) level.source.markers.waypoints.push_back({{8, 4, z}});
  pack::Config config = shipped_enemies();
  config.squads.reach = 2;
  Arena arena(level, config);
  const EntityId leader = arena.spawn_one(kind::crawler, {5, 4, 0}, pack::Orders::patrol);
  arena.run(60);
  EXPECT_GE(arena.enemies.squads().squads.at(0).reached, 3);
  return arena.position(leader).y;
}

TEST(Patrols, TakeAOneWayDropOnlyIfThereIsARoundToWalkBelow) {
  EXPECT_GT(final_height_of_patrol({{{-10, 0, 0}}}), 3.7);
  EXPECT_LT(final_height_of_patrol({{{-10, 0, -6}}, {{-10, 0, 6}}}), 0.3);
}

TEST(Traversal, OutOfRangeIsRefusedByName) {
  const world::Terrain terrain(ladder_level());
  EntityIds ids;
  Random random{1};
  const std::map<std::string, float pack::Traversal::*> fields{
      {"step_height", &pack::Traversal::step_height},
      {"drop", &pack::Traversal::drop},
      {"leap", &pack::Traversal::leap},
      {"leap_height", &pack::Traversal::leap_height},
      {"climb_speed", &pack::Traversal::climb_speed}};
  for (const auto& [name, field] : fields) {
    for (const float value : {-1.0F, 2e6F, std::numeric_limits<float>::quiet_NaN()}) {
      pack::Config config = shipped_enemies();
      config.types[kind::crawler].traversal.*field = value;
      EXPECT_THAT(message_of(pack::Enemies::create(config, terrain, ids, random)),
                  ::testing::HasSubstr("traversal." + name + " is"));
    }
  }
}

}  // namespace
}  // namespace packraid::testing
