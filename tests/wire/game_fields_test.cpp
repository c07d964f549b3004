#include "wire/frames/game_fields.hpp"

#include <gtest/gtest.h>

#include "sim/core/random.hpp"
#include "tests/support/results.hpp"
#include "wire/datagram_writer.hpp"
#include "wire/frames/dense_frame.hpp"
#include "wire/frames/frame_delta.hpp"
#include "wire/frames/game_messages.hpp"

namespace packraid::wire {
namespace {

/// Of the ids from 1 to `count`, a few are missing. Each field takes any number with the chance `change`.
Snapshot with_churned_fields(const Snapshot& before, std::uint32_t count, double change, Random& random) {
  Snapshot after{before.tick + Ticks{1}};
  for (std::uint32_t id = 1; id <= count; ++id) {
    if (id > 1 && random.chance(0.02)) continue;
    after.entities.push_back({id});
    std::array<std::int32_t, session::max_game_fields> values{};
    for (const session::FieldValue& old : fields_of_entity(before.fields, id)) values[old.field] = old.value;
    for (std::size_t field = 0; field < values.size(); ++field) {
      if (random.chance(change))
        values[field] = random.chance(0.05) ? 0 : static_cast<std::int32_t>(random.next());
      if (values[field] != 0)
        after.fields.push_back({EntityId{id}, static_cast<std::uint8_t>(field), values[field]});
    }
  }
  return after;
}

Result<FieldList> fields_after(std::initializer_list<std::int32_t> numbers) {
  v1::Frame frame;
  frame.mutable_game_fields()->Add(numbers.begin(), numbers.end());
  return apply_field_delta({}, std::vector<EntityRow>{{1}, {17}}, frame);
}

TEST(GameFields, AnyHistoryIsRebuiltFromPlainAndDenseFrames) {
  Random random(1);
  Snapshot sent;
  Snapshot received;
  MotionPredictor sender;
  MotionPredictor receiver;
  for (int i = 0; i < 100; ++i) {
    const Snapshot next = with_churned_fields(sent, 20, 0.02, random);
    v1::Frame frame;
    frame.set_tick(next.tick.count());
    if (i < 50) {
      write_snapshot_delta(sent, next, frame);
    } else {
      sender.write(sent.entities, next.entities, frame);
      write_field_delta(sent.fields, next.fields, frame);
    }
    received.entities = testing::must(receiver.apply(received.entities, frame));
    received.fields = testing::must(apply_field_delta(received.fields, received.entities, frame));
    ASSERT_TRUE(received.fields == next.fields) << i;
    sent = next;
  }
}

TEST(GameFields, OnlyWhatChangesIsSent) {
  const FieldList before{
      {EntityId{1}, 0, 5}, {EntityId{1}, 2, 8}, {EntityId{17}, 1, 9}, {EntityId{20}, 0, 1}};
  const FieldList after{{EntityId{1}, 0, 5}, {EntityId{1}, 2, 7}};
  v1::Frame frame;
  frame.add_removed(20);
  write_field_delta(before, after, frame);
  EXPECT_EQ(std::vector(frame.game_fields().begin(), frame.game_fields().end()),
            (std::vector{1, 2, -1, 16, 1, -9}));
}

TEST(GameFields, MalformedOnesAreRefusedAndThoseOfALaterServerSkipped) {
  EXPECT_EQ(testing::reason_of(fields_after({1, 0})), "MALFORMED_FRAME");
  EXPECT_EQ(testing::reason_of(fields_after({2, 0, 1})), "MALFORMED_FRAME");
  EXPECT_EQ(testing::reason_of(fields_after({1, 3, 1, 0, 3, 1})), "MALFORMED_FRAME");
  EXPECT_EQ(testing::reason_of(fields_after({17, 0, 1, -16, 0, 1})), "MALFORMED_FRAME");
  EXPECT_TRUE(testing::must(fields_after({1, 64, 1, 0, 256, 1, 16, 63, 4})) ==
              (FieldList{{EntityId{17}, 63, 4}}));
}

TEST(GameFields, ASeatSeesTheOwnersOnlyOfItsPlayerAndItsThings) {
  const session::Declarations declared{.fields = {{.name = "open"}, {.name = "secret", .owner_only = true}}};
  Snapshot all{.entities = {{1}, {2}, {20}, {21}, {22}}};
  for (EntityRow& row : all.entities) {
    row.fields[v1::Entity::KIND] = row.id < 20 ? v1::Entity::PLAYER : first_game_kind;
    row.fields[v1::Entity::SOURCE] = row.id < 20 ? 0 : static_cast<std::int32_t>(row.id) - 20;
    for (const std::uint8_t field : {0, 1}) all.fields.push_back({EntityId{row.id}, field, 1});
  }
  std::array<std::vector<std::uint32_t>, 2> holders;
  for (const session::FieldValue& one : as_seen_from(Seat{1}, all, declared).fields)
    holders.at(one.field).push_back(one.entity.value);
  EXPECT_EQ(holders[0].size(), 5);
  EXPECT_EQ(holders[1], (std::vector{2U, 22U}));
}

/// Both ends of one lane.
struct FieldLane {
  /// False if the frame could not be written.
  bool carry(const Snapshot& world, std::size_t budget, bool is_acknowledged) {
    const DatagramContents contents{{.tick = world.tick}, world.entities, EntityId{1}, {}, 0, world.fields};
    if (world.tick - acknowledged->tick > max_baseline_age) acknowledged = no_baseline();
    if (!writer.write(contents, acknowledged, budget, shared, written)) return false;
    EXPECT_LE(written.bytes.size(), max_datagram_payload);
    testing::must(reader.read(written.bytes));
    EXPECT_TRUE(reader.newest() == *written.baseline);
    show_frame(reader.newest(), shown, deferred);
    if (is_acknowledged) acknowledged = written.baseline;
    return true;
  }

