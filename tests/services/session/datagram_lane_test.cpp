#include <fmt/core.h>

#include "tests/services/session/simulated_host.hpp"
#include "wire/recording_reader.hpp"

namespace packraid::testing {
namespace {

using client::Update;
using wire::Lane;

/// Packs that hunt players who cannot fall.
std::string endless_fight(int enemies) {
  std::string setup = "run.start_players = 2\n";
  for (const char* who : {"player", "enemies.crawler", "enemies.spitter"})
    setup += fmt::format("{}.health = 1000000\n", who);
  setup += "[[stages]]\nlevel = \"yard\"\ngoal = \"none\"\n";
  for (int pack = 0; pack < enemies / 4; ++pack) {
    setup += R"([[stages.packs]]
      members = [{ type = "crawler" }, { type = "crawler" }, { type = "spitter" }, { type = "spitter" }]
    )";
  }
  return setup;
}

double share_by_datagram(const Guest& guest, std::size_t from = 0) {
  const auto updates = std::span(guest.updates).subspan(from);
  return static_cast<double>(std::ranges::count(updates, Lane::datagram, &Update::lane)) /
         std::ssize(updates);
}

int messages_heard(const Guest& guest) {
  int count = 0;
  for (const Update& update : guest.updates) count += static_cast<int>(update.messages.size());
  return count;
}

/// A player with a lane, beside a witness on a perfect stream, whose frames are the truth.
class DatagramLaneTest : public ::testing::Test {
 protected:
  DatagramLaneTest() { net->up.delay = net->down.delay = 75ms; }

  void start(int enemies) {
    session = host.create(endless_fight(enemies));
    client::JoinOptions how{.ticket = session.ticket(), .content_hash = session.content_hash()};
    player = &host.join(how, channel);
    how.datagrams = false;
    witness = &host.join(how, host.connect());
  }

  /// The player fires, and walks to and fro.
  void play(Ticks span) {
    for (; span > Ticks{}; --span) {
      const float way = inputs_sent / 20 % 2 == 0 ? 1 : -1;
      inputs_sent =
          player->peer.send({.move = {way, 0}, .aim = {way, 0, 1}, .buttons = session::button::fire});
      host.tick();
    }
  }

  const wire::Snapshot* truth_at(Ticks tick) const {
    const auto found = std::ranges::lower_bound(witness->updates, tick, {},
                                                [](const Update& one) { return one.snapshot.tick; });
    return found != witness->updates.end() && found->snapshot.tick == tick ? &found->snapshot : nullptr;
  }

  /// What the update should hold, given which entities it says were deferred.
  wire::Snapshot expected_of(const Update& update, wire::Snapshot truth) const {
    for (const wire::DeferredEntity& late : update.deferred) {
      const auto row = std::ranges::find(truth.entities, late.id, &wire::EntityRow::id);
      if (row == truth.entities.end()) throw std::runtime_error("an entity that does not exist was deferred");
      if (!late.as_of) {
        truth.entities.erase(row);
      } else if (const wire::Snapshot* then = truth_at(*late.as_of)) {
        *row = *std::ranges::find(then->entities, late.id, &wire::EntityRow::id);
      } else {
        *row = *std::ranges::find(update.snapshot.entities, late.id, &wire::EntityRow::id);
      }
    }
    return truth;
  }

  /// A first frame, and those to a client that is far behind, may be of ticks that the witness has none of.
  void expect_true_frames(std::ptrdiff_t max_unwitnessed = 3) const {
    Ticks last{};
    int compared = 0;
    for (const Update& update : player->updates) {
      ASSERT_GT(update.snapshot.tick, std::exchange(last, update.snapshot.tick));
      const wire::Snapshot* truth = truth_at(last);
      if (truth == nullptr) continue;
      ASSERT_TRUE(update.snapshot == expected_of(update, *truth)) << "at tick " << last.count();
      ++compared;
    }
    EXPECT_GE(compared + max_unwitnessed, std::ssize(player->updates));
  }

