#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>

#include "tests/sim/session/fight/fight.hpp"
#include "tests/support/results.hpp"

namespace packraid::testing {
namespace {

using session::CueKind;

void come_back(Fight& fight) { must(fight.session.join(Seat{0}, participant_at(0))); }

TEST(Absence, APlayerIsUnhurtWhileAwayAndWhatWasUnderWayLandsOnItsReturn) {
  for (const CueKind moment : {CueKind::windup, CueKind::launch}) {
    Fight fight({.packs = "{members = [{type = 'spitter', at = [0, 0, 12]}]}"});
    ASSERT_TRUE(fight.run_until_cue(moment, 1));
    fight.session.disconnect(Seat{0});
    fight.run(4);
    EXPECT_EQ(fight.player(0).shield, 50);
    come_back(fight);
    EXPECT_EQ(fight.player(0).last_input, 0);
    fight.tick();
    EXPECT_EQ(fight.player(0).shield, 50 - 3 * 6);
    EXPECT_TRUE(fight.run_until_cue(CueKind::hit, 3));
  }
}

TEST(Absence, HoweverShortMakesEachAttackLandOnce) {
  for (const std::string attack : {"strike", "bolt", "shell"}) {
    const session::Session model =
        Fight(
            {.packs = "{members = [{type = 'spitter', at = [0, 0, 6]}]}",
             .tuning = fmt::format("enemies.spitter = {{attack = '{}', speed = 0, cooldown = 60}}", attack)})
            .session;
    const auto damage_taken = [&](std::optional<Ticks> drops_after, Ticks away) {
      Fight fight(session::Session(model.rules(), model.plan(), 1), 1);
      EXPECT_TRUE(fight.run_until_cue(CueKind::windup, 1));
      if (drops_after) {
        fight.run(to_seconds(*drops_after));
        fight.session.disconnect(Seat{0});
        fight.run(to_seconds(away));
        come_back(fight);
      }
      fight.run(2);
      return fight.player(0).score.damage_taken;
    };
    const int staying = damage_taken({}, {});
    ASSERT_GT(staying, 0);
    for (Ticks after{}; after < Ticks{36}; after += Ticks{2}) {
      for (const Ticks away : {Ticks{0}, Ticks{1}, Ticks{5}}) {
        EXPECT_EQ(damage_taken(after, away), staying)
            << attack << ", away for " << away.count() << " ticks, " << after.count() << " after the windup";
      }
    }
  }
}

TEST(Absence, BanksNoStepsAndRechargesNeitherShieldNorWeapon) {
  Fight fight({.packs = "{members = [{type = 'crawler', at = [0, 0, 1.2]}]}",
               .tuning = "enemies.crawler.health = 1"});
  ASSERT_TRUE(fight.run_until_cue(CueKind::hit, 1));
  fight.shoot(0, 0, 2);
  fight.session.disconnect(Seat{0});
  fight.run(20);
  come_back(fight);
  for (std::uint32_t sequence = 1; sequence <= 19; ++sequence)
    must(fight.session.submit(Seat{0}, {.sequence = sequence, .move = {1, 0}}));
  fight.session.tick();
  EXPECT_NEAR(fight.player(0).position.x, 5.0 / 30, 0.001) << "and with no enemy left there is no delay";
  come_back(fight);
  const double back = fight.seconds();
  fight.hands(0).buttons = session::button::fire;
  ASSERT_TRUE(fight.run_until_cue(CueKind::shot, 3));
  EXPECT_NEAR(fight.seconds() - back, 2, 0.05);
  EXPECT_EQ(fight.player(0).shield, 30);
}

TEST(Absence, FromAFightDelaysThePlayerButReplacingALiveStreamDoesNot) {
  for (const auto& [drops, delay, expected] : {std::tuple{true, 2, 2}, {true, 0, 0}, {false, 2, 0}}) {
    Fight fight({.packs = "{members = [{type = 'spitter', at = [0, 0, 12]}]}",
                 .tuning = fmt::format("enemies.spitter.speed = 0\nplayer.rejoin_delay = {}", delay)});
    fight.run(2);
    if (drops) fight.session.disconnect(Seat{0});
    come_back(fight);
    fight.hands(0).move = {1, 0};
    fight.run(3);
    EXPECT_NEAR(fight.player(0).position.x, 30 * 0.167 * (3 - expected), 0.01);
  }
}

TEST(Absence, BetweenLooksCarriesNobodyPastAGuardUnseen) {
  Fight fight({.players = {{-15, 0, 0}},
               .packs = "{orders = 'guard', members = [{type = 'spitter', at = [0, 0, 10]}]}",
               .tuning = "enemies.spitter = {sight_range = 14, hearing = 0}"});
  fight.hands(0).move = {1, 0};
  while (fight.seconds() < 15) {
    fight.session.now().count() % 3 == 0 ? fight.session.disconnect(Seat{0}) : come_back(fight);
    fight.tick();
  }
  EXPECT_LT(fight.player(0).position.x, -9);
}

TEST(Absence, ShakesOffNoPackThatKnewOfThePlayerOrCameByMeanwhile) {
  for (const double drops_at : {0.1, 3.0}) {
    Scene scene{.packs = "{orders = 'patrol', members = [{type = 'crawler', at = [-14, 0, 6]}]}",
                .tuning = "enemies.crawler = {sight_range = 8, hearing = 0}\nsquads.hold_time = 99"};
    scene.level.source.markers.hold_posts = {{{25, 0, 6}}};
    Fight fight(scene);
    fight.run(drops_at);
    ASSERT_EQ(fight.enemy(0).target.has_value(), drops_at > 1);
    fight.session.leave(Seat{0});
    fight.run(15);
    ASSERT_GT(fight.enemy(0).position.x, 20);
    come_back(fight);
    fight.hands(0).move = {-1, 0};
    EXPECT_TRUE(fight.run_until([&] { return fight.distance(0, 0) < 8; }, 5));
    EXPECT_EQ(fight.player(0).position.x, 0) << "it waits until the pack is as near as it was";
  }
}

/// When and how a player drops. The default one never does.
struct DropPattern {
  double chance_each_tick = 0;
  std::optional<CueKind> on_cue;
  std::optional<Ticks> after;  ///< Of being connected.
  Ticks away{};
  bool leaves = false;
  bool new_identity = false;
};

DropPattern random_pattern(Random& random) {
  DropPattern pattern{.away = Ticks{std::array{0, 1, 2, 18, 60, 200}.at(random.below(6))},
                      .leaves = random.chance(0.5),
                      .new_identity = random.chance(0.3)};
  const std::uint64_t trigger = random.below(3);
  if (trigger == 0) pattern.chance_each_tick = random.between(0.003, 0.05);
  if (trigger == 1)
    pattern.on_cue = std::array{CueKind::windup, CueKind::launch, CueKind::hit}.at(random.below(3));
  if (trigger == 2) pattern.after = Ticks{std::array{1, 2, 19, 61, 70, 100, 200}.at(random.below(7))};
  return pattern;
}

/// The party's totals, over every identity that took part.
struct Tally {
  int dealt = 0;
  int taken = 0;
};

/// Sends as many shots at the nearest enemy as the session could take in one tick.
void send_shots(session::Session& session, Seat seat, ParticipantId who) {
  must(session.join(seat, who));  // Which drops the inputs that were left over.
  const Vec3 eye = session.player(seat)->position + Vec3{0, 1.6F, 0};
  const auto nearest = std::ranges::min_element(
      session.enemies(), {}, [&](const pack::Enemy& enemy) { return glm::distance(enemy.position, eye); });
  for (std::uint32_t sequence = 1; sequence <= 19; ++sequence) {
    must(session.submit(seat, {.sequence = sequence,
                               .aim = nearest->position + Vec3{0, 0.7F, 0} - eye,
                               .buttons = session::button::fire}));
  }
}

/// Plays the run anew. Returns the tally after each tick, until the pack is dead or time is up.
std::vector<Tally> fight_with(session::Session& session, const DropPattern& pattern, Random& random) {
  Seat seat{0};
  ParticipantId who = participant_at(0);
  std::vector<Tally> tallies;
  Tally tally;
  Ticks back_at = session.now();
  while (tallies.size() < 1200 && !session.enemies().empty()) {
    const bool cued =
        pattern.on_cue && std::ranges::count(session.cues(), *pattern.on_cue, &session::Cue::kind) > 0;
    if (session.now() > back_at &&
        (cued || session.now() - back_at == pattern.after || random.chance(pattern.chance_each_tick))) {
      pattern.leaves ? session.leave(seat) : session.disconnect(seat);
      if (pattern.leaves) seat = seat_at(static_cast<int>(random.below(4)));
      if (pattern.leaves && pattern.new_identity) who.value = 1 + random.below(8);
      back_at = session.now() + pattern.away;
    }
    if (session.now() >= back_at) send_shots(session, seat, who);
    session.tick();
    must(session.check_invariants());
    for (const session::Cue& cue : session.cues()) {
      if (cue.kind == CueKind::hit) (seat_of(cue.target) ? tally.taken : tally.dealt) += cue.amount;
    }
    tallies.push_back(tally);
  }
  return tallies;
}

Scene random_duel(Random& random) {
  Scene scene{
      .packs = fmt::format("{{pack = '{}', orders = '{}', at = [{:.1f}, 0, {:.1f}]}}",
                           std::array{"crawlers", "spitters", "mixed", "siege", "brood"}.at(random.below(5)),
                           std::array{"hunt", "patrol", "guard"}.at(random.below(3)), random.between(-9, 9),
                           random.between(5, 25))};
  scene.level.source.markers.waypoints = {{{-27, 0, -27}}, {{27, 0, 27}}};
  return scene;
}

TEST(Absence, NoPatternOfDroppingKillsSoonerOrTakesLessDamageForItsKillsThanStaying) {
  const char* asked = std::getenv("PACKRAID_LEVEL_SEEDS");
  for (int seed = 0; seed < (asked == nullptr ? 10 : std::stoi(asked)); ++seed) {
    Random random(seed);
    const Scene scene = random_duel(random);
    const session::Session model = Fight(scene).session;
    const auto play = [&](const DropPattern& pattern) {
      session::Session session(model.rules(), model.plan(), seed);
      return fight_with(session, pattern, random);
    };
    const std::vector<Tally> staying = play({});
    for (int attempt = 0; attempt < 12; ++attempt) {
      const std::vector<Tally> dropping = play(random_pattern(random));
      SCOPED_TRACE(fmt::format("seed {}, pattern {}, {}", seed, attempt, scene.packs));
      ASSERT_GE(dropping.size(), staying.size());
      for (std::size_t tick = 0; tick < dropping.size(); ++tick) {
        // The moment at which a player who stays has done as much harm.
        const auto as_far = std::ranges::lower_bound(staying, dropping[tick].dealt, {}, &Tally::dealt);
        ASSERT_LE(as_far - staying.begin(), tick);
        ASSERT_LE(as_far->taken, dropping[tick].taken) << "tick " << tick;
      }
    }
  }
}

}  // namespace
}  // namespace packraid::testing
