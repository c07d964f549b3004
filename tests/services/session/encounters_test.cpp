#include <set>

#include "services/common/metrics.hpp"
#include "sim/core/random.hpp"
#include "tests/services/session/simulated_encounter.hpp"

namespace packraid::testing {
namespace {

using session::CueKind;
using session::Phase;

constexpr session::Input winning_shot{.aim = at_the_dog, .buttons = session::button::fire};
constexpr session::Input fatal_step{.move = {0, -1}};

Error at_max_calls() { return {Code::resource_exhausted, "TOO_MANY_CALLS", "the server is full"}; }

bool saw_cue(const Guest& guest, CueKind kind) {
  return std::ranges::count(guest.cues(), kind, &session::Cue::kind) > 0;
}

TEST(LiveEncounters, AWinWhileTheRaidServerIsFullIsShownOnceItCounts) {
  SimulatedEncounter night;
  Guest& guest = night.play();
  night.link().refusal = at_max_calls();
  guest.peer.send(winning_shot);
  night.run_for(2s);
  EXPECT_TRUE(saw_cue(guest, CueKind::death));
  EXPECT_FALSE(saw_cue(guest, CueKind::victory));
  EXPECT_EQ(guest.peer.view().phase, Phase::playing);
  EXPECT_FALSE(guest.peer.results());
  const v1::RunState waiting = night.status(night.session).run();
  EXPECT_EQ(waiting.phase(), v1::RunState::PLAYING);
  EXPECT_EQ(waiting.notice().reason(), "OUTCOME_PENDING");

  night.link().refusal.reset();
  night.run_for(2s);
  EXPECT_TRUE(night.encounter().result().passed());
  EXPECT_EQ(guest.peer.view().phase, Phase::victory);
  const std::vector<session::Cue> cues = guest.cues();
  EXPECT_EQ(cues.back().kind, CueKind::victory);
  EXPECT_EQ(cues.back().number, cues.size());
}

TEST(LiveEncounters, AWinDuringAPartitionThatOutlastsTheLeaseCounts) {
  SimulatedEncounter night;
  Guest& guest = night.play();
  night.link() = {.requests_cut = true, .replies_cut = true};
  guest.peer.send(winning_shot);
  night.run_for(12s);
  EXPECT_FALSE(night.encounter().has_live());
  EXPECT_EQ(guest.peer.view().phase, Phase::playing);

  night.link() = {};
  night.run_for(2s);
  EXPECT_TRUE(night.encounter().result().passed());
  EXPECT_EQ(guest.peer.view().phase, Phase::victory);
}

TEST(LiveEncounters, AGameStopsAndSaysWhyBeforeTheLedgerTakesTheEncounterBack) {
  SimulatedEncounter night;
  Guest& guest = night.play();
  night.link() = {.requests_cut = true, .replies_cut = true};
  night.run_until([&] { return night.status(night.session).run().has_notice(); });
  night.run_for(3s);
  EXPECT_TRUE(night.encounter().has_live());
  guest.peer.send(winning_shot);
  night.run_for(3s);
  EXPECT_FALSE(saw_cue(guest, CueKind::shot));

  night.link() = {};
  night.run_until([&] { return guest.ended(); });
  EXPECT_EQ(guest.peer.ending()->reason, "LEASE_LOST");
  night.play().peer.send(winning_shot);
  night.run_for(1s);
  EXPECT_TRUE(night.encounter().result().passed());
}

TEST(LiveEncounters, DroppingOutOfAFightFailsItOnceTheSeatLapses) {
  SimulatedEncounter night;
  night.drop(night.play());
  night.run_for(29s);
  EXPECT_TRUE(night.encounter().has_live());
  night.run_for(2s);
  const v1::EncounterResult result = night.encounter().result();
  EXPECT_TRUE(result.played_live());
  EXPECT_GT(result.casualties_size(), 0);
}

TEST(LiveEncounters, AGameIsPausedWhileTheRaidServerRestartsAndThenGoesOn) {
  SimulatedEncounter night;
  Guest& guest = night.play();
  const Vec3 spawn = guest.position();
  night.stop_ledger();
  night.run_for(7s);
  const Ticks paused_at = guest.peer.view().tick;
  const std::uint32_t dropped = guest.peer.send(fatal_step);
  night.run_for(30s);
  ASSERT_TRUE(guest.playing());
  EXPECT_EQ(guest.peer.view().tick, paused_at);
  EXPECT_EQ(guest.updates.back().last_input, dropped);
  EXPECT_THAT(guest.answers(), ::testing::ElementsAre("LEDGER_UNREACHABLE"));
  EXPECT_EQ(night.status(night.session).run().notice().reason(), "LEDGER_UNREACHABLE");

  night.start_ledger();
  night.run_for(2s);
  EXPECT_EQ(guest.position(), spawn);
  EXPECT_FALSE(night.status(night.session).run().has_notice());
  guest.peer.send(winning_shot);
  night.run_for(1s);
  EXPECT_EQ(guest.peer.view().phase, Phase::victory);
  EXPECT_TRUE(night.encounter().result().passed());
}

TEST(LiveEncounters, AWinThatTheLedgerRefusesIsNeverShownAndIsCounted) {
  SimulatedEncounter night;
  Guest& guest = night.play();
  const double refused_before = services::metrics().outcomes_refused.Value();
  night.link().requests_cut = true;
  guest.peer.send(winning_shot);
  night.run_until([&] { return night.encounter().has_result(); });
  night.link().requests_cut = false;
  night.run_for(5s);

  EXPECT_FALSE(night.encounter().result().played_live());
  EXPECT_FALSE(saw_cue(guest, CueKind::victory));
  ASSERT_TRUE(guest.ended());
  EXPECT_EQ(guest.peer.ending()->reason, "LEASE_LOST");
  EXPECT_EQ(guest.peer.results()->outcome, Phase::ended);
  EXPECT_EQ(services::metrics().outcomes_refused.Value(), refused_before + 1);
}

TEST(LiveEncounters, PlayersAreNotKeptWaitingForALedgerThatStaysAwayButTheirWinIs) {
  SimulatedEncounter night;
  Guest& guest = night.play();
  night.stop_ledger();
  guest.peer.send(winning_shot);
  night.run_for(61s);
  ASSERT_TRUE(guest.ended());
  EXPECT_EQ(guest.peer.ending()->reason, "OUTCOME_UNKNOWN");

  night.host->drain();
  night.run_for(60s);
  EXPECT_FALSE(night.host->tally().drained);
  night.start_ledger();
  night.run_until([&] { return night.host->tally().drained; });
  EXPECT_TRUE(night.encounter().result().passed());
}

TEST(LiveEncounters, AFriendWhoJoinedFirstCannotEndTheEncounterOverItsPlayer) {
  SimulatedEncounter night;
  night.session = must(night.ask(night.ask_to_play()));
  Guest& other = night.join(night.session, night.connect("friend"));
  const Guest& guest = night.join(night.session, night.connect("den"));
  other.peer.end();
  night.run_for(1s);
  EXPECT_THAT(other.answers(), ::testing::ElementsAre("NOT_OWNER"));
  EXPECT_EQ(guest.peer.owner(), guest.peer.seat());
  EXPECT_FALSE(night.encounter().has_result());
}

/// One encounter in which the link fails in one way for a while, and the player acts at some time.
class CutEncounter {
 public:
  explicit CutEncounter(std::uint64_t seed) : random_(seed), guest_(night_.play()) {}

