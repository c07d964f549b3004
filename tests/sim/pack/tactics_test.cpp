#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "tests/sim/session/fight/fight.hpp"
#include "tests/support/results.hpp"

namespace packraid::testing {
namespace {

using session::CueKind;

const std::string four_crawlers = "{at = [0, 0, 16], members = [{type = 'crawler', count = 4}]}";

float min_gap(const Fight& fight) {
  float least = 1e9;
  for (const pack::Enemy& one : fight.session.enemies()) {
    for (const pack::Enemy& other : fight.session.enemies()) {
      if (one.id < other.id) least = std::min(least, glm::distance(one.position, other.position));
    }
  }
  return least;
}

bool all_have_struck(const Fight& fight) {
  return std::ranges::all_of(fight.session.enemies(), [&](const pack::Enemy& enemy) {
    return fight.count(CueKind::hit, enemy.index) > 0;
  });
}

class FlankRadius : public ::testing::TestWithParam<const char*> {};

TEST_P(FlankRadius, BringsAllFourToThePlayerWithinSixSeconds) {
  Fight fight({.packs = four_crawlers, .tuning = fmt::format("tactics.flank_radius = {}", GetParam())});
  fight.after_tick = [&] { ASSERT_GT(min_gap(fight), 0.75); };
  fight.run(6);
  for (int i = 0; i < 4; ++i) {
    EXPECT_GT(fight.walked(i), 13);
    EXPECT_LE(fight.distance(i, 0), 1.125);
  }
  EXPECT_TRUE(fight.run_until([&] { return all_have_struck(fight); }, 2));
  fight.clear_records();
  fight.run(3);
  for (int i = 0; i < 4; ++i) EXPECT_EQ(fight.walked(i), 0) << "nobody fidgets once there";
}

INSTANTIATE_TEST_SUITE_P(Radii, FlankRadius,
                         ::testing::Values("0", "1e-300", "0.000001", "0.1", "1", "9", "-3", "nan", "inf"));

TEST(Flank, OfAnyHugeRadiusGoesRoundAtThePresentDistance) {
  Fight fight({.packs = four_crawlers, .tuning = "tactics.flank_radius = 1e300"});
  fight.run(0.2);
  EXPECT_NEAR(glm::length(fight.why(1).slot.value()), 16, 2);
  EXPECT_TRUE(fight.run_until([&] { return all_have_struck(fight); }, 9));
}

TEST(Flank, EveryPositiveRadiusGivesDistinctSlotsAtThatRadiusAndZeroGivesNone) {
  for (const double radius : {0.0, 0.000001, 0.1, 1.0, 9.0}) {
    Fight fight({.packs = four_crawlers, .tuning = fmt::format("tactics.flank_radius = {}", radius)});
    fight.run(0.2);
    EXPECT_FALSE(fight.why(0).slot);
    for (int i = 1; i < 4; ++i) {
      const auto slot = fight.why(i).slot;
      ASSERT_EQ(slot.has_value(), radius > 0);
      if (!slot) continue;
      EXPECT_NEAR(glm::length(flat(*slot)), radius, radius / 100);
      EXPECT_GE(flat_distance(*slot, *fight.why(i % 3 + 1).slot), radius / 3);
    }
  }
}

TEST(Flank, ComesFromBothSidesAndKeepsOutOfTheZoneWhileRoleZeroGoesStraight) {
  Fight fight({.packs = "{at = [0, 0, 24], members = [{type = 'crawler', count = 6}]}"});
  std::array<float, 6> widest{};
  fight.after_tick = [&] {
    for (int i = 0; i < 6; ++i) {
      const float x = fight.enemy(i).position.x;
      if (std::abs(x) > std::abs(widest.at(i))) widest.at(i) = x;
      ASSERT_TRUE(!fight.why(i).slot || fight.distance(i, 0) > 2.9);
    }
  };
  fight.run(8);
  EXPECT_LT(std::abs(widest[0]), 1);
  EXPECT_GT(std::ranges::max(widest), 7);
  EXPECT_LT(std::ranges::min(widest), -7);
}

TEST(Flank, OfOneMetreClosesToTheStoppingDistanceWithoutALunge) {
  Fight fight({.packs = "{members = [{type = 'post', at = [0, 0, 20]}, {type = 'crawler', at = [3, 0, 12]}]}",
               .tuning = R"(tactics.flank_radius = 1
                            enemies.crawler.lunge_range = 0
                            enemies.post = {base = "crawler", speed = 0})"});
  fight.run(4);
  EXPECT_LE(fight.distance(1, 0), 1.125);
  EXPECT_GT(fight.distance(1, 0), 1.1);
  EXPECT_EQ(fight.player(0).shield, 30);
}

TEST(Flank, RangedSpacingDoesNotShrinkWithTheRadius) {
  Fight fight({.packs = "{at = [0, 0, 26], members = [{type = 'spitter', count = 5}]}",
               .tuning = "tactics.flank_radius = 0.1"});
  fight.run(14);
  EXPECT_GE(min_gap(fight), 3);
  for (int i = 0; i < 5; ++i) EXPECT_NEAR(fight.distance(i, 0), 12, 0.3);
  EXPECT_TRUE(all_have_struck(fight));
}

/// A corridor with no room for any flank. Member 1 is the flanker; member 0 watches from its post.
Scene corridor() {
  LevelBuilder level;
  level.floor({-0.6F, -12}, {1.4F, 30}).floor({-9, 26}, {-0.6F, 30});
  return {.level = level,
          .players = {{0.4F, 0, 0}, {0.4F, 0, -10}},
          .packs =
              "{members = [{type = 'post', at = [-7, 0, 29]}, {type = 'crawler', at = [0.4, 0, 29]}], "
              "respawn = 1}",
          .tuning = R"(enemies.post = {base = "spitter", speed = 0, reach = 12, sight_range = 45}
                       enemies.crawler = {sight_range = 45, health = 1}
                       enemies.other = {base = "crawler", radius = 0.3}
                       player.speed = 15
                       cover.width = 0.3)"};
}

TEST(Fallback, TakesADirectPathAfterTwelveFailedCandidates) {
  Fight fight(corridor());
  fight.tick();
  EXPECT_EQ(fight.why(1).flank_failures, 12);
  EXPECT_FALSE(fight.why(1).slot);
  EXPECT_EQ(fight.session.audit().path_queries, 1) << "the direct path is paid for";
  EXPECT_TRUE(fight.run_until([&] { return fight.count(CueKind::hit, 1) > 0; }, 7));
}

TEST(Fallback, CountsQueriesThatFailTwoACallAndADenialIsNoFailure) {
  // The slots can be seen across a chasm, and reached only by a long way round.
  LevelBuilder level;
  level.floor({-14, -14}, {70, 10}).floor({-14, 14}, {70, 20}).floor({66, 10}, {70, 14});
  Fight fight({.level = level, .packs = "{at = [0, 0, 17], members = [{type = 'crawler', count = 9}]}"});
  int queries = 0;
  for (int tick = 1; tick <= 4; ++tick) {
    fight.tick();
    queries += fight.session.audit().path_queries;
    int failures = 0;
    for (int i = 1; i < 9; ++i) {
      EXPECT_LE(fight.why(i).flank_failures, 2 * tick);
      EXPECT_TRUE(fight.why(i).path.empty());
      failures += fight.why(i).flank_failures;
    }
    EXPECT_EQ(failures, queries - 1) << "role 0 made the other query";
  }
  EXPECT_EQ(queries, 32);
  fight.run(2);
  for (int i = 1; i < 9; ++i) EXPECT_GT(fight.walked(i), 3);
}

TEST(Fallback, SurvivesTheTargetsMovingAndStillPrefersAFlankThatAppears) {
  Scene scene = corridor();
  scene.level.floor({-14, -30}, {14, -6});
  scene.players.pop_back();
  scene.tuning += "\ntactics.slot_spacing = 0";
  Fight fight(scene);
  fight.tick();
  fight.walk(0, {0.4F, 0, -15});
  fight.after_tick = [&] { ASSERT_GE(fight.why(1).flank_failures, 12); };
  EXPECT_TRUE(fight.run_until([&] { return fight.why(1).slot.has_value(); }, 3));
}

void change_type(Fight& fight) {
  const auto& types = fight.session.rules().enemies;
  must(fight.session.set_type(fight.enemy(1).id,
                              std::ranges::find(types, "other", &pack::EnemyType::name) - types.begin()));
}

void kill_and_await(Fight& fight) {
  fight.shoot(0, 1);
  ASSERT_FALSE(fight.is_alive(1));
  fight.run_until([&] { return fight.is_alive(1); }, 2);
}

void hide_from_the_flanker(Fight& fight) {
  fight.hide(0, {0.4F, 1, 29});
  ASSERT_TRUE(fight.run_until([&] { return fight.why(1).knowledge == pack::Knowledge::report; }, 0.2));
}

TEST(Fallback, ResetsWhenTheMemberItsTargetOrItsKnowledgeChanges) {
  const std::map<std::string, std::function<void(Fight&)>> changes{
      {"nothing", [](Fight&) {}},
      {"life", kill_and_await},
      {"target", [](Fight& fight) { fight.session.disconnect(Seat{0}); }},
      {"type", change_type},
      {"areas", [](Fight& fight) { must(fight.session.set_areas(fight.enemy(1).id, 1)); }},
      {"knowledge", hide_from_the_flanker}};
  for (const auto& [what, change] : changes) {
    Fight fight(corridor());
    fight.run(0.1);
    fight.walk(0, {0.4F, 0, -8});
    fight.run(1);
    ASSERT_GT(fight.why(1).flank_failures, 12) << "past twelve, each call tries one more candidate";
    change(fight);
    fight.tick();
    EXPECT_EQ(fight.why(1).flank_failures > 12, what == "nothing") << what;
  }
}

std::string sixty_four(const std::string& type) {
  std::string packs;
  for (int i = 0; i < 16; ++i) {
    packs += fmt::format("{{at = [{}, 0, {}], members = [{{type = '{}', count = 4}}]}},", i % 8 * 6 - 21,
                         22 + i / 8 * 5, type);
  }
  return packs;
}

TEST(Budget, HoldsUnderSixtyFourEnemiesAndStarvesNobody) {
  Fight fight({.packs = sixty_four("crawler"), .tuning = "enemies.crawler.sight_range = 80"});
  fight.tick();
  EXPECT_EQ(fight.session.audit().path_queries, 8);
  fight.run(0.4);
  for (int i = 0; i < 64; ++i) EXPECT_GT(fight.walked(i), 0) << i;
  fight.walk(0, {25, 0, -25});
  fight.run(5);
  for (int i = 0; i < 64; ++i) EXPECT_GT(fight.walked(i), 18) << i;
}

TEST(Budget, ADeniedQueryKeepsAValidAdvanceRoute) {
  Fight fight({.players = {{-28, 0, -28}, {28, 0, -28}},
               .packs = sixty_four("spitter"),
               .tuning = "enemies.spitter.sight_range = 0\ntactics.queries_per_tick = 2"});
  fight.run(5);
  fight.clear_records();
  fight.run(0.5);
  EXPECT_EQ(fight.session.audit().path_queries, 2) << "guidance has moved on, and half still wait for a path";
  for (int i = 0; i < 64; ++i) EXPECT_FALSE(fight.why(i).path.empty()) << i;
  for (int i = 0; i < 64; ++i) EXPECT_GT(fight.walked(i), 0.3) << i;
}

TEST(Paths, OnlyCompleteOnesAreWalked) {
  LevelBuilder level;
  level.floor({-10, -10}, {10, 3}).floor({-10, 8}, {10, 25});
  Fight fight({.level = level, .packs = four_crawlers, .tuning = "tactics.flank_radius = 1"});
  fight.run(3);
  for (int i = 0; i < 4; ++i) {
    EXPECT_EQ(fight.walked(i), 0);
    EXPECT_EQ(fight.why(i).halt, pack::Halt::unreachable);
  }
}

TEST(Paths, FitEachTypesSizeAndAreaMask) {
  LevelBuilder level = open_field().box({-20, 0, 8}, {-0.8F, 0.9F, 9}).box({0.8F, 0, 8}, {20, 0.9F, 9});
  level.source.areas.push_back({{{-2, -1, 7}, {2, 2, 10}}, 3});
  const auto walk_of = [&](const std::string& member) {
    Fight fight({.level = level,
                 .packs = "{members = [{at = [0, 0, 14], " + member + "}]}",
                 .tuning = "enemies.matriarch = {radius = 1, leap = 0}\nenemies.small = {base = 'matriarch', "
                           "radius = 0.3}"});
    EXPECT_TRUE(fight.run_until_cue(CueKind::hit, 15));
    return fight.walked(0);
  };
  EXPECT_LT(walk_of("type = 'small'"), 14);
  EXPECT_GT(walk_of("type = 'matriarch'"), 38);
  EXPECT_GT(walk_of("type = 'small', areas = [0]"), 38);
}

TEST(Paths, AllFourComeDownFromALedgeToATargetThatKeepsMovingBelow) {
  Fight fight({.level = open_field().box({-8, 0, 3}, {8, 3, 15}).ramp({-20, 0, 12}, {-8, 3, 12}, 4),
               .packs = "{at = [0, 3, 5], members = [{type = 'crawler', count = 4}]}"});
  std::set<int> arrived;
  fight.after_tick = [&] {
    if (!fight.is_walking(0)) fight.walk(0, {fight.player(0).position.x > 0 ? -5 : 5, 0, 0});
    for (int i = 0; i < 4; ++i) {
      if (fight.distance(i, 0) < 1.5) arrived.insert(i);
    }
  };
  EXPECT_TRUE(fight.run_until([&] { return arrived.size() == 4; }, 25));
  EXPECT_TRUE(fight.run_until([&] { return all_have_struck(fight); }, 20));
}

TEST(Spacing, AMemberHoldingInADoorwayDoesNotBlockTheOthers) {
  Fight fight({.level = open_field().box({-30, 0, 8}, {-0.8F, 4, 11}).box({0.8F, 0, 8}, {30, 4, 11}),
               .players = {{12, 0, 0}},
               .packs = R"({members = [{type = "crawler", at = [0, 0, 9.5], scripted = 99},
                                       {type = "crawler", at = [0, 0, 16]}]})"});
  EXPECT_TRUE(fight.run_until_cue(CueKind::hit, 9));
}

TEST(Spacing, TwoWhoseWaysCrossDoNotShoulderEachOtherOffCourse) {
  for (const float aside : {3.0F, 8.0F, 20.0F}) {
    Fight fight(
        {.players = {{0, 0, -20}},
         .packs = "{members = [{type = 'crawler', at = [-1, 0, 0]}, {type = 'crawler', at = [1, 0, 0]}]}"});
    must(fight.session.script(fight.enemy(0).id, Vec3{aside, 0, 20}, Ticks{999}));
    must(fight.session.script(fight.enemy(1).id, Vec3{-aside, 0, 20}, Ticks{999}));
    fight.run(std::hypot(aside + 1, 20) / 5.5 + 0.7);
    EXPECT_LT(flat_distance(fight.enemy(0).position, {aside, 0, 20}), 0.1) << aside;
    EXPECT_LT(flat_distance(fight.enemy(1).position, {-aside, 0, 20}), 0.1) << aside;
  }
}

TEST(Spacing, ACrowdRingsThePlayerAndTheRestWaitWithoutPilingUp) {
  Fight fight({.packs = "{at = [0, 0, 20], members = [{type = 'crawler', count = 20}]}"});
  fight.run(14);
  fight.clear_records();
  fight.run(4);
  int strikers = 0;
  for (int i = 0; i < 20; ++i) {
    EXPECT_LT(fight.walked(i), 0.5);
    EXPECT_LT(fight.distance(i, 0), 6);
    strikers += fight.count(CueKind::hit, i) > 0 ? 1 : 0;
  }
  EXPECT_GE(strikers, 5);
  EXPECT_GT(min_gap(fight), 0.7);
}

TEST(Types, ARangedMemberBacksAwayAndKeepsFiring) {
  Fight fight({.packs = "{members = [{type = 'spitter', at = [0, 0, 2]}]}"});
  fight.run(5);
  EXPECT_GE(fight.distance(0, 0), 6);
  EXPECT_EQ(fight.count(CueKind::hit), 6);
}

TEST(Types, ABoltCanBeDodgedAndAShellHurtsThoseNearItsLanding) {
  Fight dodger({.packs = "{members = [{type = 'spitter', at = [0, 0, 12]}]}"});
  dodger.walk(0, {10, 0, 0});
  dodger.run(1.9);
  EXPECT_EQ(dodger.count(CueKind::launch), 3);
  EXPECT_EQ(dodger.player(0).shield, 50);

  Fight shelled({.level = open_field().box({-1.2F, 0, -4}, {-1, 3, 4}),
                 .players = {{0, 0, 0}, {2, 0, -0.5F}, {6, 0, -2}, {-2, 0, 0}},
                 .packs = "{members = [{type = 'lobber', at = [0, 0, 15]}]}"});
  shelled.run(3);
  const std::array shields{14, 14, 50, 50};
  for (int seat = 0; seat < 4; ++seat) EXPECT_EQ(shelled.player(seat).shield, shields.at(seat)) << seat;
}

}  // namespace
}  // namespace packraid::testing
