#include "sim/raid/raid.hpp"

#include <gmock/gmock.h>

#include "tests/sim/raid/sample_game.hpp"
#include "tests/support/results.hpp"

namespace packraid::raid {
namespace {

using namespace std::chrono_literals;
using testing::must;
using testing::reason_of;

class Raids : public ::testing::Test {
 protected:
  Raids() {
    hideout.raccoons = game.hideout.starters;
    for (std::int64_t id = 1; id <= 6; ++id) raccoon(id).id = {id};
  }

  Raccoon& raccoon(std::int64_t id) { return hideout.raccoons.at(id - 1); }

  /// A letter for each raccoon: idle, raiding, dead or captured.
  std::string roster() const {
    std::string letters;
    for (const Raccoon& each : hideout.raccoons) letters += name_of(each.standing)[0];
    return letters;
  }

  Result<Raid> try_dispatch(const char* target, std::vector<RaccoonId> crew) {
    return dispatch(hideout, game, *must(find_target(game, target)), {{++raids}, std::move(crew), 0ms, true},
                    random);
  }
  Raid send(const char* target, std::vector<RaccoonId> crew) {
    return must(try_dispatch(target, std::move(crew)));
  }

  void run_to(Raid& raid, Millis now) {
    for (auto step = next_step(raid); step && step->at <= now; step = next_step(raid))
      advance(raid, hideout, 100);
  }

  Result<Transition> backup(Raid& raid, const std::vector<RaccoonId>& wave, Millis now) {
    run_to(raid, now);
    return send_backup(raid, hideout, wave, now);
  }

