#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/sim/session/fight/fight.hpp"
#include "tests/support/results.hpp"

namespace packraid::testing {
namespace {

using pack::Action;
using pack::Intent;
using session::CueKind;
using ::testing::HasSubstr;

constexpr Vec3 north{0, 1, 20};

/// The first player puts up cover, and the pack notices at its next decision.
void break_sight(Fight& fight) {
  fight.hide(0, north);
  ASSERT_TRUE(fight.run_until([&] { return fight.enemy(0).intent != Intent::engage; }, 0.1));
}

Scene lone(const std::string& type, float z, const std::string& tuning = "") {
  return {.packs = fmt::format("{{members = [{{type = '{}', at = [0, 0, {}]}}]}}", type, z),
          .tuning = tuning};
}

TEST(Grace, StopsDeadThenAdvancesThenEngagesAgain) {
  Fight fight({.packs = "{at = [0, 0, 28], members = [{type = 'crawler', count = 2}]}"});
  fight.run(0.5);
  ASSERT_TRUE(fight.why(1).slot);
  break_sight(fight);
  const pack::Explanation held = fight.why(1);
  EXPECT_TRUE(held.path.empty());
  EXPECT_FALSE(held.slot || held.destination);
  EXPECT_EQ(held.grace_left, Ticks{150});
  EXPECT_THAT(held.why, HasSubstr("lost sight of seat 0"));
  fight.clear_records();
  fight.run(4.96);
  EXPECT_EQ(fight.walked(0) + fight.walked(1), 0);
  fight.run(1);
  EXPECT_EQ(fight.enemy(0).intent, Intent::advance);
  EXPECT_GT(fight.walked(0), 4.5);
  EXPECT_TRUE(fight.run_until_cue(CueKind::hit, 8));
}

TEST(Grace, WatchesTheLastRealSightingAndNotThePlayer) {
  Fight fight({.level = open_field().box({2, 0, 2}, {30, 4, 3}),
               .packs = "{members = [{type = 'spitter', at = [0, 0, 10]}]}"});
  fight.walk(0, {20, 0, 0});
  fight.run(4);
  ASSERT_EQ(fight.enemy(0).intent, Intent::cover_grace);
  EXPECT_NEAR(fight.enemy(0).facing.x, 0.24, 0.05);
}

TEST(Grace, LastsEachMembersOwnDuration) {
  Fight fight({.packs = R"({members = [{type = "none", at = [0, 0, 28]}, {type = "short", at = [-3, 0, 28]},
                                       {type = "long", at = [3, 0, 28]}]})",
               .tuning = R"(enemies.crawler.speed = 0.5
                            enemies.none = {base = "crawler", grace = 0}
                            enemies.short = {base = "crawler", grace = 0.5}
                            enemies.long = {base = "crawler", grace = 30})"});
  fight.run(0.5);
  break_sight(fight);
  const double lost = fight.seconds();
  fight.clear_records();
  for (const auto& [member, grace] : {std::pair{0, 0.0}, {1, 0.5}, {2, 30.0}}) {
    ASSERT_TRUE(fight.run_until([&, index = member] { return fight.walked(index) > 0; }, 31));
    EXPECT_NEAR(fight.seconds() - lost, grace, 0.04);
  }
}

TEST(Grace, EndsWhenSightIsRegained) {
  Fight fight(lone("crawler", 25));
  fight.run(0.5);
  break_sight(fight);
  fight.run(1.1);
  fight.clear_records();
  fight.press(0, session::button::remove_cover, north);
  fight.run(1);
  EXPECT_GT(fight.walked(0), 4.5);
}

TEST(Grace, CancelsAWindupWhoseCooldownStaysPaid) {
  Fight fight(lone("spitter", 10));
  ASSERT_TRUE(fight.run_until_cue(CueKind::windup, 1));
  const Ticks first = fight.session.now();
  break_sight(fight);
  EXPECT_EQ(fight.count(CueKind::cancel), 1);
  fight.run(1.1);
  fight.press(0, session::button::remove_cover, north);
  ASSERT_TRUE(fight.run_until_cue(CueKind::windup, 3));
  EXPECT_EQ(fight.count(CueKind::launch), 0);
  EXPECT_EQ(fight.session.now() - first, Ticks{90});
}

