#include <gtest/gtest.h>

#include "tests/sim/session/fight/fight.hpp"
#include "tests/support/results.hpp"

namespace packraid::testing {
namespace {

using session::CueKind;

constexpr ParticipantId stranger{77};

/// Seat 0 has walked, looted, placed both its pieces and taken one blow. Seat 1 stands far off.
Fight after_a_blow(int damage) {
  Scene scene{.players = {{-3, 0, 0}, {0, 0, -20}},
              .packs = "{members = [{type = 'crawler', at = [0, 0, 1.2], scripted = 4}]}",
              .tuning = "enemies.crawler = {cooldown = 99, speed = 0, lunge_range = 0, damage = " +
                        std::to_string(damage) + "}",
              .mortal = true};
  scene.level.source.markers.containers = {{{1, 0, 0}, "", 1, {"a", "b", "c"}}};
  Fight fight(scene);
  fight.walk(0, {0, 0, 0});
  fight.run(1);
  fight.press(0, session::button::interact, {});
  for (const Vec3 toward : {Vec3{0, 1, -9}, Vec3{-9, 1, 0}}) {
    fight.hide(0, toward);
    fight.run(1.1);
  }
  EXPECT_TRUE(fight.run_until_cue(CueKind::hit, 3));
  return fight;
}

auto condition_of(const session::Player& player) {
  return std::tuple(player.down, player.health, player.shield, player.position);
}

TEST(Records, GoWithThePlayerToAnySeatHoweverLongItWasAway) {
  for (const int damage : {120, 200}) {
    for (const double seconds : {0.0, 40.0}) {
      Fight fight = after_a_blow(damage);
      const session::Player before = fight.player(0);
      ASSERT_EQ(before.score.items, 3);
      fight.session.leave(Seat{0});
      fight.run(seconds);
      must(fight.session.join(Seat{3}, participant_at(0)));
      fight.tick();
      EXPECT_EQ(condition_of(fight.player(3)), condition_of(before));
      EXPECT_EQ(fight.player(3).score, before.score);
    }
  }
}

TEST(Records, KeepThePlayersCoverAndItsLimit) {
  for (const ParticipantId who : {participant_at(0), stranger}) {
    Fight fight = after_a_blow(10);
    fight.session.leave(Seat{1});
    fight.session.leave(Seat{0});
    must(fight.session.join(Seat{1}, who));
    fight.run(3);
    fight.clear_records();
    fight.hide(1, {9, 1, 0});
    EXPECT_EQ(fight.count(CueKind::cover_placed), 1);
    ASSERT_EQ(fight.session.cover().size(), 2);
    EXPECT_EQ(fight.session.cover()[0].owner, Seat{1});
  }
}

TEST(Records, ANewIdentityTakesOverALeaversWoundsButNotItsScore) {
  for (const int damage : {120, 200}) {
    for (const ParticipantId who : {stranger, ParticipantId{}}) {
      Fight fight = after_a_blow(damage);
      const session::Player before = fight.player(0);
      fight.session.leave(Seat{0});
      must(fight.session.join(Seat{2}, who));
      EXPECT_EQ(condition_of(fight.player(2)), condition_of(before));
      EXPECT_EQ(fight.player(2).score, session::Score{});

      must(fight.session.join(Seat{3}, ParticipantId{78}));
      EXPECT_EQ(fight.player(3).health, 100) << "only one replaces the leaver";
      must(fight.session.join(Seat{0}, participant_at(0)));
      EXPECT_EQ(condition_of(fight.player(0)), condition_of(before));
      EXPECT_EQ(fight.player(0).score, before.score);
    }
  }
}

TEST(Records, OfLeaversAreInTheResultsUntilAReset) {
  Fight fight = after_a_blow(10);
  fight.session.leave(Seat{0});
  fight.session.end();
  const std::vector<session::PlayerResult> results = fight.session.results()->players;
  ASSERT_EQ(results.size(), 2);
  EXPECT_FALSE(results[0].left);
  EXPECT_TRUE(results[1].left);
  EXPECT_EQ(results[1].participant, participant_at(0));
  const auto [seat, score] = results[1];
  EXPECT_EQ(seat, Seat{0});
  EXPECT_EQ(score.items, 3);

  fight.session.reset();
  EXPECT_FALSE(fight.session.remembers(participant_at(0)));
  must(fight.session.join(Seat{0}, participant_at(0)));
  EXPECT_EQ(fight.player(0).score.items, 0);
}

TEST(Records, RefuseASecondSeatAndAnotherPlayersSeat) {
  Fight fight({.players = {{0, 0, 0}, {5, 0, 0}}});
  const std::uint64_t before = fight.session.hash();
  EXPECT_EQ(reason_of(fight.session.join(Seat{2}, participant_at(0))), "ALREADY_SEATED");
  EXPECT_EQ(reason_of(fight.session.join(Seat{0}, stranger)), "SEAT_TAKEN");
  EXPECT_EQ(fight.session.hash(), before);
}

TEST(Records, AreLimitedButThoseWithNoScoreMakeRoom) {
  Fight fight(dummy_at("[0, 0, 10]", "player.rejoin_delay = 0\nweapons.rifle.cooldown = 0.04"));
  for (std::uint32_t visitor = 1000; visitor < 1200; ++visitor) {
    must(fight.session.join(Seat{1}, {visitor}));
    fight.tick();
    fight.session.leave(Seat{1});
  }
  fight.session.leave(Seat{0});
  for (std::uint32_t shooter = 1; shooter <= session::max_participants; ++shooter) {
    must(fight.session.join(Seat{0}, {shooter}));
    fight.shoot(0, 0);
    ASSERT_EQ(fight.player(0).score.damage_dealt, 12);
    fight.session.leave(Seat{0});
  }
  EXPECT_EQ(reason_of(fight.session.join(Seat{0}, stranger)), "TOO_MANY_PLAYERS");
  must(fight.session.join(Seat{0}, {1}));
  EXPECT_EQ(fight.player(0).score.damage_dealt, 12);
}

}  // namespace
}  // namespace packraid::testing