  GameRules game = testing::sample_game();
  Hideout hideout;
  Random random;
  std::int64_t raids = 0;
};

TEST_F(Raids, AQuietRaidWalksLootsAndWalksBack) {
  Raid raid = send("shed", {{1}});
  for (const auto& [at, phase] :
       {std::pair(50s, Phase::looting), {90s, Phase::returning}, {140s, Phase::complete}}) {
    EXPECT_EQ(roster(), "riiiii");
    EXPECT_EQ(hideout.store.stored, Loot{});
    EXPECT_EQ(advance(raid, hideout, 100).at, at);
    EXPECT_EQ(raid.phase, phase);
  }
  EXPECT_EQ(roster(), "iiiiii");
  EXPECT_EQ(hideout.store.stored, (Loot{{"fish", 30}}));
}

TEST_F(Raids, ABadCrewIsRefusedAndNobodyLeaves) {
  send("shed", {{1}});
  EXPECT_EQ(reason_of(try_dispatch("shed", {})), "EMPTY_CREW");
  EXPECT_EQ(reason_of(try_dispatch("shed", {{2}, {3}, {2}})), "RACCOON_REPEATED");
  EXPECT_EQ(reason_of(try_dispatch("shed", {{2}, {1}})), "RACCOON_NOT_IDLE");
  EXPECT_EQ(reason_of(try_dispatch("shed", {{2}, {9}})), "RACCOON_NOT_FOUND");
  game.hideout.max_in_crew = 1;
  EXPECT_EQ(reason_of(try_dispatch("shed", {{2}, {3}})), "CREW_TOO_LARGE");
  EXPECT_EQ(roster(), "riiiii");
}

TEST_F(Raids, CasualtiesChangeNeitherSpeedNorLoot) {
  raccoon(1).stats[Stat::speed] = 6;
  raccoon(2).stats[Stat::speed] = 2;
  Raid raid = send("kennel", {{1}, {2}});
  run_to(raid, 240s - 1ms);  // 50 out, 20 looting, 120 waiting, 50 back.
  EXPECT_EQ(roster(), "rdiiii");
  run_to(raid, 240s);
  EXPECT_EQ(roster(), "idiiii");
  EXPECT_EQ(hideout.store.stored, (Loot{{"fish", 40}}));
}

TEST_F(Raids, StatsAreFixedAtDispatch) {
  Raid raid = send("kennel", {{1}});
  raccoon(1).stats[Stat::speed] = 100;
  run_to(raid, 1h);
  EXPECT_EQ(roster(), "diiiii");
}

TEST_F(Raids, BackupIsOnlyForAPendingEncounter) {
  Raid raid = send("kennel", {{1}});
  EXPECT_EQ(reason_of(backup(raid, {{2}}, 70s - 1ms)), "NO_PENDING_ENCOUNTER");
  EXPECT_EQ(reason_of(backup(raid, {{2}}, 70s)), "ok");
  EXPECT_EQ(reason_of(backup(raid, {{2}}, 71s)), "RACCOON_NOT_IDLE");
  EXPECT_EQ(reason_of(backup(raid, {{3}}, 190s)), "NO_PENDING_ENCOUNTER");
}

TEST_F(Raids, AWaveCountsIfItArrivesAsTheWindowClosesAndNotAMillisecondLater) {
  Raid raid = send("kennel", {{1}});
  must(backup(raid, {{2}}, 100s));
  must(backup(raid, {{3}}, 140s));
  must(backup(raid, {{4}}, 140s + 1ms));
  run_to(raid, 190s);
  EXPECT_EQ(raid.encounter->resolution->check.best_sum(), 12);
  EXPECT_EQ(roster(), "rrrrii");
}

TEST_F(Raids, BackupWalksHomeAndALateWaveTurnsRoundWhereItIs) {
  Raid raid = send("kennel", {{1}});
  must(backup(raid, {{2}, {3}}, 70s));
  must(backup(raid, {{4}}, 180s));
  run_to(raid, 200s - 1ms);
  EXPECT_EQ(roster(), "rrrrii");
  run_to(raid, 200s);
  EXPECT_EQ(roster(), "rrriii");
  run_to(raid, 240s);
  EXPECT_EQ(roster(), "riiiii");
}

TEST_F(Raids, SlowBackupIsIdleWhenTheRaidCompletes) {
  raccoon(2).stats[Stat::speed] = 1;
  raccoon(1).stats[Stat::strength] = 10;
  Raid raid = send("kennel", {{1}});
  must(backup(raid, {{2}}, 70s));  // 120 s out when it turns, but the crew is home after 70.
  run_to(raid, 260s - 1ms);
  EXPECT_EQ(roster(), "rriiii");
  run_to(raid, 260s);
  EXPECT_EQ(roster(), "iiiiii");
}

TEST_F(Raids, BackupThatLeftAgainIsNotCalledHomeByItsFormerRaid) {
  Raid raid = send("kennel", {{1}});
  must(backup(raid, {{2}, {3}}, 70s));
  run_to(raid, 240s);
  send("shed", {{2}});
  run_to(raid, 1h);
  EXPECT_EQ(roster(), "iriiii");
}

TEST_F(Raids, LosingTheCrewAbortsEvenIfBackupLives) {
  Raid raid = send("kennel", {{1}});
  must(backup(raid, {{2}}, 70s));
  run_to(raid, 1h);
  EXPECT_EQ(roster(), "diiiii");
  EXPECT_EQ(raid.completes_at(), 240s);
  EXPECT_EQ(hideout.store.stored, Loot{});
}

TEST_F(Raids, ConfirmingResolvesOnce) {
  Raid raid = send("kennel", {{1}, {2}});
  EXPECT_EQ(reason_of(confirm(raid, hideout, 0s)), "NO_PENDING_ENCOUNTER");
  run_to(raid, 65s);
  EXPECT_TRUE(must(confirm(raid, hideout, 65s)));
  EXPECT_FALSE(must(confirm(raid, hideout, 66s)));
  run_to(raid, 1h);
  EXPECT_EQ(roster(), "diiiii");
  EXPECT_EQ(raid.completes_at(), 125s);
}

TEST_F(Raids, ARescueFreesTheCapturedWhoMayLeaveAgainAtOnce) {
  Raid failed = send("pound", {{1}, {2}, {3}});
  run_to(failed, 180s);
  EXPECT_EQ(roster(), "crriii");
  Raid rescue = send("jail", {{4}});
  run_to(rescue, 1h);
  EXPECT_EQ(roster(), "irriii");
  send("shed", {{1}});
  run_to(failed, 1h);
  EXPECT_EQ(roster(), "riiiii");
}

TEST_F(Raids, AnAbortedRescueFreesNobody) {
  raccoon(6).standing = Standing::captured;
  game.targets[2].destination.rescue = true;
  Raid raid = send("pound", {{1}});
  run_to(raid, 1h);
  EXPECT_EQ(roster(), "ciiiic");
}

}  // namespace
}  // namespace packraid::raid