TEST(Grace, CancelsTheRestOfABurstOrSalvoWhileLaunchedShotsLand) {
  for (const auto& [type, damage] : {std::pair{"spitter", 6}, {"lobber", 18}}) {
    Fight fight(
        lone(type, 11,
             fmt::format("enemies.{} = {{shot_gap = 0.5, shots = 3, shot_speed = 8}}\ncover.cooldown = 0.1",
                         type)));
    ASSERT_TRUE(fight.run_until_cue(CueKind::launch, 2));
    break_sight(fight);
    EXPECT_EQ(fight.cues.back().kind, CueKind::cancel);
    EXPECT_EQ(fight.cues.back().amount, 2);
    EXPECT_EQ(fight.session.projectiles().size(), 1);
    fight.run(0.2);
    fight.press(0, session::button::remove_cover, north);
    fight.run(1.6);
    EXPECT_EQ(fight.count(CueKind::launch), 1);
    EXPECT_EQ(fight.player(0).shield, 50 - damage);
  }
}

TEST(Grace, CancelsALungeInMotion) {
  Fight fight(lone("crawler", 12, "enemies.crawler.lunge_range = 9"));
  ASSERT_TRUE(fight.run_until([&] { return fight.enemy(0).action == Action::lunge; }, 3));
  fight.clear_records();
  fight.run(0.1);
  EXPECT_NEAR(fight.walked(0), 1.2, 0.01);
  break_sight(fight);
  EXPECT_EQ(fight.count(CueKind::cancel), 1);
  fight.clear_records();
  fight.run(3);
  EXPECT_EQ(fight.walked(0), 0);
  EXPECT_EQ(fight.player(0).shield, 50);
}

TEST(Grace, OfZeroStillCancels) {
  Fight fight(lone("spitter", 10, "enemies.spitter = {grace = 0, speed = 0}"));
  ASSERT_TRUE(fight.run_until_cue(CueKind::windup, 1));
  break_sight(fight);
  fight.run(2);
  EXPECT_EQ(fight.count(CueKind::cancel), 1);
  EXPECT_EQ(fight.count(CueKind::launch), 0);
}

/// Seat 0 hurts a crawler at (0, 10) and hides. The others stand by it.
Fight hurt_and_hide(const std::vector<Vec3>& bystanders) {
  Scene scene{.packs = "{members = [{type = 'crawler', at = [0, 0, 10], scripted = 0.1}]}",
              .tuning = "enemies.crawler.field_of_view = 360"};
  scene.players.insert(scene.players.end(), bystanders.begin(), bystanders.end());
  Fight fight(scene);
  fight.shoot(0, 0);
  break_sight(fight);
  fight.clear_records();
  return fight;
}

TEST(Grace, LetsAMeleeMemberStrikeWhoeverIsInReachWithoutMovingOrChangingTarget) {
  Fight fight = hurt_and_hide({{1.1F, 0, 10}});
  ASSERT_NEAR(fight.distance(0, 1), 1.1, 0.001);
  fight.run(1.7);
  EXPECT_EQ(fight.enemy(0).target, Seat{0});
  EXPECT_EQ(fight.walked(0), 0);
  EXPECT_EQ(fight.player(1).shield, 30);
  EXPECT_EQ(fight.player(0).shield, 50);
}

TEST(Grace, StrikesTheNearestWithTiesBySeat) {
  Fight fight = hurt_and_hide({{0, 0, 11.25F}, {1.125F, 0, 10}, {-1.125F, 0, 10}});
  fight.run(1.7);
  EXPECT_EQ(fight.player(1).shield, 50);
  EXPECT_EQ(fight.player(2).shield, 30);
  EXPECT_EQ(fight.player(3).shield, 50);
}

TEST(Grace, AllowsNoChaseAndNoLunge) {
  Fight fight = hurt_and_hide({{3.5F, 0, 10}});
  fight.run(1.7);
  EXPECT_EQ(fight.walked(0), 0);
  EXPECT_EQ(fight.count(CueKind::windup), 0);
  EXPECT_TRUE(fight.run_until([&] { return fight.player(1).shield == 30; }, 2))
      << "once the commitment is over";
}

TEST(Intent, AChangeOfTargetDropsTheRouteToTheOldOne) {
  Fight fight({.players = {{-20, 0, 0}, {20, 0, -4}},
               .packs = "{members = [{type = 'crawler', at = [0, 0, 10]}]}",
               .tuning = "enemies.crawler = {speed = 2, field_of_view = 360}"});
  fight.run(1);
  fight.shoot(1, 0);
  ASSERT_TRUE(fight.run_until([&] { return fight.enemy(0).target == Seat{1}; }, 2));
  const float before = fight.distance(0, 1);
  fight.run(0.1);
  EXPECT_NEAR(fight.distance(0, 1), before - 0.2, 0.01);
}

