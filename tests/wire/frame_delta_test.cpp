#include "wire/frame_delta.hpp"

#include <gtest/gtest.h>

#include "packraid/v1/session.pb.h"
#include "sim/core/random.hpp"
#include "tests/support/results.hpp"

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
