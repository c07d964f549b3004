#include "wire/recording.hpp"

#include <gmock/gmock.h>

#include "content/files/files.hpp"
#include "tests/support/results.hpp"
#include "wire/state_reader.hpp"

namespace packraid::wire {
namespace {

// Never write the file again: add one for each new format.
TEST(Recording, OneOfFormat1IsReadWhole) {
  RecordingReader reader = testing::must(RecordingReader::open(
      testing::must(content::read_file("tests/wire/format-1.recording", max_recording_bytes))));
  EXPECT_EQ(reader.header().session_id(), "cd17e914590caf55");
  EXPECT_EQ(reader.header().seed(), 8'712'971'643'228'953'306U);

  std::vector<v1::RecordedTick> ticks;
  float walked = 0;
  while (const std::optional<v1::RecordedTick> tick = testing::must(reader.next())) {
    ticks.push_back(*tick);
    for (const v1::RecordedCall& call : tick->calls()) walked += call.input().move_x();
  }
  ASSERT_EQ(ticks.size(), 32);
  EXPECT_EQ(walked, 19);
  EXPECT_TRUE(ticks.back().last());
  EXPECT_EQ(ticks.back().calls().rbegin()->kind(), v1::RecordedCall::END);
}

std::string plain_ticks(int count) {
  TickEncoder encoder;
  std::string records;
  for (int i = 0; i < count; ++i) records += testing::must(encoder.encode({})).compress();
  return records;
}

/// What stops a reading of every tick's state, or "ok".
std::string end_of_reading(const std::string& records) {
  StateReader states(testing::must(RecordingReader::open(encode_start({}) + records)));
  const Result<TickState> past_the_end = states.at(states.recording().tick_count() + 1);
  return past_the_end.error().reason == "NO_SUCH_TICK" ? "ok" : past_the_end.error().message;
}

TEST(Recording, WhatWouldTakeUnboundedTimeOrMemoryIsRefused) {
  using ::testing::HasSubstr;
  const std::string bomb = encode_record(RecordKind::key_tick, std::string(max_tick_bytes + 1, '\0'));
  ASSERT_LT(bomb.size(), 20'000);
  EXPECT_THAT(end_of_reading(bomb), HasSubstr("tick 1 holds more than the limit"));
  EXPECT_THAT(end_of_reading(frame_record("K\xFF\xFF")), HasSubstr("tick 1 cannot be decompressed"));
  EXPECT_EQ(end_of_reading(plain_ticks(max_ticks_per_key + 1)), "ok");
  EXPECT_THAT(end_of_reading(plain_ticks(max_ticks_per_key) + frame_record("T")),
              HasSubstr("tick 151 should be a key frame"));

  std::string marks;
  for (std::size_t i = 0; i <= max_marks; ++i) marks += encode_mark({});
  EXPECT_THAT(end_of_reading(marks), HasSubstr("over 16 marks"));

  v1::RecordedTick crowded;
  crowded.mutable_state()->mutable_catalog_change()->set_size(4'000'000'000);
  EXPECT_THAT(end_of_reading(testing::must(TickEncoder().encode(crowded)).compress()),
              HasSubstr("the state of tick 1"));
}

TEST(Recording, LargeTicksGetKeyFramesSoonerAndOneThatIsTooLargeIsNotWritten) {
  v1::RecordedTick tick;
  tick.mutable_state()->add_enemies()->set_why(std::string(max_bytes_per_key / 2, 'x'));
  TickEncoder encoder;
  std::string bytes = encode_start({});
  for (int i = 0; i < 3; ++i) bytes += testing::must(encoder.encode(tick)).compress();
  RecordingReader reader = testing::must(RecordingReader::open(bytes));
  EXPECT_EQ(reader.key_before(3), 3);
  for (int i = 0; i < 3; ++i) EXPECT_TRUE(testing::must(reader.next()));

  tick.mutable_state()->add_enemies()->set_why(std::string(max_tick_bytes, 'x'));
  EXPECT_EQ(testing::reason_of(encoder.encode(tick)), "TICK_TOO_LARGE");
}

TEST(Recording, AFailedCheckIsMarkedInOneThatIsCutShortAndLaterKindsOfRecordAreSkipped) {
  std::string bytes = encode_start({}) + frame_record("?later") + plain_ticks(5);
  bytes.pop_back();
  RecordingReader reader = testing::must(RecordingReader::open(with_failed_check(bytes, 3, "it hid")));
  ASSERT_EQ(reader.marks().size(), 1);
  EXPECT_EQ(reader.marks()[0].tick(), 3);
  EXPECT_EQ(reader.marks()[0].text(), "it hid");
  EXPECT_EQ(reader.tick_count(), 4);
  EXPECT_TRUE(testing::must(reader.next()));
}

}  // namespace
}  // namespace packraid::wire