TEST(Advance, KeepsFormationAtTheSlowestPaceWhileStragglersCatchUpWithinABound) {
  Fight fight(
      {.players = {{28, 0, 28}},
       .packs = R"({members = [{type = "lobber", at = [-8, 0, -8]}, {type = "crawler", at = [-11, 0, -7]},
                                       {type = "crawler", at = [-22, 0, -25]}]})",
       .tuning = "enemies.crawler.sight_range = 0\nenemies.lobber.sight_range = 0"});
  fight.run(1.1);
  fight.clear_records();
  fight.run(2);
  EXPECT_NEAR(fight.walked(0), 2 * 3.6, 0.1);
  EXPECT_NEAR(fight.walked(1), 2 * 3.6, 0.1);
  EXPECT_NEAR(fight.walked(2), 2 * 5.5 * 1.25, 0.1);
  fight.run(7);
  EXPECT_LT(glm::distance(fight.enemy(2).position, fight.enemy(0).position), 8);
  EXPECT_GT(glm::distance(*fight.why(1).destination, *fight.why(2).destination), 2);
}

TEST(Advance, GoesOnToGuidanceWhenTheRememberedPlaceIsEmpty) {
  Fight fight({.players = {{-20, 0, 0}},
               .packs = "{members = [{type = 'crawler', at = [-20, 0, 25]}]}",
               .tuning = "enemies.crawler = {sight_range = 5, hearing = 0}"});
  fight.shoot(0, 0);
  fight.walk(0, {20, 0, -20});
  ASSERT_TRUE(fight.run_until([&] { return glm::distance(fight.enemy(0).position, {-20, 0, 0}) < 1; }, 6));
  EXPECT_TRUE(fight.run_until([&] { return fight.player(0).shield < 50; }, 14));
}

TEST(Gates, AStunStopsWalkingAndAttackingButNotTheIntent) {
  Fight walker(lone("crawler", 13));
  walker.run(0.2);
  walker.clear_records();
  walker.shoot(0, 0, 2);
  walker.run(1.45);
  EXPECT_EQ(walker.walked(0), 0);
  EXPECT_EQ(walker.enemy(0).intent, Intent::engage);
  walker.run(0.5);
  EXPECT_GT(walker.walked(0), 2);

  Fight shooter(lone("spitter", 10));
  shooter.run(0.2);
  shooter.shoot(0, 0, 2);
  shooter.run(2);
  EXPECT_EQ(shooter.count(CueKind::cancel), 1);
  EXPECT_EQ(shooter.count(CueKind::launch), 0);
}

TEST(Gates, AMemberKeepsItsSpacingFromEveryPlayer) {
  Fight fight({.players = {{0, 0, 0}, {0.5F, 0, 6}},
               .packs = "{members = [{type = 'crawler', at = [0, 0, 10]}]}",
               .tuning = "tactics.commitment = 60"});
  fight.shoot(0, 0);
  float nearest = 9;
  fight.after_tick = [&] { nearest = std::min(nearest, fight.distance(0, 1)); };
  EXPECT_TRUE(fight.run_until([&] { return fight.player(0).shield < 50; }, 4));
  EXPECT_GT(nearest, 0.79);
}

TEST(Boss, PursuesItsMemoryWhileItsPackHolds) {
  Fight fight(
      {.packs =
           R"({members = [{type = "matriarch", at = [0, 0, 28]}, {type = "crawler", at = [2, 0, 28]}]})"});
  fight.run(0.3);
  break_sight(fight);
  fight.clear_records();
  fight.run(2);
  EXPECT_NEAR(fight.walked(0), 2 * 4.6, 0.2);
  EXPECT_EQ(fight.walked(1), 0);
  EXPECT_TRUE(fight.run_until_cue(CueKind::hit, 8));
}

TEST(Script, IsNotInterruptedByEngageOrGrace) {
  Fight fight(lone("spitter", 10));
  must(fight.session.script(fight.enemy(0).id, Vec3{0, 0, 28}, Ticks{150}));
  fight.tick();
  ASSERT_EQ(fight.enemy(0).intent, Intent::engage);
  fight.run(2);
  EXPECT_EQ(fight.enemy(0).intent, Intent::cover_grace) << "it has turned its back";
  EXPECT_EQ(fight.why(0).layer, pack::Layer::self);
  fight.run(2.9);
  EXPECT_NEAR(fight.enemy(0).position.z, 28, 0.05);
  EXPECT_EQ(fight.count(CueKind::windup), 0);
  EXPECT_TRUE(fight.run_until_cue(CueKind::hit, 6));
}

TEST(Script, FromContentHoldsAMemberAtItsSpawn) {
  Fight fight({.packs = "{members = [{type = 'crawler', at = [0, 0, 10], scripted = 2}]}"});
  fight.run(2);
  EXPECT_EQ(fight.walked(0), 0);
  EXPECT_TRUE(fight.run_until_cue(CueKind::hit, 3));
}

}  // namespace
}  // namespace packraid::testing
