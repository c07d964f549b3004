#include <fmt/core.h>
#include <gtest/gtest.h>

#include "content/levels/level_file.hpp"
#include "tests/sim/session/fight/fight.hpp"
#include "tests/support/results.hpp"
#include "tests/support/scratch.hpp"

namespace packraid::testing {
namespace {

using session::CueKind;
namespace button = session::button;

TEST(Cover, BlocksMovementAndShotsUntilItIsRemoved) {
  Fight fight(dummy_at("[0, 0, 10]"));
  fight.hide(0, {0, 1, 5});
  fight.shoot(0, 0);
  fight.hands(0).move = {0, 1};
  fight.run(1);
  EXPECT_LT(fight.player(0).position.z, 1);
  EXPECT_EQ(fight.enemy(0).health, 1000);
  fight.press(0, button::remove_cover, {0, 1, 5});
  fight.shoot(0, 0);
  fight.run(1);
  EXPECT_GT(fight.player(0).position.z, 5);
  EXPECT_EQ(fight.enemy(0).health, 988);
}

TEST(Cover, StopsBoltsInFlightAndIsLimitedForEachPlayer) {
  Fight fight({.packs = "{members = [{type = 'spitter', at = [0, 0, 12]}]}"});
  ASSERT_TRUE(fight.run_until_cue(CueKind::launch, 1));
  fight.hide(0, {0, 1, 5});
  fight.run(1);
  EXPECT_EQ(fight.count(CueKind::impact), 1);
  EXPECT_EQ(fight.player(0).shield, 50);
  for (const float x : {5.0F, -5.0F}) {
    fight.hide(0, {x, 1, 0});
    fight.run(1);
  }
  ASSERT_EQ(fight.session.cover().size(), 2);
  EXPECT_TRUE(fight.session.terrain().line_of_sight({0, 1, 0}, {0, 1, 9})) << "the oldest piece has gone";
}

TEST(Cover, OfTheLevelCanBeRemovedUnlessItIsFixed) {
  const Scratch folder;
  content::Problems problems;
  const std::string text =
      "mesh = 'a.obj'\ncover = [{position = [0, 0, 1], fixed = true}, {position = [0, 0, -1.5]}]";
  Scene scene;
  scene.level.source.markers =
      content::read_level_file(folder.write("a.toml", text), problems).source.markers;
  must(problems.status());
  Fight fight(scene);
  fight.hands(0).buttons = button::remove_cover;
  fight.run(3);
  EXPECT_FALSE(fight.session.terrain().line_of_sight({0, 1, 0}, {0, 1, 9}));
  EXPECT_TRUE(fight.session.terrain().line_of_sight({0, 1, 0}, {0, 1, -9}))
      << "though it was not the nearest";
}

TEST(Cover, IsNotPlacedOnAPlayerOrAnEnemyAndTheAttemptCostsNoPiece) {
  Scene scene = dummy_at("[1.5, 0, 0]", "cover.per_player = 1");
  scene.players = {{0, 0, 0}, {0, 0, 1.5}};
  Fight fight(scene);
  for (const Vec3 toward : {Vec3{-9, 1, 0}, Vec3{0, 1, 9}, Vec3{9, 1, 0}}) {
    fight.hide(0, toward);
    fight.run(1.1);
  }
  ASSERT_EQ(fight.session.cover().size(), 1);
  EXPECT_NEAR(fight.session.cover()[0].box.position.x, -1.5, 0.01);
}

/// A pack that stands for five seconds, and then hunts.
std::string late_hunters(const std::string& type) {
  return fmt::format("{{at = [0, 0, 20], members = [{{type = '{}', count = 2, scripted = 5}}]}}", type);
}

TEST(Cover, PlacedWhereAPlayerThenComesBackDoesNotHideIt) {
  Fight fight({.players = {{0, 0, 0}, {0, 0, 1.5}}, .packs = late_hunters("crawler")});
  fight.session.leave(Seat{1});
  fight.hide(0, {0, 1, 9});
  ASSERT_EQ(fight.session.cover().size(), 1);
  must(fight.session.join(Seat{1}, participant_at(1)));
  fight.session.disconnect(Seat{0});
  EXPECT_TRUE(fight.run_until_cue(CueKind::hit, 20));
}

TEST(Cover, ThatBoxesPlayersInFallsHoweverFastTheyRebuildIt) {
  for (const std::string type : {"crawler", "spitter", "matriarch"}) {
    Fight fight({.players = std::vector<Vec3>(4, {0, 0, 0}),
                 .packs = late_hunters(type),
                 .tuning = "cover.per_player = 1"});
    const std::array sides{Vec3{1, 0, 0}, Vec3{-1, 0, 0}, Vec3{0, 0, 1}, Vec3{0, 0, -1}};
    for (int seat = 0; seat < 4; ++seat)
      fight.hands(seat) = {.aim = sides[seat], .buttons = button::place_cover};
    fight.tick();
    ASSERT_EQ(fight.count(CueKind::cover_placed), 4);
    EXPECT_TRUE(fight.run_until_cue(CueKind::hit, 28)) << type;
  }
}

/// The player stands in a dead end, two metres wide, that opens toward the pack.
Scene dead_end(const std::string& type) {
  return {
      .level =
          open_field().box({-3, 0, -3}, {-1, 4, 6}).box({1, 0, -3}, {3, 4, 6}).box({-3, 0, -5}, {3, 4, -3}),
      .packs = late_hunters(type)};
}

TEST(Cover, ThatClosesTheOnlyWayToAPlayerFallsAndOtherCoverStays) {
  Fight fight(dead_end("crawler"));
  fight.hide(0, {0, 1, -9});
  fight.run(1.1);
  fight.hide(0, {0, 1, 9});
  ASSERT_EQ(fight.count(CueKind::cover_placed), 2);
  const double closed = fight.seconds();
  ASSERT_TRUE(fight.run_until_cue(CueKind::cover_removed, 20));
  EXPECT_NEAR(fight.seconds() - closed, 5, 0.2);
  EXPECT_TRUE(fight.run_until_cue(CueKind::hit, 20));
  ASSERT_EQ(fight.session.cover().size(), 1);
  EXPECT_LT(fight.session.cover()[0].box.position.z, 0);
}

TEST(Cover, StaysWhenItIsTheLevelThatKeepsEnemiesOut) {
  Scene scene = dead_end("crawler");
  scene.level.source.markers.cover = {{.position = {0, 0, 5}, .size = {3, 2, 0.5}}};
  Fight fight(scene);
  fight.hide(0, {0, 1, 9});
  fight.run(8);
  EXPECT_EQ(fight.session.cover().size(), 2);
}

}  // namespace
}  // namespace packraid::testing
