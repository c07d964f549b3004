#include "sim/world/level.hpp"

#include <gmock/gmock.h>

#include <numeric>

#include "tests/sim/world/builder/level_builder.hpp"
#include "tests/sim/world/terrain/walking.hpp"
#include "tests/support/results.hpp"

namespace packraid::world {
namespace {

using testing::LevelBuilder;
using testing::reason_of;
using testing::stand;

bool joined(const Terrain& terrain, Agent agent, Vec3 a, Vec3 b) {
  return terrain.same_island(agent, stand(terrain, a, agent), stand(terrain, b, agent));
}

LevelBuilder square() { return LevelBuilder().floor({-10, -10}, {10, 10}); }

TEST(Bake, TheFloorEndsAboutARadiusFromTheEdge) {
  const auto level = square().bake({{.radius_m = 0.4F}, {.radius_m = 1}});
  EXPECT_THAT(level->island_areas_m2(0), ::testing::SizeIs(1));
  EXPECT_NEAR(level->island_areas_m2(0)[0], 19.2 * 19.2, 10);
  EXPECT_NEAR(level->island_areas_m2(1)[0], 18 * 18, 10);
  EXPECT_EQ(level->agent_of({.radius_m = 1}), 1);
  EXPECT_EQ(level->agent_of({.radius_m = 2}), std::nullopt);
}

TEST(Bake, ADoorLetsThroughOnlyThoseWhoFit) {
  auto builder =
      square().box({-10, 0, 0}, {-0.8F, 4, 1}).box({0.8F, 0, 0}, {10, 4, 1}).box({-1, 2, 0}, {1, 4, 1});
  const Terrain terrain(builder.bake({{}, {.radius_m = 1}, {.height_m = 2.5F}}));
  EXPECT_TRUE(joined(terrain, 0, {0, 0, -5}, {0, 0, 5}));
  EXPECT_FALSE(joined(terrain, 1, {0, 0, -5}, {0, 0, 5}));
  EXPECT_FALSE(joined(terrain, 2, {0, 0, -5}, {0, 0, 5}));
}

TEST(Bake, AStepIsClimbedOnlyByThoseWhoCan) {
  const Terrain terrain(
      square().box({-10, 0, 0}, {10, 0.7F, 10}).bake({{.climb_m = 0.5F}, {.climb_m = 0.8F}}));
  EXPECT_FALSE(joined(terrain, 0, {0, 0, -5}, {0, 0.7F, 5}));
  EXPECT_TRUE(joined(terrain, 1, {0, 0, -5}, {0, 0.7F, 5}));
}

TEST(Bake, ASteepRampIsNoWayUp) {
  const auto climbs = [](float run_m) {
    const Terrain terrain(square().box({0, 0, -5}, {8, 4, 5}).ramp({-run_m, 0, 0}, {0, 4, 0}, 4).bake());
    return joined(terrain, 0, {-9, 0, 8}, {4, 4, 0});
  };
  EXPECT_TRUE(climbs(5));
  EXPECT_FALSE(climbs(3));
}

TEST(Bake, HeightsNeverJumpToTheFloorAboveOrBelow) {
  Random random(1);
  for (int i = 0; i < 60; ++i) {
    const Vec3 deck{random.between(-8, 8), 0, random.between(-8, 8)};
    auto builder = LevelBuilder()
                       .floor({-18, -18}, {18, 18})
                       .box(deck + Vec3(0, 2.6F, -4), deck + Vec3(8, 3, 4))
                       .ramp(deck - Vec3(8, 0, 0), deck + Vec3(0, 3, 0), 3);
    builder.source.cell_size_m = 0.25F;
    const Terrain terrain(builder.bake({{.height_m = 1}}));
    for (const FloorPolygon& polygon : terrain.level().floor(0)) {
      for (std::size_t k = 0; k < polygon.corners.size(); ++k) {
        NavPoint at = stand(terrain, polygon.corners[k]);
        const Vec2 edge = flat(polygon.corners[(k + 1) % polygon.corners.size()] - polygon.corners[k]);
        const int steps = static_cast<int>(glm::length(edge) / 0.2F) + 1;
        for (int step = 0; step < steps; ++step) {
          const NavPoint next = terrain.move(0, at, edge / static_cast<float>(steps));
          ASSERT_NEAR(next.position.y, at.position.y, 0.6) << "layout " << i;
          at = next;
        }
      }
    }
  }
}

TEST(Bake, BoundsCutTheFloor) {
  auto builder = LevelBuilder().floor({-100, -100}, {100, 100}).floor({-5, -5}, {5, 5}, 30);
  builder.source.bounds = {{-20, -1, -20}, {20, 10, 20}};
  const auto level = builder.bake();
  ASSERT_EQ(level->island_areas_m2(0).size(), 1);
  EXPECT_NEAR(level->island_areas_m2(0)[0], 39.2 * 39.2, 30);
}

TEST(Bake, AWidePlaneIsOneFloorWithFewPolygons) {
  auto builder = LevelBuilder().floor({-1000, -1000}, {1000, 1000}).box({0, 0, 0}, {1, 3, 20});
  builder.source.cell_size_m = 1;
  const auto level = builder.bake();
  EXPECT_NEAR(level->island_areas_m2(0)[0], 4e6, 2e4);
  EXPECT_LT(level->floor(0).size(), 5000);
  const Terrain terrain(level);
  EXPECT_FALSE(terrain.on_navmesh(0, {0.5F, 0, 10}));
  EXPECT_NEAR(stand(terrain, {700, 1, -300}).position.y, 0, 0.001);
}

TEST(Bake, AHoleInOpenGroundStaysAHole) {
  const Terrain terrain(LevelBuilder()
                            .floor({-40, -40}, {40, -1})
                            .floor({-40, 1}, {40, 40})
                            .floor({-40, -1}, {-1, 1})
                            .floor({1, -1}, {40, 1})
                            .bake());
  EXPECT_FALSE(terrain.on_navmesh(0, {0, 0, 0}));
  EXPECT_TRUE(terrain.on_navmesh(0, {20, 0, 0}));
}

TEST(Bake, ASliverReachingFarBelowLeavesTheFloorWhereItIs) {
  auto builder = square();
  builder.source.triangles.push_back({{9, 0, 9}, {9.5F, 0, 9}, {9, -2000, 9}});
  EXPECT_NEAR(stand(Terrain(builder.bake()), {7, 0, 7}).position.y, 0, 0.03);
}

TEST(Bake, RefusesWhatIsPastItsLimits) {
  const auto bake = [](const LevelBuilder& builder, std::vector<AgentSize> agents = {{}}) {
    return reason_of(Level::bake(builder.source, agents));
  };
  EXPECT_EQ(bake(LevelBuilder()), "LEVEL_EMPTY");
  EXPECT_EQ(bake(square(), {}), "BAD_AGENT_SIZE");
  EXPECT_EQ(bake(square(), {{.radius_m = NAN}}), "BAD_AGENT_SIZE");
  EXPECT_EQ(bake(LevelBuilder().floor({0, 0}, {5000, 10})), "LEVEL_TOO_WIDE");
  EXPECT_EQ(bake(LevelBuilder().floor({0, 0}, {NAN, 10})), "LEVEL_TOO_WIDE");
  LevelBuilder layers;
  for (int i = 0; i < 2000; ++i) layers.floor({0, 0}, {100, 100}, i * 0.1F);
  EXPECT_EQ(bake(layers), "LEVEL_TOO_DETAILED");
}

TEST(Level, ItsHashFollowsGeometryAndMarkers) {
  const auto level = square().bake();
  EXPECT_EQ(level->hash(), square().bake({{.radius_m = 1}})->hash());
  EXPECT_NE(level->hash(), square().box({0, 0, 0}, {1, 1, 1}).bake()->hash());
  EXPECT_NE(level->hash(), level->with_markers({.cores = {{{1, 0, 1}}}})->hash());
}

}  // namespace
}  // namespace packraid::world
