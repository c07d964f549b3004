// Each shortcut of sim/world beside the plain computation. They must agree to the bit, or state hashes
// change.

#include <gtest/gtest.h>

#include <algorithm>

#include "sim/world/internal/bypass.hpp"
#include "sim/world/internal/nearby_cover.hpp"
#include "sim/world/internal/outcode.hpp"
#include "tests/sim/world/builder/level_builder.hpp"

namespace packraid::world {
namespace {

class Shortcuts : public ::testing::TestWithParam<float> {
 protected:
  Vec3 point_within(float metres) {
    return origin +
           Vec3{random.between(-metres, metres), random.between(0, 1), random.between(-metres, metres)};
  }

  std::vector<PlacedCover> scattered_cover(std::size_t count) {
    std::vector<PlacedCover> pieces(count);
    for (PlacedCover& piece : pieces) {
      piece.cover = {point_within(10), Vec3{random.between(0.05, 4), 2, random.between(0.05, 0.5)},
                     static_cast<float>(random.between(-4, 4))};
      piece.x_axis = x_axis_of(piece.cover);
    }
    return pieces;
  }

  std::vector<Obstacle> scattered_obstacles(std::size_t count) {
    std::vector<Obstacle> obstacles;
    for (const PlacedCover& piece : scattered_cover(count)) obstacles.emplace_back(piece, AgentSize{});
    obstacles.emplace_back(Zone{point_within(10), 2});
    return obstacles;
  }

  std::shared_ptr<const Level> pillar_and_ramp() const {
    return testing::LevelBuilder()
        .floor(flat(origin) - 12.0F, flat(origin) + 12.0F)
        .box(origin + Vec3{-2, 0, -1}, origin + Vec3{1, 3, 1})
        .ramp(origin + Vec3{6, 0, -6}, origin + Vec3{6, 2, 0}, 4)
        .box(origin + Vec3{4, 0, 0}, origin + Vec3{8, 2, 6})
        .bake();
  }

  const Vec3 origin{GetParam(), 0, -GetParam()};
  Random random{15};
};

/// Floats are coarsest at the edge of what a level may be.
INSTANTIATE_TEST_SUITE_P(NearAndFar, Shortcuts, ::testing::Values(0.0F, 49'000.0F));

TEST_P(Shortcuts, AStepEndsWhereDetoursSearchEndsIt) {
  const auto level = pillar_and_ramp();
  const Surface surface(*level, 0, all_areas);
  int short_cut = 0;
  for (int walk = 0; walk < 200; ++walk) {
    NavPoint at = surface.nearest(point_within(11), {4, 4}).value();
    const Vec2 step = flat(point_within(0.35F) - origin);
    for (int i = 0; i < 50; ++i) {
      const Vec2 target = flat(at.position) + step;
      const PolygonOutline& outline = *surface.mesh.outline(at.polygon);
      short_cut += static_cast<int>(outline.height && outline.is_well_inside(target));
      const NavPoint plain = surface.slide_by_search(at, target);
      at = surface.slide(at, target);
      ASSERT_EQ(StateHash().add(at.position, at.polygon).value(),
                StateHash().add(plain.position, plain.polygon).value());
    }
  }
  EXPECT_GT(short_cut, 3000);
  EXPECT_LT(short_cut, 9000);
}

TEST_P(Shortcuts, NoCoverThatALineOrPointTouchesIsRuledOut) {
  const std::vector<PlacedCover> pieces = scattered_cover(max_cover);
  const AgentSize size;
  int touches = 0;
  for (int i = 0; i < 1500; ++i) {
    const Vec3 from = point_within(i % 2 == 0 ? 12 : 900);
    const Vec3 to = i % 10 == 0 ? from + Vec3{0, 1, 0} : point_within(12);
    const NearbyCover seen(pieces, 0, from, to);
    const NearbyCover walked(pieces, size.radius_m, from, to);
    const NearbyCover stood_in(pieces, size.radius_m, to);
    for (const PlacedCover& piece : pieces) {
      const auto expect_kept = [&](const NearbyCover& near, float radius_m, Vec3 start) {
        ++touches;
        EXPECT_TRUE(std::ranges::count(near, &piece) == 1 && may_meet(piece, radius_m, start, to));
      };
      if (ray_into(piece, from, to - from, 1)) expect_kept(seen, 0, from);
      if (Obstacle(piece, size).entry(from, to)) expect_kept(walked, size.radius_m, from);
      if (Obstacle(piece, size).contains(to)) expect_kept(stood_in, size.radius_m, to);
    }
  }
  EXPECT_GT(touches, 3000);
}

TEST_P(Shortcuts, OutcodesFindTheFirstObstacleThatALineMeets) {
  int zones_met = 0;
  for (int i = 0; i < 1000; ++i) {
    const std::vector<Obstacle> obstacles = scattered_obstacles(i % 2 == 0 ? max_cover : i % max_cover);
    const Vec3 from = point_within(12);
    const Vec3 to = from + point_within(3) - origin;
    const auto meets = [&](std::size_t index) { return obstacles[index].entry(from, to).has_value(); };
    std::size_t first = 0;
    while (first < obstacles.size() && !meets(first)) ++first;
    zones_met += static_cast<int>(first == max_cover);
    const auto met = Outcode(obstacles, from).first_met(Outcode(obstacles, to), obstacles.size(), meets);
    ASSERT_EQ(met.value_or(obstacles.size()), first);
  }
  EXPECT_GT(zones_met, 0);
}

TEST_P(Shortcuts, RememberingWhichWalksAreOpenChangesNoPath) {
  const auto level = pillar_and_ramp();
  const Surface surface(*level, 0, all_areas);
  CorridorSearch search;
  Bypass remembering;
  Bypass plain(0);
  std::array<int, 2> outcomes{};
  for (int i = 0; i < 100; ++i) {
    const std::vector<Obstacle> obstacles = scattered_obstacles(40);
    const NavPoint from = surface.nearest(point_within(11), {4, 4}, 0).value();
    const NavPoint to = surface.nearest(point_within(11), {4, 4}, 0).value();
    ASSERT_EQ(search.run(surface, from, to, {}, {}), PathOutcome::found);
    Path path;
    Path expected;
    const bool found = plain.run(surface, search.steps(), obstacles, expected);
    ASSERT_EQ(remembering.run(surface, search.steps(), obstacles, path), found);
    EXPECT_EQ(path.corners, expected.corners);
    ++outcomes.at(found ? 1 : 0);
  }
  EXPECT_GT(std::ranges::min(outcomes), 10);
}

}  // namespace
}  // namespace packraid::world
