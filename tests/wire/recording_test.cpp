#include "wire/recording.hpp"

#include <gtest/gtest.h>

#include "content/files/files.hpp"
#include "tests/support/results.hpp"

namespace packraid::wire {
namespace {

// Never write the file again: add one for each new format.
TEST(Recording, OneOfFormat1IsReadWhole) {
  RecordingReader reader = testing::must(RecordingReader::open(
      testing::must(content::read_file("tests/wire/format-1.recording", most_recording_bytes))));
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

}  // namespace
}  // namespace packraid::wire