  /// Returns what the player was told.
  std::string play_out() {
    const Ticks cut_at = up_to(4s);
    const Ticks length = up_to(std::array<Ticks, 4>{3s, 12s, 35s, 90s}.at(random_.below(4)));
    const Ticks act_at = up_to(9s);
    const std::uint64_t deed = random_.below(4);
    if (random_.chance(0.25)) night_.host->drain();
    for (Ticks now{}; now <= cut_at + length || !is_told(); ++now) {
      if (now == cut_at) cut();
      if (now == cut_at + length) heal();
      if (now >= act_at && !is_told()) act(deed);
      const wire::View before = guest_.peer.view();
      night_.tick();
      if (guest_.peer.view().phase != before.phase || now.count() % 15 == 0) compare(before);
      EXPECT_TRUE(is_told() || !night_.host->tally().drained) << "the server would have stopped";
      if (now > 3min) return "nothing";
    }
    night_.run_for(12s);  // Whatever was held up has arrived, and any lease has run out.
    compare(guest_.peer.view());
    EXPECT_TRUE(told() != "OUTCOME_UNKNOWN" || length > 55s);
    return told();
  }

 private:
  Ticks up_to(Ticks most) { return Ticks(1 + static_cast<int>(random_.below(most.count()))); }

  void cut() {
    switch (random_.below(5)) {
      case 0:
        night_.link() = {.requests_cut = true, .replies_cut = true};
        break;
      case 1:
        night_.link().replies_cut = true;
        break;
      case 2:
        night_.link().refusal = at_max_calls();
        break;
      case 3:
        night_.link().refusal = Error{Code::internal, "TRANSPORT", "a proxy reset the stream"};
        break;
      default:
        night_.stop_ledger();
    }
  }

  void heal() {
    night_.link() = {};
    if (!night_.ledger_runs()) night_.start_ledger();
  }

  void act(std::uint64_t deed) {
    if (deed > 0) {
      guest_.peer.send(deed == 1 ? fatal_step : winning_shot);
    } else if (!std::exchange(gave_up_, true)) {
      guest_.peer.end();
    }
  }

  bool is_told() const { return guest_.ended() || guest_.peer.results(); }
  std::string told() const {
    const Phase phase = guest_.peer.view().phase;
    return phase == Phase::ended ? guest_.peer.ending()->reason : std::string(name_of(phase));
  }

  void compare(const wire::View& before) {
    if (!night_.ledger_runs()) return;
    const v1::RaidEncounter ledger = night_.encounter();
    const bool counted = ledger.result().played_live();
    if (told() == "victory") {
      EXPECT_TRUE(counted && ledger.result().passed());
    } else if (told() == "defeat" || told() == "SESSION_ENDED") {
      EXPECT_TRUE(counted && !ledger.result().passed());
    } else if (told() == "LEASE_LOST") {
      EXPECT_FALSE(counted);
    } else if (told() == "playing" && !ledger.has_live() && !counted) {
      // The ledger has taken the encounter back, so the fight is over or stands still.
      const wire::View& view = guest_.peer.view();
      EXPECT_TRUE(view.tick == before.tick || view.enemies.empty() || view.players.at(0).down || gave_up_);
    }
  }

  Random random_;
  SimulatedEncounter night_;
  Guest& guest_;
  bool gave_up_ = false;
};

TEST(LiveEncounters, WhateverHappensToTheLinkPlayersAreToldWhatTheLedgerHas) {
  std::set<std::string> endings;
  for (std::uint64_t seed = 1; seed <= 60 && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    endings.insert(CutEncounter(seed).play_out());
  }
  EXPECT_THAT(endings, ::testing::UnorderedElementsAre("victory", "defeat", "SESSION_ENDED", "LEASE_LOST",
                                                       "OUTCOME_UNKNOWN"));
}

}  // namespace
}  // namespace packraid::testing