  void expect_each_cue_once_in_order() const {
    const auto told = [this](const Guest& guest) {
      std::vector<std::tuple<std::uint32_t, int, session::CueKind, std::uint32_t, int, float>> cues;
      for (const session::Cue& cue : guest.cues()) {
        if (cue.tick <= player->updates.back().cues_through)
          cues.emplace_back(cue.number, cue.tick.count(), cue.kind, cue.target.value, cue.amount,
                            cue.position.x);
      }
      return cues;
    };
    EXPECT_GT(told(*witness).size(), 20);
    EXPECT_TRUE(told(*player) == told(*witness));
    EXPECT_LE(witness->updates.back().snapshot.tick - player->updates.back().cues_through, 1s);
  }

  /// An input that was skipped would leave no trace in `last_input`, so this reads the recording.
  void expect_each_input_once_in_order() {
    host.run_for(2s);
    EXPECT_EQ(player->updates.back().last_input, inputs_sent);
    player->peer.end();
    host.run_for(1s);
    const bool was_reset = player->peer.view().epoch > 1;
    for (const std::string& answer : player->answers())
      EXPECT_TRUE(answer == "ok" || (was_reset && answer == "STALE_EPOCH")) << answer;
    wire::RecordingReader reader = must(wire::RecordingReader::open(recording));
    std::uint32_t recorded = 0;
    while (const std::optional<v1::RecordedTick> tick = must(reader.next())) {
      for (const v1::RecordedCall& call : tick->calls()) {
        const bool joins = call.kind() == v1::RecordedCall::JOIN && call.seat() == player->peer.seat().value;
        if (joins || call.kind() == v1::RecordedCall::RESET) recorded = 0;
        ASSERT_TRUE(!call.has_input() || call.input().sequence() == ++recorded) << recorded;
      }
    }
    EXPECT_EQ(recorded, inputs_sent);
  }

  void expect_nothing_lost() {
    expect_true_frames();
    expect_each_cue_once_in_order();
    expect_each_input_once_in_order();
    EXPECT_EQ(player->peer.rejoins(), 0);
  }

  Ticks longest_gap(std::size_t from) const {
    Ticks longest{};
    for (std::size_t i = from + 1; i < player->updates.size(); ++i) {
      longest = std::max(longest, std::chrono::round<Ticks>(player->updates[i].received_at -
                                                            player->updates[i - 1].received_at));
    }
    return longest;
  }

