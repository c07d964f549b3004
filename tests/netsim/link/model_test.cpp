#include <gmock/gmock.h>

#include "netsim/link/stall_queue.hpp"
#include "tests/support/results.hpp"
#include "tests/support/scratch.hpp"

namespace packraid::netsim {
namespace {

using namespace std::chrono_literals;
using ::testing::HasSubstr;
using testing::message_of;
using testing::must;

/// Sends chunks at a steady rate, and lets all of them arrive.
Measured stream(const Profile& profile, int chunks, Micros gap, std::size_t bytes = 100) {
  Meter meter;
  Path path(profile, Random(7), meter, {});
  StallQueue queue(path, Direction::up);
  Micros now{};
  const auto run_until = [&](Micros end) {
    while (queue.next_due() && *queue.next_due() <= end) {
      now = std::max(now, *queue.next_due());
      queue.pop(now);
    }
    now = end;
  };
  for (int i = 0; i < chunks; ++i) {
    run_until(i * gap);
    queue.push(bytes, now);
  }
  run_until(now + 1h);
  return meter.read();
}

TEST(StallModel, WithoutLossTheDelayIsUniformAroundTheProfiles) {
  const Measured measured = stream({.loss = 0}, 20'000, 100ms);
  EXPECT_NEAR(measured.delay_p50_ms, 75, 0.5);
  EXPECT_NEAR(measured.jitter_ms, 15, 0.5);
  EXPECT_LE(measured.delay_p99_ms, 90);
  EXPECT_EQ(measured.lost, 0);
}

TEST(StallModel, AtThirtyHertzALossStallsWhatFollowsUntilAFastRetransmission) {
  const Measured measured = stream({}, 60'000, 33'333us);
  EXPECT_NEAR(measured.loss_percent, 1, 0.15);
  EXPECT_NEAR(measured.delay_p50_ms, 78, 3);
  EXPECT_NEAR(measured.delay_p95_ms, 135, 20);
  EXPECT_NEAR(measured.delay_p99_ms, 253, 30);
}

TEST(StallModel, ALoneLostChunkWaitsForTheRetransmissionTimeout) {
  EXPECT_EQ(stream({.jitter = 0ms, .loss = 1}, 10, 1s).delay_p50_ms, 75 + 350);
  EXPECT_NEAR(stream({.loss = 1}, 2000, 1s).delay_p50_ms, 75 + 370, 2);
}

TEST(StallModel, ABandwidthCapQueuesWhatIsSentTooFast) {
  const Measured measured =
      stream({.delay = 0ms, .jitter = 0ms, .loss = 0, .bits_per_second = 80'000}, 100, 0ms, 1000);
  EXPECT_EQ(measured.delay_p50_ms, 5000);
}

TEST(StallModel, ABlackHoleHoldsChunksUntilTheFirstRetryAfterIt) {
  const Profile hole{.jitter = 0ms, .loss = 0, .black_hole_after = 0s, .black_hole_for = 2s};
  const Measured measured = stream(hole, 1, 0ms);
  EXPECT_EQ(measured.blocked, 1);
  EXPECT_NEAR(measured.delay_p50_ms, 350 + 700 + 1400 + 75, 10);
}

TEST(Path, BurstsKeepTheMeanLossAndHaveTheirMeanLength) {
  Meter meter;
  Path path({.loss = 0.03, .burst_packets = 4}, Random(3), meter, {});
  int bursts = 0;
  bool before = false;
  for (int i = 0; i < 200'000; ++i) {
    const bool lost = path.loses(Direction::down, 100);
    bursts += lost && !before ? 1 : 0;
    before = lost;
  }
  EXPECT_NEAR(meter.read().loss_percent, 3, 0.3);
  EXPECT_NEAR(static_cast<double>(meter.lost) / bursts, 4, 0.3);
}

TEST(Path, AResetHappensOnceEvenIfAnotherProfileFollowsAtOnce) {
  Meter meter;
  Path path({}, Random(1), meter, {});
  path.switch_to({.reset_after = 0s}, 5s);
  path.switch_to({}, 5s);
  EXPECT_TRUE(path.take_reset(5s));
  EXPECT_FALSE(path.take_reset(6s));
}

TEST(Meter, LateTimersMarkTheLinkAsStarved) {
  Meter meter;
  for (int i = 0; i < 100; ++i) meter.timer_late.add(i < 2 ? 100ms : 1ms);
  EXPECT_FALSE(meter.read().starved());
  meter.timer_late.add(2s);
  EXPECT_TRUE(meter.read().starved());
}

TEST(Profiles, TheShippedStandardIsTheDefault) {
  EXPECT_EQ(describe(must(load_profile("Standard"))), "75 ms ± 15 ms, 1% loss each way");
  EXPECT_EQ(describe(Profile{}), "75 ms ± 15 ms, 1% loss each way");
}

TEST(Profiles, MistakesAreNamed) {
  const testing::Scratch scratch;
  const auto problem = [&](std::string_view text) {
    return message_of(load_profile(scratch.write("p.toml", text)));
  };
  EXPECT_THAT(problem("delay_ms = 10\njitter_ms = 20"), HasSubstr("p.toml:2: error: jitter_ms"));
  EXPECT_THAT(problem("delay_ms = 10\nloss_precent = 2"), HasSubstr("loss_percent"));
  EXPECT_THAT(problem("version = 2"), HasSubstr("newer packraid"));
  EXPECT_THAT(message_of(load_profile("burstey")), HasSubstr("did you mean \"bursty\""));
}

}  // namespace
}  // namespace packraid::netsim
