#include "sim/session/scaling.hpp"

#include <gmock/gmock.h>

#include <limits>

#include "tests/sim/session/fight/fight.hpp"
#include "tests/support/results.hpp"

namespace packraid::testing {
namespace {

using session::CueKind;
using session::Loadout;
using session::PartyScale;
using session::Phase;
using ::testing::ElementsAre;

/// The scene with a party scaling, and a player for each loadout.
Fight party_in(Scene scene, const std::vector<Loadout>& loadouts, std::vector<PartyScale> scaling = {}) {
  scene.mortal = true;
  const Fight model(scene);
  session::RunPlan plan = model.session.plan();
  plan.party_scaling = std::move(scaling);
  const auto players = static_cast<int>(loadouts.size());
  Fight fight({model.session.rules(), plan, 1}, players);
  for (int seat = 0; seat < players; ++seat)
    must(fight.session.join(seat_at(seat), participant_at(seat), loadouts[seat]));
  return fight;
}

/// A crawler that strikes seat 0 once. Seat 1 is out of its reach, but can revive.
Scene one_blow_of(int damage) {
  return {.players = {{0, 0, 0}, {0, 0, -1.8F}, {9, 0, -9}},
          .packs = "{members = [{type = 'crawler', at = [0, 0, 1.2]}]}",
          .tuning = "enemies.crawler = {cooldown = 999, speed = 0, lunge_range = 0, damage = " +
                    std::to_string(damage) + "}"};
}

std::pair<int, int> health_and_shield(const Fight& fight, int seat) {
  return {fight.player(seat).health, fight.player(seat).shield};
}

std::vector<int> amounts_of(const Fight& fight, CueKind kind) {
  std::vector<int> amounts;
  for (const session::Cue& cue : fight.cues) {
    if (cue.kind == kind) amounts.push_back(cue.amount);
  }
  return amounts;
}

/// The health that seat 0's rifle takes from enemy 0.
int damage_of_shots(Fight& fight, int shots) {
  fight.tick();
  const int before = fight.enemy(0).health;
  for (int shot = 0; shot < shots; ++shot) {
    fight.shoot(0, 0);
    fight.run(0.3);
  }
  return before - fight.enemy(0).health;
}

TEST(Loadouts, GiveTheirHealthAndShieldAtTheStartAfterRechargingAndAfterAReset) {
  Fight fight = party_in(one_blow_of(130), {{.health_percent = 150, .shield_percent = 200}});
  EXPECT_EQ(health_and_shield(fight, 0), std::pair(150, 100));
  ASSERT_TRUE(fight.run_until_cue(CueKind::hit, 3));
  EXPECT_EQ(health_and_shield(fight, 0), std::pair(120, 0));
  fight.run(20);
  EXPECT_EQ(health_and_shield(fight, 0), std::pair(120, 100));
  fight.session.reset();
  EXPECT_EQ(health_and_shield(fight, 0), std::pair(150, 100));
}

TEST(Loadouts, GiveTheirHealthOnTheNextStage) {
  const Fight model({.mortal = true});
  session::RunPlan plan = model.session.plan();
  plan.stages.push_back(plan.stages.front());
  plan.stages.front().goal = session::Goal::cleared;
  Fight fight({model.session.rules(), plan, 1}, 1);
  must(fight.session.join(Seat{0}, participant_at(0), {.health_percent = 150, .shield_percent = 0}));
  fight.tick();
  ASSERT_EQ(fight.session.stage(), 1);
  EXPECT_EQ(health_and_shield(fight, 0), std::pair(150, 0));
}

TEST(Loadouts, ScaleTheHealthOfARevival) {
  Fight fight = party_in(one_blow_of(500), {{.health_percent = 20}, {}});
  ASSERT_TRUE(fight.run_until_cue(CueKind::down, 3));
  fight.hands(1).buttons = session::button::interact;
  ASSERT_TRUE(fight.run_until_cue(CueKind::revive, 3));
  EXPECT_EQ(fight.player(0).health, 10);
}

TEST(Loadouts, AWeaponThatIsNotCarriedIsNotRefusedAndTheCarriedOneFires) {
  Fight fight = party_in(dummy_at("[0, 0, 5]"), {{.weapons = 0b100, .damage_percent = 200}});
  fight.tick();
  fight.shoot(0, 0, 0);
  EXPECT_THAT(amounts_of(fight, CueKind::shot), ElementsAre(2));
  EXPECT_EQ(fight.enemy(0).health, 1000 - 8);
  EXPECT_EQ(fight.count(CueKind::stun), 1);
}

TEST(Loadouts, CannotBeChangedOncePlayHasBegunEvenByLeaving) {
  const Loadout first{.damage_percent = 50};
  Fight fight = party_in(dummy_at("[0, 0, 5]"), {first});
  fight.tick();
  must(fight.session.join(Seat{0}, participant_at(0), {.damage_percent = 1000}));
  fight.session.leave(Seat{0});
  must(fight.session.join(Seat{0}, participant_at(0), {.damage_percent = 1000}));
  EXPECT_EQ(damage_of_shots(fight, 1), 6);
}

TEST(Loadouts, ALeaversWoundsPassOnAsAShare) {
  Fight fight = party_in(one_blow_of(100), {{.health_percent = 200, .shield_percent = 0}});
  ASSERT_TRUE(fight.run_until_cue(CueKind::hit, 3));
  fight.session.leave(Seat{0});
  must(fight.session.join(Seat{0}, ParticipantId{9}, {}));
  EXPECT_EQ(health_and_shield(fight, 0), std::pair(50, 0));
}

TEST(Loadouts, ThatAreOutOfRangeAreRefusedAndChangeNothing) {
  Fight fight({});
  const std::uint64_t before = fight.session.hash();
  for (const Loadout& bad : {Loadout{.weapons = 0}, Loadout{.weapons = 0b1000}, Loadout{.health_percent = 0},
                             Loadout{.shield_percent = -1}, Loadout{.damage_percent = 1001}}) {
    EXPECT_EQ(reason_of(fight.session.join(Seat{1}, participant_at(1), bad)), "BAD_REQUEST");
  }
  EXPECT_EQ(fight.session.hash(), before);
  must(fight.session.join(Seat{0}, participant_at(0), {.damage_percent = 1000}));
  EXPECT_NE(fight.session.hash(), before);
}

TEST(ScaledPoints, NeitherVanishNorOverflow) {
  constexpr int largest = std::numeric_limits<int>::max();
  EXPECT_EQ(session::scale_points(6, 1), 1);
  EXPECT_EQ(session::scale_points(0, 1000), 0);
  EXPECT_EQ(session::scale_points(largest, 1000), largest);
}

TEST(HeldStart, KeepsPlayFromBeginningThroughAReset) {
  Fight fight(one_blow_of(10));
  fight.session.hold_start(true);
  fight.run(2);
  fight.session.reset();
  fight.run(2);
  EXPECT_EQ(fight.count(CueKind::hit), 0);
  fight.session.hold_start(false);
  EXPECT_TRUE(fight.run_until_cue(CueKind::hit, 2));
}

TEST(Standings, AreTheResultsThatEndingNowGives) {
  Fight fight = party_in(dummy_at("[0, 0, 5]"), {{}, {}});
  ASSERT_EQ(damage_of_shots(fight, 1), 12);
  fight.session.leave(Seat{0});
  const session::Results standings = fight.session.standings();
  EXPECT_EQ(standings.outcome, Phase::playing);
  ASSERT_EQ(standings.players.size(), 2);
  EXPECT_TRUE(standings.players[1].left);
  EXPECT_EQ(standings.players[1].score.damage_dealt, 12);
  fight.session.end();
  fight.run(1);
  EXPECT_EQ(fight.session.standings().duration, standings.duration);
}

TEST(PartyScaling, LosesNothingToRoundingAndEveryHitStillHurts) {
  Fight tough = party_in(dummy_at("[0, 0, 5]"), {{}}, {{.enemy_health = 250}});
  EXPECT_EQ(damage_of_shots(tough, 5), 24);
  EXPECT_THAT(amounts_of(tough, CueKind::hit), ElementsAre(4, 5, 5, 5, 5));
  EXPECT_EQ(tough.player(0).score.damage_dealt, 24);

  Fight toughest = party_in(dummy_at("[0, 0, 5]"), {{.damage_percent = 1}}, {{.enemy_health = 10'000}});
  EXPECT_EQ(damage_of_shots(toughest, 3), 3);
}

TEST(PartyScaling, ScalesABlowItsCuesAndItsScoreAndALargerPartyMeetsTheLastEntry) {
  Fight fight = party_in(one_blow_of(20), {{}, {}, {}}, {{.enemy_damage = 50}, {.enemy_damage = 200}});
  ASSERT_TRUE(fight.run_until_cue(CueKind::hit, 3));
  EXPECT_EQ(fight.player(0).shield, 10);
  EXPECT_EQ(fight.player(0).score.damage_taken, 40);
  EXPECT_THAT(amounts_of(fight, CueKind::strike), ElementsAre(40));
  EXPECT_THAT(amounts_of(fight, CueKind::hit), ElementsAre(40));
}

TEST(PartyScaling, RisesWithALateJoinerAndFallsWithNoDropOrLeaveUntilTheNextRun) {
  Fight fight = party_in(dummy_at("[0, 0, 5]"), {{}}, {{100, 100}, {200, 100}, {400, 100}});
  EXPECT_EQ(damage_of_shots(fight, 1), 12);
  must(fight.session.join(Seat{1}, participant_at(1)));
  EXPECT_EQ(damage_of_shots(fight, 1), 6);
  fight.session.disconnect(Seat{1});
  EXPECT_EQ(damage_of_shots(fight, 1), 6);
  fight.session.leave(Seat{1});
  EXPECT_EQ(damage_of_shots(fight, 1), 6);
  must(fight.session.join(Seat{2}, participant_at(2)));
  EXPECT_EQ(damage_of_shots(fight, 1), 6);
  fight.session.leave(Seat{2});
  fight.session.reset();
  EXPECT_EQ(damage_of_shots(fight, 1), 12);
}

TEST(PartyScaling, ScalesTheBlowThatAPlayerDroppedOutOf) {
  Fight fight = party_in(one_blow_of(20), {{}}, {{.enemy_damage = 200}});
  ASSERT_TRUE(fight.run_until_cue(CueKind::windup, 3));
  fight.session.disconnect(Seat{0});
  fight.run(2);
  must(fight.session.join(Seat{0}, participant_at(0)));
  fight.tick();
  EXPECT_EQ(fight.player(0).score.damage_taken, 40);
}

}  // namespace
}  // namespace packraid::testing