  std::string recording;
  std::shared_ptr<SimulatedDatagrams> net = std::make_shared<SimulatedDatagrams>();
  SimulatedHost host{
      {.dev = true,
       .record =
           [this](const std::string&) { return [this](std::string_view bytes) { recording += bytes; }; },
       .datagrams = net}};
  std::shared_ptr<SimulatedChannel> channel = host.connect();
  v1::CreateSessionReply session;
  Guest* player = nullptr;
  Guest* witness = nullptr;
  std::uint32_t inputs_sent = 0;
};

TEST_F(DatagramLaneTest, NothingIsLostOrWaitedForThroughLossDuplicationAndReordering) {
  for (SimulatedDatagrams::Way* way : {&net->up, &net->down})
    *way = {.delay = 60ms, .jitter = 80ms, .loss = 0.1, .duplication = 0.1};
  start(32);
  play(20s);

  EXPECT_GT(share_by_datagram(*player), 0.9);
  EXPECT_GT(player->updates.size(), 20 * 20 * 0.7);
  expect_nothing_lost();
}

TEST_F(DatagramLaneTest, PlayGoesOnWhileTheStreamIsStalled) {
  start(8);
  play(2s);
  channel->faults = {.requests_cut = true, .replies_cut = true};
  const std::size_t before = player->updates.size();
  witness->peer.say("the stream is the only way for this");
  play(3s);

  EXPECT_EQ(player->updates.size() - before, 3 * 20);
  EXPECT_GE(player->updates.back().last_input + 8, inputs_sent);
  channel->faults = {};
  play(1s);
  EXPECT_EQ(messages_heard(*player), 1);
  expect_nothing_lost();
}

TEST_F(DatagramLaneTest, AClientThatNeverReadsItsStreamIsCutOffThoughItsLaneWorks) {
  start(4);
  play(2s);
  channel->faults.replies_cut = true;
  witness->peer.say("hello");
  play(11s);

  const v1::Party& party = witness->peer.party();
  EXPECT_FALSE(party.members(player->peer.seat().value).connected());
}

TEST_F(DatagramLaneTest, AQuietStreamStillCarriesAFrameForProxiesToSee) {
  start(4);
  play(2s);
  const int before = channel->replies_received;
  play(31s);

  EXPECT_EQ(channel->replies_received - before, 2);
  EXPECT_EQ(player->peer.lane(), Lane::datagram);
}

TEST_F(DatagramLaneTest, WithUdpBlockedTheStreamCarriesAllAndTheLaneIsTriedEverLessOften) {
  net->up.loss = net->down.loss = 1;
  start(4);
  play(60s);
  EXPECT_EQ(share_by_datagram(*player), 0);
  EXPECT_EQ(longest_gap(0), Ticks{2});
  EXPECT_THAT(net->offers(), ::testing::AllOf(::testing::Ge(4), ::testing::Le(7)));

  net->up.loss = net->down.loss = 0;
  play(37s);
  EXPECT_EQ(player->peer.lane(), Lane::datagram);
  expect_nothing_lost();
}

enum class Outage : std::uint8_t { up, down, both, new_address };

class DatagramOutage : public DatagramLaneTest, public ::testing::WithParamInterface<Outage> {};

TEST_P(DatagramOutage, PlayGoesOnOverTheStreamAndThenReturns) {
  start(16);
  play(3s);
  ASSERT_EQ(player->peer.lane(), Lane::datagram);
  const std::size_t before = player->updates.size();
  if (GetParam() == Outage::new_address) net->break_open_lanes();
  if (GetParam() == Outage::up || GetParam() == Outage::both) net->up.loss = 1;
  if (GetParam() == Outage::down || GetParam() == Outage::both) net->down.loss = 1;
  play(2s);
  EXPECT_EQ(player->peer.lane(), Lane::stream);
  EXPECT_GE(player->updates.back().last_input + 3, inputs_sent);
  play(3s);
  net->up.loss = net->down.loss = 0;
  play(8s);

  EXPECT_EQ(player->peer.lane(), Lane::datagram);
  EXPECT_LE(longest_gap(before), 600ms);
  expect_nothing_lost();
}

INSTANTIATE_TEST_SUITE_P(Ways, DatagramOutage,
                         ::testing::Values(Outage::up, Outage::down, Outage::both, Outage::new_address));

TEST_F(DatagramLaneTest, AResetAndARejoinLoseNoCue) {
  net->down.loss = 0.2;
  start(16);
  play(3s);
  player->peer.reset();
  host.run_for(3s);
  ASSERT_EQ(player->peer.view().epoch, 2);
  ASSERT_EQ(player->peer.lane(), Lane::datagram);
  play(3s);
  channel->cut_calls();
  host.run_until([&] { return player->peer.rejoins() == 1; });
  play(3s);

  EXPECT_EQ(player->peer.lane(), Lane::datagram);
  expect_true_frames();
  expect_each_cue_once_in_order();
}

/// In ticks, over the updates from `from` on.
struct Staleness {
  Staleness(const Guest& guest, std::size_t from) {
    for (const Update& update : std::span(guest.updates).subspan(from)) {
      for (const wire::DeferredEntity& late : update.deferred) {
        const Ticks first_missed = first_missed_at.emplace(late.id, update.snapshot.tick).first->second;
        longest = std::max(longest, update.snapshot.tick - late.as_of.value_or(first_missed));
        is_a_player |= seat_of(EntityId{late.id}).has_value();
      }
    }
  }

