#include <gtest/gtest.h>

#include <limits>

#include "sim/session/movement.hpp"
#include "tests/sim/session/fight/fight.hpp"
#include "tests/support/results.hpp"

namespace packraid::testing {
namespace {

using session::CueKind;
using session::Input;
namespace button = session::button;

constexpr Seat first_seat{0};
constexpr float stride = 0.167F;  // 5 m a second, in whole millimetres.

void send(Fight& fight, std::uint32_t& sequence, int count, Input input) {
  for (int i = 0; i < count; ++i) {
    input.sequence = ++sequence;
    must(fight.session.submit(first_seat, input));
  }
}

TEST(Inputs, SentFasterOrLongerGainNothing) {
  Fight fight({});
  std::uint32_t sequence = 0;
  for (int tick = 0; tick < 30; ++tick) {
    send(fight, sequence, 3, {.move = {3e38F, 0}});
    fight.session.tick();
  }
  EXPECT_NEAR(fight.player(0).position.x, 30 * stride, 0.001);
  EXPECT_EQ(fight.player(0).last_input, 30);
}

TEST(Inputs, CatchUpAtMostSixHundredMillisecondsAfterAStall) {
  for (const auto& [stall, steps] : {std::pair{6, 7}, {90, 19}}) {
    Fight fight({});
    for (int tick = 0; tick < stall; ++tick) fight.session.tick();
    std::uint32_t sequence = 0;
    send(fight, sequence, 60, {.move = {1, 0}});
    fight.session.tick();
    EXPECT_NEAR(fight.player(0).position.x, steps * stride, 0.001);
  }
}

TEST(Inputs, ThatAreBadAreRefusedAndChangeNothing) {
  Fight fight({});
  std::uint32_t sequence = 0;
  send(fight, sequence, 1, {});
  const std::uint64_t before = fight.session.hash();
  const float nan = std::numeric_limits<float>::quiet_NaN();
  const auto refusal = [&](const Input& input, Seat seat = first_seat) {
    return reason_of(fight.session.submit(seat, input));
  };
  EXPECT_EQ(refusal({.sequence = 2, .move = {nan, 0}}), "BAD_INPUT");
  EXPECT_EQ(refusal({.sequence = 2, .aim = {0, std::numeric_limits<float>::infinity(), 0}}), "BAD_INPUT");
  EXPECT_EQ(refusal({.sequence = 2, .viewed_fraction = nan}), "BAD_INPUT");
  EXPECT_EQ(refusal({.sequence = 2, .weapon = 3}), "BAD_INPUT");
  EXPECT_EQ(refusal({.sequence = 1}), "STALE_INPUT");
  EXPECT_EQ(refusal({.sequence = 2}, Seat{1}), "NOT_JOINED");
  EXPECT_EQ(reason_of(fight.session.join(Seat{4})), "BAD_SEAT");
  EXPECT_EQ(reason_of(fight.session.set_enabled(EntityId{99}, false)), "NO_SUCH_ENEMY");
  EXPECT_EQ(fight.session.hash(), before);
  send(fight, sequence, session::max_waiting_inputs - 1, {});
  EXPECT_EQ(refusal({.sequence = 999}), "TOO_MANY_INPUTS");
}

TEST(Movement, OnTheNavmeshIsStoppedByWallsAndPredictedExactlyByTheFreeFunction) {
  Fight fight({.level = open_field().box({3, 0, -9}, {4, 3, 9}), .tuning = "movement.enabled = false"});
  world::NavPoint predicted =
      fight.session.terrain().project(session::player_agent, fight.player(0).position).value();
  fight.hands(0).move = {0.9F, 0.3F};
  for (int tick = 0; tick < 60; ++tick) {
    fight.tick();
    predicted = session::step_player(fight.session.terrain(), fight.session.rules().player, predicted,
                                     fight.hands(0).move);
    ASSERT_EQ(fight.player(0).position, predicted.position);
  }
  EXPECT_LT(predicted.position.x, 2.7);
  EXPECT_GT(predicted.position.z, 2.5);
}

TEST(Weapons, FireAtTheirOwnRateEvenWhileCatchingUp) {
  Fight fight(dummy_at("[0, 0, 10]"));
  std::uint32_t sequence = 0;
  for (int batch = 0; batch < 6; ++batch) {
    for (int tick = 0; tick < 9; ++tick) fight.session.tick();
    send(fight, sequence, 10, {.aim = {0, 0, 1e-30F}, .buttons = button::fire});
    fight.session.tick();
  }
  EXPECT_EQ(fight.enemy(0).health, 1000 - 10 * 12);
  EXPECT_EQ(fight.player(0).score.damage_dealt, 120);
}

TEST(Weapons, AreStoppedByWallsAndRangeAndScatterWithDistance) {
  const auto damage = [](const std::string& at, std::uint8_t weapon) {
    Scene scene = dummy_at(at);
    scene.level.box({5, 0, -2}, {6, 3, 2});
    Fight fight(scene);
    fight.shoot(0, 0, weapon);
    return 1000 - fight.enemy(0).health;
  };
  EXPECT_EQ(damage("[0, 0, 20]", 0), 12);
  EXPECT_EQ(damage("[10, 0, 0]", 0), 0);
  EXPECT_EQ(damage("[0, 0, 2]", 1), 8 * 9);
  EXPECT_LT(damage("[0, 0, 14]", 1), 4 * 9);
  EXPECT_EQ(damage("[0, 0, 20]", 1), 0);
}

TEST(Shots, AreJudgedAgainstWhatTheShooterSawUpToSixHundredMillisecondsAgo) {
  const auto hits = [](int age, bool rewinds) {
    Fight fight({.packs = "{orders = 'guard', members = [{type = 'spitter', at = [-10, 0, 10]}]}"});
    must(fight.session.script(fight.enemy(0).id, Vec3{20, 0, 10}, Ticks{300}));
    fight.run(1);
    const Vec3 seen = fight.enemy(0).position + Vec3{0, 1, 0};
    if (rewinds) fight.hands(0).viewed_tick = fight.session.now();
    fight.run((age - 1) / 30.0);
    fight.press(0, button::fire, seen);
    return fight.enemy(0).health < 48;
  };
  EXPECT_TRUE(hits(10, true));
  EXPECT_FALSE(hits(10, false));
  EXPECT_TRUE(hits(18, true));
  EXPECT_FALSE(hits(26, true));
}

TEST(Shield, TakesDamageFirstAndRechargesAfterAPause) {
  Fight fight({.packs = "{members = [{type = 'crawler', at = [0, 0, 1.2]}]}",
               .tuning = "enemies.crawler = {damage = 70, cooldown = 99}",
               .mortal = true});
  ASSERT_TRUE(fight.run_until_cue(CueKind::hit, 1));
  fight.run(5);
  EXPECT_EQ(fight.player(0).shield, 0);
  fight.run(2);
  EXPECT_EQ(fight.player(0).shield, 20);
  fight.run(9);
  EXPECT_EQ(fight.player(0).shield, 50);
  EXPECT_EQ(fight.player(0).health, 80);
}

TEST(Down, APlayerCannotActUntilRevivedByAnUnbrokenHold) {
  Fight fight({.players = {{0, 0, 0}, {0, 0, -4}},
               .packs = "{members = [{type = 'crawler', at = [0, 0, 1.2]}]}",
               .tuning = "enemies.crawler = {damage = 200, cooldown = 99, speed = 0}",
               .mortal = true});
  ASSERT_TRUE(fight.run_until_cue(CueKind::down, 1));
  fight.hands(0) = {.move = {1, 0}, .buttons = button::fire};
  fight.hands(1).buttons = button::interact;
  fight.run(3);
  EXPECT_TRUE(fight.player(0).down) << "the helper is too far away";
  EXPECT_EQ(fight.player(0).position.x, 0);
  EXPECT_EQ(fight.count(CueKind::shot), 0);

  fight.walk(1, {0, 0, -1});
  fight.run(1.5);
  fight.hands(1).buttons = 0;
  fight.run(1);
  fight.hands(1).buttons = button::interact;
  const double began = fight.seconds();
  ASSERT_TRUE(fight.run_until_cue(CueKind::revive, 3));
  EXPECT_NEAR(fight.seconds() - began, 2, 0.01);
  EXPECT_EQ(fight.player(0).health, 50);
  fight.run(1);
  EXPECT_NEAR(fight.player(0).position.x, 30 * stride, 0.01);
}

}  // namespace
}  // namespace packraid::testing