  DatagramWriter writer;
  WholeChanges shared;
  WrittenDatagram written;
  SharedBaseline acknowledged = no_baseline();
  DatagramReader reader;
  Snapshot shown;
  std::vector<DeferredEntity> deferred;
};

TEST(GameFields, OnTheLaneEachIsShownAsOfItsEntitysTick) {
  Random random(1);
  FieldLane lane;
  std::vector<Snapshot> worlds(1);
  std::size_t late = 0;
  for (int i = 0; i < 150; ++i) {
    const Snapshot& world = worlds.emplace_back(with_churned_fields(worlds.back(), 20, 0.01, random));
    ASSERT_TRUE(lane.carry(world, random.below(1500), random.chance(0.5)));
    for (const EntityRow& row : lane.shown.entities) {
      const auto wait = std::ranges::find(lane.deferred, row.id, &DeferredEntity::id);
      const Snapshot& then = wait == lane.deferred.end() ? world : worlds.at(wait->as_of.value().count());
      ASSERT_TRUE(std::ranges::equal(fields_of_entity(lane.shown.fields, row.id),
                                     fields_of_entity(then.fields, row.id)));
    }
    late += lane.deferred.size();
  }
  EXPECT_GT(late, 100);
}

TEST(GameFields, AHundredEntitiesWithEveryFieldAllComeWithinTheLimit) {
  Random random(1);
  Snapshot world = with_churned_fields({}, 100, 1, random);
  FieldLane lane;
  for (; world.tick <= Ticks{100}; ++world.tick) ASSERT_TRUE(lane.carry(world, max_datagram_payload, true));
  EXPECT_TRUE(lane.shown.fields == world.fields);
}

TEST(GameFields, OneThatNeverFitsBesideTheViewerIsLeftToTheStreamOnceASecond) {
  FieldLane lane;
  Snapshot world{.entities = {{1}, {2}}};
  int unwritten = 0;
  for (world.tick = Ticks{1}; world.tick <= Ticks{100}; ++world.tick) {
    world.fields.clear();
    for (EntityRow& row : world.entities) {
      const std::int32_t far = wrapping_plus(INT32_MAX / 2, world.tick.count() % 2 == 0 ? 0 : INT32_MAX);
      if (row.id == 2) row.fields.fill(INT32_MAX);
      for (std::size_t field = 0; field < session::max_game_fields; ++field)
        world.fields.push_back({EntityId{row.id}, static_cast<std::uint8_t>(field), far});
    }
    unwritten += lane.carry(world, max_datagram_payload, false) ? 0 : 1;
  }
  EXPECT_EQ(unwritten, 3);
}

TEST(GameFields, LanesThatAreShownDifferentOnesShareNoWriting) {
  const std::vector<EntityRow> rows{{1}, {2}};
  WholeChanges shared;
  for (const std::uint32_t viewer : {1, 2}) {
    const FieldList own{{EntityId{viewer}, 0, 7}};
    WrittenDatagram written;
    ASSERT_TRUE(DatagramWriter().write({{.tick = Ticks{1}}, rows, EntityId{viewer}, {}, 0, own},
                                       no_baseline(), 500, shared, written));
    DatagramReader reader;
    testing::must(reader.read(written.bytes));
    EXPECT_TRUE(reader.newest().fields == own && written.baseline->fields == own);
  }
}

TEST(GameFields, MovementThatTheBaselineHasCostsTwoBytes) {
  const session::OwnMovement slow{{.radius = 400, .walk_speed = 1000}};
  DatagramReader reader;
  SharedBaseline baseline = no_baseline();
  WholeChanges shared;
  std::vector<std::size_t> sizes;
  for (int tick = 1; tick <= 3; ++tick) {
    DatagramContents contents{{.tick = Ticks(tick), .own_motion = movement::State()}};
    if (tick < 3) contents.header.own_movement = slow;
    contents.baseline_has_own_movement = tick == 2;
    WrittenDatagram written;
    ASSERT_TRUE(DatagramWriter().write(contents, baseline, 500, shared, written));
    EXPECT_TRUE(testing::must(reader.read(written.bytes)).header == contents.header);
    baseline = written.baseline;
    sizes.push_back(written.bytes.size());
  }
  EXPECT_EQ(sizes[1], sizes[2] + 2);
}

}  // namespace
}  // namespace packraid::wire