  std::map<std::uint32_t, Ticks> first_missed_at;
  Ticks longest{};
  bool is_a_player = false;
};

TEST_F(DatagramLaneTest, AFightTooLargeForADatagramIsSharedOutWithNobodyStarved) {
  net->up.loss = net->down.loss = 0.02;
  start(480);
  play(5s);

  const Staleness stale(*player, 20);
  EXPECT_GT(stale.longest, Ticks{});
  EXPECT_LT(stale.longest, 1s);
  EXPECT_FALSE(stale.is_a_player);
  EXPECT_GT(net->down.largest, 1000);
  EXPECT_LE(net->down.largest, wire::max_datagram_payload);
  EXPECT_GT(share_by_datagram(*player), 0.9);
  expect_nothing_lost();
}

TEST_F(DatagramLaneTest, FramesShrinkToANarrowLinkRatherThanQueueOnIt) {
  net->down.bytes_per_second = 8000;
  start(120);
  play(10s);
  const std::size_t settled = player->updates.size();
  const std::size_t bytes_before = net->down.bytes_sent;
  play(10s);

  Micros latest{};
  for (const Update& update : std::span(player->updates).subspan(settled))
    latest = std::max(latest, update.received_at - std::chrono::ceil<Micros>(update.snapshot.tick));
  const Micros at_best =
      witness->updates.back().received_at - std::chrono::ceil<Micros>(witness->updates.back().snapshot.tick);
  EXPECT_LT(latest - at_best, 500ms);
  EXPECT_GT(net->down.bytes_sent - bytes_before, 10 * 8000 * 0.7);
  EXPECT_EQ(share_by_datagram(*player, settled), 1);
  EXPECT_LT(Staleness(*player, settled).longest, 3s);
  expect_nothing_lost();
}

/// Its seed chooses what goes wrong with each lane, and when.
class DatagramMishaps : public DatagramLaneTest, public ::testing::WithParamInterface<int> {
 protected:
  void mend() {
    net->up = net->down = {.delay = 40ms, .jitter = 60ms, .loss = 0.05, .duplication = 0.05};
    channel->faults = {};
    player->polling = true;
  }

  void cause_a_mishap() {
    const std::array<std::function<void()>, 11> mishaps{
        [this] { net->up.loss = random.chance(0.5) ? 1 : 0.6; },
        [this] { net->down.loss = random.chance(0.5) ? 1 : 0.6; },
        [this] { net->down.delay = 500ms; },
        [this] { net->down.bytes_per_second = 1500; },
        [this] { net->break_open_lanes(); },
        [this] { channel->faults.requests_cut = true; },
        [this] { channel->faults.replies_cut = true; },
        [this] { channel->cut_calls(); },
        [this] { player->polling = false; },
        [this] { player->peer.reset(); },
        [this] { said += witness->peer.say("over here") != 0; }};
    mishaps.at(random.below(mishaps.size()))();
  }

  /// As `PlayLoop` does, it runs no further ahead than the server would take.
  void play_with_care(Ticks span) {
    for (; span > Ticks{}; --span) {
      const std::uint32_t applied = player->updates.back().last_input;
      const std::pair now(player->peer.view().epoch, player->peer.rejoins());
      if (std::exchange(epoch_and_rejoins, now) != now) inputs_sent = 0;
      inputs_sent < applied + 40 ? play(Ticks{1}) : host.tick();
    }
  }

  Random random{static_cast<std::uint64_t>(GetParam())};
  std::pair<std::uint32_t, int> epoch_and_rejoins;
  int said = 0;
};

TEST_P(DatagramMishaps, NothingIsLostDoubledOrWrong) {
  start(8);
  for (int round = 0; round < 12; ++round) {
    mend();
    play_with_care(Ticks(10 + random.below(50)));
    for (int mishaps = 0; mishaps < 3; ++mishaps) {
      cause_a_mishap();
      play_with_care(Ticks(random.below(35)));
    }
  }
  mend();
  play_with_care(3s);
  host.run_until([&] { return player->peer.lane() == Lane::datagram; });
  play_with_care(2s);

  expect_true_frames(std::ssize(player->updates) / 10);
  expect_each_cue_once_in_order();
  expect_each_input_once_in_order();
  EXPECT_EQ(messages_heard(*player), said);
}

INSTANTIATE_TEST_SUITE_P(Seeds, DatagramMishaps, ::testing::Range(0, 4));

TEST_F(DatagramLaneTest, WhatTheStreamSaidLastIsHandedOutThoughTheLaneHadOvertakenIt) {
  start(4);
  play(2s);
  channel->faults.replies_cut = true;
  witness->peer.say("goodbye");
  play(1s);
  player->peer.leave();
  host.run_for(1s);
  channel->faults = {};
  host.run_until([&] { return player->ended(); });

  EXPECT_EQ(messages_heard(*player), 1);
  EXPECT_EQ(player->updates.back().snapshot.tick, player->peer.view().tick);
}

}  // namespace
}  // namespace packraid::testing
