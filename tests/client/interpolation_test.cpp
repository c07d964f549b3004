#include "client/core/interpolation.hpp"

#include <gtest/gtest.h>

namespace packraid::client {
namespace {

using namespace std::chrono_literals;

/// Frames every two ticks, drawn at every tick. Returns how many of the drawings did not move.
int frozen_drawings(Interpolation& interpolation, Micros& now, Ticks& tick, Ticks span) {
  int frozen = 0;
  for (const Ticks end = tick + span; tick < end; ++tick, now += std::chrono::ceil<Micros>(Ticks(1))) {
    if (tick.count() % 2 == 0) interpolation.add({.tick = tick}, now);
    frozen += interpolation.at(now).frozen ? 1 : 0;
  }
  return frozen;
}

TEST(Interpolation, IsSmoothAgainSoonAfterAPause) {
  Interpolation interpolation(20ms);
  Micros now{};
  Ticks tick{};
  EXPECT_EQ(frozen_drawings(interpolation, now, tick, 5s), 0);
  for (const Micros end = now + 10s; now < end; now += 200ms) {
    interpolation.add({.tick = tick}, now);  // A paused game repeats its last tick.
    interpolation.at(now);
  }
  frozen_drawings(interpolation, now, tick, 1s);
  EXPECT_EQ(frozen_drawings(interpolation, now, tick, 5s), 0);
}

TEST(Interpolation, MovesAGamesEntitiesAndKeepsTheirFields) {
  Interpolation interpolation(0ms);
  const EntityId id{20};
  for (const int tick : {30, 32, 34, 36}) {
    interpolation.add({.tick = Ticks(tick),
                       .game_entities = {{.id = id, .position = {tick, 0, 0}}},
                       .fields = {{id, 3, tick}}},
                      std::chrono::ceil<Micros>(Ticks(tick)));
  }
  const InterpolatedView moment = interpolation.at(1200ms);
  ASSERT_EQ(moment.view.tick, Ticks{33});
  EXPECT_NEAR(moment.view.game_entities.at(0).position.x, 33 + moment.fraction, 0.001);
  EXPECT_EQ(moment.view.field(id, 3), 32);
}

}  // namespace
}  // namespace packraid::client
