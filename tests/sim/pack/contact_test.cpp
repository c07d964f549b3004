#include "sim/pack/internal/contact.hpp"

#include <gtest/gtest.h>

#include <type_traits>

#include "tests/sim/session/fight/fight.hpp"
#include "tests/support/results.hpp"

namespace packraid::testing {
namespace {

using pack::Intent;
using pack::Look;
using session::CueKind;

static_assert(!std::is_constructible_v<pack::Contact, Seat, Vec3, Vec3>, "only sight makes contact");

const std::string turrets = "enemies.spitter.speed = 0\n";

TEST(Contact, NeedsRangeViewAndAClearLineAndMissesAreRecorded) {
  Fight fight({.level = open_field().box({8, 0, -3}, {9, 4, 3}),
               .packs = R"({orders = "guard", members = [{type = "spitter", at = [0, 0, 10]}]},
                           {orders = "guard", members = [{type = "spitter", at = [0, 0, -16]}]},
                           {orders = "guard", members = [{type = "spitter", at = [-10, 0, 0], facing = [-1, 0, 0]}]},
                           {orders = "guard", members = [{type = "spitter", at = [12, 0, 0]}]})",
               .tuning = turrets + "enemies.spitter.sight_range = 15"});
  fight.run(3);
  const std::array looks{Look::seen, Look::out_of_range, Look::out_of_view, Look::blocked};
  for (int i = 0; i < 4; ++i) {
    EXPECT_EQ(fight.why(i).looks.at(0).look, looks.at(i));
    EXPECT_EQ(fight.count(CueKind::launch, i), i == 0 ? 3 : 0);
  }
  EXPECT_EQ(fight.player(0).shield, 50 - 3 * 6);
}

TEST(Contact, IsALineInThreeDimensions) {
  Fight fight(
      {.level = open_field().box({-8, 0, 8}, {8, 1.3F, 8.5F}),
       .packs =
           R"({members = [{type = "crawler", at = [-2, 0, 10]}, {type = "spitter", at = [2, 0, 10]}]})"});
  fight.tick();
  EXPECT_EQ(fight.why(0).looks.at(0).look, Look::blocked);
  EXPECT_EQ(fight.why(1).looks.at(0).look, Look::seen);
}

TEST(Contact, UnderSharedEngageOnlyMembersWithTheirOwnSightFire) {
  Fight fight(
      {.level = open_field().box({3, 0, 5}, {12, 4, 6}),
       .packs = R"({members = [{type = "spitter", at = [0, 0, 10]}, {type = "spitter", at = [8, 0, 10]}]})",
       .tuning = turrets});
  fight.run(5);
  EXPECT_EQ(fight.enemy(1).intent, Intent::engage);
  EXPECT_EQ(fight.why(1).knowledge, pack::Knowledge::report);
  EXPECT_EQ(fight.count(CueKind::launch, 0), 6);
  EXPECT_EQ(fight.count(CueKind::windup, 1), 0);
}

TEST(Contact, SoundDamageAndGuidanceSteerABlindMemberButNeverLetItStrike) {
  for (const std::string source : {"sound", "damage", "guidance"}) {
    Fight fight({.players = {{4, 0, 4}},
                 .packs = std::string("{members = [{type = 'crawler', at = [4, 0, 16]}], orders = ") +
                          (source == "guidance" ? "'hunt'}" : "'guard'}"),
                 .tuning = "enemies.crawler.sight_range = 0"});
    if (source == "sound") fight.press(0, session::button::fire, {4, 1, -9});
    if (source == "damage") fight.shoot(0, 0, 2);
    fight.run(1.2);
    EXPECT_EQ(name_of(fight.why(0).knowledge), source);
    EXPECT_TRUE(fight.run_until([&] { return fight.distance(0, 0) < 1.4; }, 6)) << source;
    fight.run(3);
    EXPECT_EQ(fight.count(CueKind::windup), 0) << source;
  }
}

TEST(Contact, FootstepsAreHeardOnlyNearby) {
  Fight fight({.packs = R"({orders = "guard", members = [{type = "crawler", at = [0, 0, 7]}]},
                           {orders = "guard", members = [{type = "crawler", at = [0, 0, -12]}]})",
               .tuning = "enemies.crawler.sight_range = 0"});
  fight.run(1);
  EXPECT_EQ(fight.walked(0), 0);
  fight.walk(0, {2, 0, 0});
  fight.run(3);
  EXPECT_GT(fight.walked(0), 5);
  EXPECT_EQ(fight.walked(1), 0);
}

Scene turret_and(std::vector<Vec3> players) {
  return {.players = std::move(players),
          .packs = "{members = [{type = 'spitter', at = [0, 0, 10]}]}",
          .tuning = turrets + "enemies.spitter.health = 1000\nenemies.spitter.cooldown = 1.2"};
}

TEST(Target, IsTheNearestSeenWithTiesBySeat) {
  Fight nearest(turret_and({{-4, 0, 0}, {3, 0, 0}}));
  nearest.run(1.5);
  EXPECT_EQ(nearest.player(0).shield, 50);
  EXPECT_LT(nearest.player(1).shield, 50);

  Fight tied(turret_and({{0, 0, -9}, {4, 0, 0}, {-4, 0, 0}}));
  tied.run(1.5);
  EXPECT_LT(tied.player(1).shield, 50);
  EXPECT_EQ(tied.player(2).shield, 50);
}

