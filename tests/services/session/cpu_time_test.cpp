#include "services/session/cpu_time.hpp"

#include <gtest/gtest.h>

#include <ctime>
#include <thread>

#include "services/session/session_cost.hpp"

namespace packraid::testing {
namespace {

using namespace std::chrono_literals;

TEST(CpuTime, CountsWorkAndNotWaiting) {
  const Micros began = services::thread_cpu_time();
  std::this_thread::sleep_for(50ms);
  EXPECT_LT(services::thread_cpu_time() - began, 25ms);

  for (timespec used{}; std::chrono::seconds(used.tv_sec) + Micros(used.tv_nsec / 1000) < began + 30ms;)
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  EXPECT_GE(services::thread_cpu_time() - began, 29ms);
}

TEST(SessionCost, OneLongTickDoesNotMakeASessionSlowButAStallDoesForAWhile) {
  services::SessionCost cost;
  const auto tick_for_ten_seconds = [&] {
    for (int tick = 0; tick < 300; ++tick) cost.charge({}, {.whole = 1ms});
  };
  cost.charge({}, {.whole = 25ms});
  EXPECT_FALSE(cost.is_slow());
  tick_for_ten_seconds();
  cost.charge({}, {.whole = 40ms});
  EXPECT_TRUE(cost.is_slow());
  tick_for_ten_seconds();
  EXPECT_FALSE(cost.is_slow());
}

}  // namespace
}  // namespace packraid::testing
