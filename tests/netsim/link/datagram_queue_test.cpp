#include "netsim/link/datagram_queue.hpp"

#include <gmock/gmock.h>

#include <set>

#include "tests/support/results.hpp"
#include "tests/support/scratch.hpp"

namespace packraid::netsim {
namespace {

using namespace std::chrono_literals;

/// What a receiver saw of numbered datagrams, beside what the link says that it did.
struct Reception {
  std::set<int> numbers;
  int twice = 0;
  int overtaken = 0;
  Measured measured;
};

Reception send_datagrams(const Profile& profile, int count, Micros gap) {
  Meter meter;
  Path path(profile, Random(7), meter, {});
  DatagramQueue queue(path, Direction::up);
  Reception got;
  const auto receive_until = [&](Micros end) {
    while (queue.next_due() && *queue.next_due() <= end) {
      const int number = std::stoi(*queue.pop(*queue.next_due()));
      const bool is_new = got.numbers.insert(number).second;
      got.twice += is_new ? 0 : 1;
      got.overtaken += is_new && number < *got.numbers.rbegin() ? 1 : 0;
    }
  };
  for (int number = 0; number < count; ++number) {
    receive_until(number * gap);
    queue.push(std::to_string(number) + std::string(100, ' '), number * gap);
  }
  receive_until(Micros::max());
  got.measured = meter.read();
  return got;
}

TEST(Datagrams, ALossDropsOneAndHoldsUpNoOther) {
  const Reception got = send_datagrams({.loss = 0.05}, 10'000, 33ms);
  EXPECT_EQ(got.numbers.size(), 10'000 - got.measured.lost);
  EXPECT_NEAR(got.measured.loss_percent, 5, 0.6);
  EXPECT_LE(got.measured.delay_p99_ms, 90);
  EXPECT_EQ(got.twice + got.overtaken, 0);
}

TEST(Datagrams, TheMeterCountsTheDuplicatesAndReorderingThatArrive) {
  const Reception got = send_datagrams(testing::must(load_profile("reordering")), 10'000, 33ms);
  EXPECT_NEAR(got.twice, 200, 50);
  EXPECT_NEAR(got.overtaken, 500, 80);
  EXPECT_EQ(got.measured.duplicated, got.twice);
  EXPECT_EQ(got.measured.reordered, got.overtaken);
  EXPECT_EQ(got.measured.packets, 10'000);
}

TEST(Datagrams, ANarrowLinkDropsWhatItCannotQueue) {
  const Reception got = send_datagrams({.loss = 0, .bits_per_second = 52'000}, 1000, 10ms);
  EXPECT_NEAR(got.numbers.size(), 500, 20);
  EXPECT_EQ(got.measured.blocked, 1000 - got.numbers.size());
  EXPECT_LT(got.measured.delay_p99_ms, 250 + 20 + 90);
}

TEST(Datagrams, NoneComesOutOfABlackHoleOrThroughAFirewall) {
  const Profile hole{.loss = 0, .black_hole_after = 1s, .black_hole_for = 2s};
  EXPECT_EQ(send_datagrams(hole, 50, 100ms).numbers.size(), 30);
  EXPECT_EQ(send_datagrams({.blocks_udp = true}, 50, 100ms).measured.blocked, 50);
}

TEST(Path, ANewAddressOutlastsItsProfile) {
  Meter meter;
  Path path({.new_address_after = 2s}, Random(1), meter, {});
  const int first = path.address(1s);
  EXPECT_NE(path.address(2s), first);
  path.switch_to({}, 3s);
  EXPECT_NE(path.address(4s), first);
}

TEST(Profiles, ABundlesCopyKeepsWhatIsDoneToUdp) {
  const Profile profile{
      .new_address_after = 2s, .duplicate = 0.25, .reorder = 0.5, .reorder_delay = 30ms, .blocks_udp = true};
  const testing::Scratch scratch;
  const Profile copy = testing::must(load_profile(scratch.write("p.toml", as_toml(profile))));
  EXPECT_EQ(describe(copy), describe(profile));
  EXPECT_EQ(copy.reorder_delay, 30ms);
}

}  // namespace
}  // namespace packraid::netsim