TEST(Target, IsKeptForTwoSecondsAndThenIsTheLatestAttacker) {
  Fight fight(turret_and({{0, 0, 3}, {6, 0, 0}, {-5, 0, 0}}));
  fight.tick();
  fight.shoot(2, 0);
  fight.shoot(1, 0);
  ASSERT_TRUE(fight.run_until([&] { return fight.enemy(0).target != Seat{0}; }, 3));
  EXPECT_EQ(fight.session.now(), Ticks{61});
  fight.run(2);
  EXPECT_LT(fight.player(1).shield, 50);
  EXPECT_EQ(fight.player(2).shield, 50);
}

TEST(Target, RenewsTheCommitmentByHurtingAMember) {
  Fight fight(turret_and({{0, 0, 3}, {6, 0, 0}}));
  fight.run(1.5);
  fight.shoot(0, 0);
  fight.shoot(1, 0);
  ASSERT_TRUE(fight.run_until([&] { return fight.enemy(0).target == Seat{1}; }, 3));
  EXPECT_NEAR(fight.seconds(), 3.55, 0.1);
}

TEST(Contact, OfADeadOrDisabledMemberIsWithdrawn) {
  for (const bool killed : {true, false}) {
    Fight fight(
        {.level = open_field().box({3, 0, 5}, {25, 4, 6}),
         .packs = R"({members = [{type = "scout", at = [0, 0, 10]}, {type = "crawler", at = [20, 0, 9]}]})",
         .tuning = "enemies.scout = {base = 'spitter', speed = 0, health = 1}"});
    fight.run(0.35);
    ASSERT_GT(fight.walked(1), 0.5);
    if (!killed) must(fight.session.set_enabled(fight.enemy(0).id, false));
    fight.clear_records();
    if (killed) fight.shoot(0, 0);
    fight.run(2);
    EXPECT_EQ(fight.walked(1), 0);
    EXPECT_EQ(fight.count(CueKind::launch), 0);
  }
}

TEST(Contact, APlayerWhoIsGoneIsDroppedBeforeAnyoneMoves) {
  for (const std::string type : {"crawler", "matriarch", "blind"}) {
    for (const bool leaves : {true, false}) {
      Fight fight({.packs = "{at = [0, 0, 25], members = [{count = 3, type = '" + type + "'}]}",
                   .tuning = "enemies.blind = {base = 'crawler', sight_range = 0}"});
      fight.run(2);
      ASSERT_GT(fight.walked(0), 3);
      leaves ? fight.session.leave(Seat{0}) : fight.session.disconnect(Seat{0});
      EXPECT_FALSE(fight.enemy(0).target);
      EXPECT_EQ(fight.enemy(0).contacts, 0);
      EXPECT_FALSE(fight.why(0).guidance);
      fight.clear_records();
      fight.run(6);
      EXPECT_EQ(fight.walked(0) + fight.walked(1) + fight.walked(2), 0) << type;
    }
  }
}

TEST(Contact, ADownedPlayerIsLeftForTheNextAtOnce) {
  Fight fight({.players = {{0, 0, 0}, {12, 0, 8}},
               .packs = "{members = [{type = 'crawler', at = [0, 0, 3]}]}",
               .tuning = "enemies.crawler.damage = 150\nenemies.crawler.field_of_view = 360",
               .mortal = true});
  ASSERT_TRUE(fight.run_until_cue(CueKind::down, 3));
  fight.tick();
  EXPECT_EQ(fight.enemy(0).target, Seat{1});
  EXPECT_TRUE(fight.run_until_cue(CueKind::down, 6));
}

Scene blind_hunter(std::vector<Vec3> players) {
  return {.players = std::move(players),
          .packs = "{members = [{type = 'crawler', at = [-25, 0, -25]}]}",
          .tuning = "enemies.crawler = {sight_range = 0, hearing = 0, speed = 2}"};
}

TEST(Guidance, IsTheCellAndNeverThePositionAndThereIsNoneAtSpawn) {
  Fight one(blind_hunter({{17, 0, 9}}));
  Fight other(blind_hunter({{23, 0, 15}}));
  one.run(1);
  EXPECT_FALSE(one.why(0).guidance);
  EXPECT_EQ(one.walked(0), 0);
  one.run(4);
  other.run(5);
  EXPECT_EQ(one.why(0).guidance->centre, Vec3(20, 0, 12));
  EXPECT_NEAR(one.walked(0), 8, 0.2);
  EXPECT_EQ(one.enemy(0).position, other.enemy(0).position);
}

TEST(Guidance, IsRefreshedEverySecond) {
  Fight fight(blind_hunter({{15, 0, 9}}));
  fight.run(1.1);
  fight.walk(0, {17, 0, 9});
  ASSERT_TRUE(fight.run_until([&] { return fight.why(0).guidance->centre.x == 20; }, 2));
  EXPECT_EQ(fight.session.now(), Ticks{61});
}

TEST(Guidance, MovesToTheNextLivingPlayerEveryFourSeconds) {
  Fight fight(blind_hunter({{20, 0, -25}, {9, 0, 9}, {-25, 0, 20}}));
  fight.session.disconnect(Seat{1});
  fight.run(1);
  for (const int seat : {0, 2, 0}) {
    const float before = fight.distance(0, seat);
    for (int tick = 0; tick < 120; ++tick) {
      fight.tick();
      ASSERT_EQ(fight.why(0).guidance->seat.value, seat);
    }
    EXPECT_LT(fight.distance(0, seat), before - 7);
  }
}

TEST(Guidance, BetweenTwoSilentPlayersDoesNotKeepAPackPacingForEver) {
  Fight fight({.players = {{-27, 0, -27}, {27, 0, 27}},
               .packs = "{members = [{type = 'crawler', at = [3, 0, 3]}]}",
               .tuning = "enemies.crawler = {sight_range = 6, speed = 3}"});
  EXPECT_TRUE(fight.run_until_cue(CueKind::hit, 60));
}

}  // namespace
}  // namespace packraid::testing
