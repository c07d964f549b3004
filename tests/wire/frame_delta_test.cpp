#include "wire/frames/frame_delta.hpp"

#include <gtest/gtest.h>

#include "packraid/v1/session.pb.h"
#include "sim/core/random.hpp"
#include "tests/support/results.hpp"
#include "wire/frames/dense_frame.hpp"

namespace packraid::wire {
namespace {

using testing::must;
using testing::reason_of;
using Rows = std::vector<EntityRow>;

Rows changed_at_random(const Rows& before, Random& random) {
  Rows after;
  auto old = before.begin();
  for (std::uint32_t id = 0; id < 40; ++id) {
    EntityRow row = old != before.end() && old->id == id ? *old++ : EntityRow{id};
    for (std::int32_t& field : row.fields) {
      if (random.chance(0.05)) field = static_cast<std::int32_t>(random.next());
    }
    if (random.chance(0.8)) after.push_back(row);
  }
  return after;
}

v1::Frame frame_with(std::initializer_list<std::int32_t> changes) {
  v1::Frame frame;
  frame.mutable_changes()->Add(changes.begin(), changes.end());
  return frame;
}

TEST(FrameDelta, AnyHistoryIsRebuiltExactly) {
  Random random(1);
  Rows sent;
  Rows received;
  for (int i = 0; i < 300; ++i) {
    const Rows next = changed_at_random(sent, random);
    v1::Frame frame;
    write_delta(sent, next, frame);
    received = must(apply_delta(received, frame));
    ASSERT_EQ(received, next) << "frame " << i;
    sent = next;
  }
}

TEST(DenseFrames, AnyHistoryIsRebuiltExactlyHoweverTheFramesAreSpaced) {
  Random random(1);
  Rows sent;
  Rows received;
  MotionPredictor sender;
  MotionPredictor receiver;
  v1::Frame frame;
  for (int i = 0; i < 300; ++i) {
    Rows next = changed_at_random(sent, random);
    for (EntityRow& row : next) {
      for (const int field : {v1::Entity::X, v1::Entity::Z, v1::Entity::YAW})
        row.fields[field] = wrapping_plus(row.fields[field], random.below(1 << random.below(12)) - 20);
    }
    frame.set_tick(frame.tick() + random.below(16));
    sender.write(sent, next, frame);
    received = must(receiver.apply(received, frame));
    ASSERT_EQ(received, next) << "frame " << i;
    sent = next;
  }
}

TEST(DenseFrames, TheNumbersAreThoseOfTheManual) {
  MotionPredictor predictor;
  v1::Frame frame;
  const auto write = [&](int tick, const Rows& before, const Rows& after) {
    frame.set_tick(tick);
    predictor.write(before, after, frame);
  };
  write(1, {}, {{17, {100, 100, 0, 1023}}, {18, {5, 5}}});
  write(3, {{17, {100, 100, 0, 1023}}, {18, {5, 5}}}, {{17, {121, 79, 0, 1023}}, {18, {5, 5}}});
  // Half of (21, -21) is (10, -10). The rest, (1, -1) and a turn of 1, is 2, 1 and 2 in zigzag.
  write(4, {{17, {121, 79, 0, 1023}}, {18, {5, 5}}}, {{17, {132, 68, 0, 0}}, {18, {5, 5}}});
  EXPECT_EQ(std::vector(frame.motion().begin(), frame.motion().end()), std::vector{0b101'010U});
  EXPECT_TRUE(frame.changes().empty());
  EXPECT_EQ(reason_of(MotionPredictor().apply({}, frame)), "MALFORMED_FRAME");
}

TEST(DenseFrames, CuesKeepEveryField) {
  v1::Frame plain;
  for (const int seed : {7, -3}) {
    v1::Cue& cue = *plain.add_cues();
    for (int number = 1; number <= v1::Cue::descriptor()->field_count(); ++number) {
      const std::string field{static_cast<char>(number << 3), static_cast<char>(40 + seed * number)};
      ASSERT_TRUE(cue.MergeFromString(field));
    }
  }
  v1::Frame frame = plain;
  pack_cues(frame);
  EXPECT_TRUE(frame.cues().empty());
  must(unpack_cues(frame));
  EXPECT_EQ(frame.DebugString(), plain.DebugString());
  frame.add_dense_cues(1);
  EXPECT_EQ(reason_of(unpack_cues(frame)), "MALFORMED_FRAME");
}

TEST(FrameDelta, AStepCostsFourBytesAndStandingStillNothing) {
  const Rows before{{17, {1000, 2000}}, {18, {5, 5}}};
  const Rows after{{17, {1018, 1990}}, {18, {5, 5}}};
  v1::Frame frame;
  write_delta(before, after, frame);
  EXPECT_EQ(frame.SerializeAsString(), frame_with({17, 0b11, 18, -10}).SerializeAsString());
  EXPECT_EQ(frame.ByteSizeLong(), 2 + 4);
}

TEST(FrameDelta, FieldsOfALaterServerAreSkipped) {
  EXPECT_EQ(must(apply_delta({}, frame_with({5, 1 | 1 << 30, 7, 99}))), (Rows{{5, {7}}}));
}

TEST(FrameDelta, MalformedFramesAreRefused) {
  EXPECT_EQ(reason_of(apply_delta({}, frame_with({5}))), "MALFORMED_FRAME");
  EXPECT_EQ(reason_of(apply_delta({}, frame_with({5, 0b11, 1}))), "MALFORMED_FRAME");
  EXPECT_EQ(reason_of(apply_delta({}, frame_with({5, 0, -1, 0}))), "MALFORMED_FRAME");
  v1::Frame removing;
  removing.add_removed(3);
  EXPECT_EQ(reason_of(apply_delta({}, removing)), "MALFORMED_FRAME");
}

}  // namespace
}  // namespace packraid::wire
