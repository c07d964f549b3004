#include <gtest/gtest.h>

#include "tests/sim/session/fight/fight.hpp"

namespace packraid::testing {
namespace {

/// A wall along z = -3, with a door at x = 0. A dummy stands behind it.
Scene behind_a_door(bool open, const std::string& tuning = "") {
  Scene scene = dummy_at("[0, 0, -8]", tuning);
  scene.level = LevelBuilder().floor({-10, -10}, {10, 10});
  scene.level.box({-10, 0, -3.2F}, {-1, 3, -2.8F}).box({1, 0, -3.2F}, {10, 3, -2.8F});
  scene.level.source.markers.doors.push_back({{{0, 0, -3}, {2, 3, 0.2F}}, "gate", open});
  return scene;
}

void push_north(Fight& fight, double seconds) {
  fight.hands(0).move = {0, -1};
  fight.run(seconds);
  fight.hands(0).move = {};
}

void press_interact(Fight& fight, int seat = 0) {
  fight.press(seat, session::button::interact, {0, 1, -3});
  fight.tick();
}

TEST(Doors, AShutDoorStopsWalksAndShotsUntilAPlayerOpensIt) {
  for (const std::string tuning : {"", "movement.enabled = false"}) {
    Fight fight(behind_a_door(false, tuning));
    press_interact(fight);  // From too far.
    push_north(fight, 1);
    EXPECT_GT(fight.player(0).position.z, -2.6) << tuning;
    fight.shoot(0, 0);
    EXPECT_EQ(fight.enemy(0).health, 1000);

    press_interact(fight);
    fight.run(0.3);
    fight.shoot(0, 0);
    EXPECT_LT(fight.enemy(0).health, 1000);
    push_north(fight, 0.5);
    EXPECT_LT(fight.player(0).position.z, -4.5) << tuning;
  }
}

TEST(Doors, HoldingTheButtonSwingsADoorOnce) {
  Fight fight(behind_a_door(false));
  push_north(fight, 0.3);
  fight.hands(0).buttons = session::button::interact;
  fight.run(2);
  EXPECT_EQ(fight.count(session::CueKind::door_opened), 1);
  EXPECT_EQ(fight.count(session::CueKind::door_shut), 0);
}

TEST(Doors, NoneShutsOnAPlayer) {
  Scene scene = behind_a_door(true);
  scene.players = {{0, 0, -3}, {0, 0, -1.5F}};
  Fight fight(scene);
  press_interact(fight, 1);
  EXPECT_TRUE(fight.session.terrain().line_of_sight({0, 1, 0}, {0, 1, -6}));
  push_north(fight, 0.3);
  press_interact(fight, 1);
  EXPECT_FALSE(fight.session.terrain().line_of_sight({0, 1, 0}, {0, 1, -6}));
}

TEST(Doors, NoneIsWorkedThroughAWall) {
  Scene scene = behind_a_door(false);
  scene.level.box({-3, 0, -2.2F}, {3, 3, -2.1F});
  scene.players = {{0, 0, -1.5F}};
  Fight fight(scene);
  press_interact(fight);
  EXPECT_EQ(fight.count(session::CueKind::door_opened), 0);
}

TEST(Doors, ADoorIsNoCoverToTakeAwayAndAResetShutsItAgain) {
  Fight fight(behind_a_door(false));
  push_north(fight, 1);
  fight.press(0, session::button::remove_cover, {0, 1, -3});
  push_north(fight, 1);
  EXPECT_GT(fight.player(0).position.z, -2.6);
  press_interact(fight);
  fight.session.reset();
  push_north(fight, 2);
  EXPECT_GT(fight.player(0).position.z, -2.6);
}

}  // namespace
}  // namespace packraid::testing
