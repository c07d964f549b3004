#include <gtest/gtest.h>

#include <map>

#include "sim/core/random.hpp"
#include "tests/support/results.hpp"
#include "wire/datagram_writer.hpp"
#include "wire/frames/frame_delta.hpp"

namespace packraid::wire {
namespace {

using Column = v1::Entity;

EntityRow row_at(std::uint32_t id, Column::Kind kind, std::int32_t x_cm) {
  EntityRow row{id};
  row.fields[Column::KIND] = kind;
  row.fields[Column::X] = x_cm;
  return row;
}

/// Any ids, and any numbers in any field.
std::vector<EntityRow> scrambled(const std::vector<EntityRow>& before, Random& random) {
  std::map<std::uint32_t, EntityRow> rows;
  for (const EntityRow& row : before) {
    if (random.chance(0.95)) rows[row.id] = row;
  }
  for (const std::uint64_t id : {random.below(60), random.below(60), UINT32_MAX - random.below(3)})
    rows.emplace(id, EntityRow{static_cast<std::uint32_t>(id)});
  std::vector<EntityRow> after;
  for (auto& [id, row] : rows) {
    for (std::int32_t& field : row.fields) {
      if (random.chance(0.05)) field = wrapping_plus(field, random.next() >> (32 + random.below(32)));
    }
    after.push_back(row);
  }
  return after;
}

TEST(DatagramFrames, BothEndsHoldTheSameWhateverIsLostAndHoweverLittleFits) {
  Random random(1);
  DatagramWriter writer;
  DatagramReader reader;
  SharedBaseline acknowledged = no_baseline();
  WholeChanges shared;
  std::vector<EntityRow> rows;
  int partial = 0;
  for (Ticks tick{1}; tick < Ticks{1500}; tick += Ticks(1 + random.below(2))) {
    rows = scrambled(rows, random);
    if (tick - acknowledged->tick > max_baseline_age) acknowledged = no_baseline();
    DatagramHeader header{tick, 3, 2, true, true, 70'000, 70'002, 9};
    if (tick.count() % 2 == 0)
      header.own_motion = {
          {-49'000'000, tick.count(), 7}, -30'000, true, true, true, true, 1, 2, 3, 4, -5, 6};
    WrittenDatagram written;
    ASSERT_TRUE(writer.write({header, rows}, acknowledged, random.below(1500), shared, written));
    ASSERT_LE(written.bytes.size(), max_datagram_payload);
    if (random.chance(0.3)) continue;

    ASSERT_EQ(testing::must(reader.read(written.bytes)).header, header);
    ASSERT_TRUE(reader.newest() == *written.baseline) << tick.count();
    ASSERT_EQ(reader.newest().entities.size(), rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const TrackedEntity& entity = reader.newest().entities[i];
      ASSERT_TRUE(entity.as_of == tick ? entity.row == rows[i] : written.deferred_some);
    }
    partial += written.deferred_some ? 1 : 0;
    if (random.chance(0.4)) acknowledged = written.baseline;
  }
  EXPECT_GT(partial, 50);
}

TEST(DatagramFrames, LanesThatShareTheirWritingStillEachGetTheirOwnChange) {
  struct Viewer {
    DatagramWriter writer;
    DatagramReader reader;
    SharedBaseline acknowledged = no_baseline();
    WrittenDatagram written;
  };
  Random random(2);
  WholeChanges shared;
  std::array<Viewer, 4> viewers;
  int met = 0;
  for (Ticks tick{1}; tick < Ticks{300}; ++tick) {
    std::vector<EntityRow> rows;
    for (std::uint32_t id = 1; id <= 60; ++id) rows.push_back(row_at(id, Column::ENEMY, random.below(1000)));
    for (auto& [writer, reader, acknowledged, written] : viewers) {
      ASSERT_TRUE(
          writer.write({{.tick = tick}, rows}, acknowledged, random.chance(0.1) ? 0 : 1100, shared, written));
      ASSERT_TRUE(reader.read(written.bytes));
      ASSERT_TRUE(reader.newest() == *written.baseline) << tick.count();
      if (random.chance(0.8)) acknowledged = written.baseline;
    }
    met += tick > Ticks{200} && viewers[0].written.baseline == viewers[1].written.baseline ? 1 : 0;
  }
  EXPECT_GT(met, 15);
}

TEST(DatagramFrames, TheNearAndTheAttackingComeMostOftenAndTheFarStillCome) {
  constexpr std::uint32_t near = 17;
  constexpr std::uint32_t far_attacker = 315;
  constexpr std::uint32_t far = 316;
  Random random(1);
  DatagramWriter writer;
  SharedBaseline acknowledged = no_baseline();
  WholeChanges shared;
  std::map<std::uint32_t, int> times_described;
  for (Ticks tick{1}; tick <= Ticks{300}; ++tick) {
    std::vector rows{row_at(1, Column::PLAYER, tick.count())};
    for (std::uint32_t id = near; id <= far; ++id) {
      EntityRow& row =
          rows.emplace_back(row_at(id, Column::ENEMY, std::uint64_t{id - near} * 30 + random.below(100)));
      row.fields[Column::ACTION] = id == far_attacker ? Column::WINDUP : Column::NONE;
      row.fields[Column::TARGET] = 1;
    }
    WrittenDatagram written;
    ASSERT_TRUE(writer.write({{.tick = tick}, rows, EntityId{1}}, acknowledged, 200, shared, written));
    ASSERT_LE(written.bytes.size(), 200);
    acknowledged = written.baseline;
    for (const TrackedEntity& entity : acknowledged->entities)
      times_described[entity.row.id] += entity.as_of == tick;
  }
  EXPECT_EQ(times_described[1], 300);
  EXPECT_GT(times_described[near], 4 * times_described[far]);
  EXPECT_GT(times_described[far_attacker], 2 * times_described[far]);
  EXPECT_GE(times_described[far], 10);
}

TEST(DatagramFrames, NewCuesGoBeforeRepeatsAndLeaveRoomForEntities) {
  std::vector<session::Cue> cues;
  for (std::uint32_t number = 1; number <= 200; ++number)
    cues.push_back({.number = number, .tick = Ticks{9}, .amount = -7, .position = {number % 7, 0, 0}});
  const std::vector rows{row_at(1, Column::PLAYER, 5)};
  const auto cues_sent = [&](std::size_t repeated) {
    WholeChanges shared;
    WrittenDatagram written;
    EXPECT_TRUE(
        DatagramWriter().write({{.tick = Ticks{10}, .last_cue = 200}, rows, EntityId{1}, cues, repeated},
                               no_baseline(), 300, shared, written));
    EXPECT_FALSE(written.deferred_some);
    return testing::must(DatagramReader().read(written.bytes)).cues;
  };

  const std::vector<v1::Cue> backlog = cues_sent(50);
  EXPECT_EQ(backlog.front().number(), 51);
  EXPECT_LT(backlog.back().number(), 200);
  EXPECT_EQ(backlog.front().ticks_ago(), 1);
  EXPECT_EQ(backlog.back().amount(), -7);
  const std::vector<v1::Cue> repeats = cues_sent(195);
  EXPECT_LT(repeats.front().number(), 190);
  EXPECT_EQ(repeats.back().number(), 200);
}

TEST(DatagramFrames, OneThatIsCutShortLateOrFromAnUnknownBaselineChangesNothing) {
  const std::vector rows{row_at(1, Column::PLAYER, 5), row_at(17, Column::ENEMY, 900)};
  WholeChanges shared;
  WrittenDatagram first;
  WrittenDatagram second;
  ASSERT_TRUE(DatagramWriter().write({{.tick = Ticks{1}}, rows}, no_baseline(), 500, shared, first));
  ASSERT_TRUE(DatagramWriter().write({{.tick = Ticks{2}}, rows}, first.baseline, 500, shared, second));

  DatagramReader reader;
  EXPECT_EQ(testing::reason_of(reader.read(second.bytes)), "MALFORMED_FRAME");
  for (std::size_t length = 0; length < first.bytes.size(); ++length)
    EXPECT_FALSE(reader.read(first.bytes.substr(0, length))) << length;
  EXPECT_TRUE(reader.read(first.bytes));
  EXPECT_TRUE(reader.read(second.bytes + "from a later server"));
  EXPECT_FALSE(reader.read(first.bytes));
  EXPECT_FALSE(reader.read(second.bytes));
  EXPECT_TRUE(reader.newest() == *second.baseline);
}

TEST(DatagramFrames, ADeferredEntityNeverGoesBackAndIsDrawnMovingOn) {
  Snapshot shown{.tick = Ticks{10},
                 .entities = {row_at(17, Column::ENEMY, 100), row_at(18, Column::ENEMY, 7)}};
  std::vector<DeferredEntity> deferred;
  const TrackedEntity older{row_at(17, Column::ENEMY, 60), Ticks{6}, 160};
  show_frame({Ticks{12}, {older, {.row = {19}}}}, shown, deferred);

  EXPECT_EQ(shown.entities, std::vector{row_at(17, Column::ENEMY, 100)});
  ASSERT_EQ(deferred.size(), 2);
  EXPECT_EQ(deferred[0].as_of, Ticks{10});
  EXPECT_FALSE(deferred[1].as_of);
  EXPECT_EQ(extrapolate(shown, deferred).entities.at(0).fields[Column::X], 120);
}

}  // namespace
}  // namespace packraid::wire
