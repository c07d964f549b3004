#include <gtest/gtest.h>

#include <algorithm>

#include "sim/world/link_curve.hpp"
#include "tests/sim/world/builder/level_builder.hpp"
#include "tests/sim/world/terrain/travelling.hpp"

namespace packraid::world {
namespace {

using testing::LevelBuilder;
using testing::stand;
using testing::Trip;
using Kinds = std::vector<LinkKind>;

constexpr AgentSize dropper{.drop_m = 6};
constexpr AgentSize leaper{.drop_m = 6, .leap_m = 3.5F, .leap_height_m = 1.5F};
constexpr AgentSize climber{.climbs_ladders = true};
constexpr Vec3 below_ledge{5, 0, 0};

/// Ground where x is over 0, and a ledge where it is under.
LevelBuilder ledge(float height_m) {
  return LevelBuilder().floor({0, -6}, {8, 6}).box({-8, -1, -6}, {0, height_m, 6});
}

/// A wall along the ledge's edge, with an opening in its middle.
LevelBuilder ledge_with_window(float width_m, float sill_m, float lintel_m) {
  return ledge(2)
      .box({-0.2F, 2, -6}, {0, 7, -width_m / 2})
      .box({-0.2F, 2, width_m / 2}, {0, 7, 6})
      .box({-0.2F, 1.9F, -width_m / 2}, {0, 2 + sill_m, width_m / 2})
      .box({-0.2F, 2 + lintel_m, -width_m / 2}, {0, 7, width_m / 2});
}

/// A ledge of 3 m with a ramp up to it, far along.
LevelBuilder balcony() {
  return LevelBuilder()
      .floor({0, -6}, {12, 24})
      .box({-8, -1, -6}, {0, 3, 24})
      .ramp({8, 0, 22}, {0, 3, 22}, 3);
}

bool leads(const LevelBuilder& builder, const AgentSize& size, Vec3 from, Vec3 to) {
  const Terrain terrain(builder.bake({size}));
  const bool found = Trip(terrain, from, to).found();
  EXPECT_EQ(terrain.leads_to(0, stand(terrain, from), stand(terrain, to)), found);
  return found;
}

TEST(Links, ADropLeadsDownALowLedgeAndAHighOneButNotBackUp) {
  for (const float height : {0.7F, 2.0F, 6.0F}) {
    const Terrain terrain(ledge(height).bake({dropper}));
    const Trip down(terrain, {-5, height, 0}, below_ledge);
    EXPECT_EQ(down.kinds, Kinds{LinkKind::drop}) << height;
    EXPECT_NEAR(down.path.length_m, 10 + height, 1) << height;
    EXPECT_EQ(Trip(terrain, below_ledge, {-5, height, 0}).outcome, PathOutcome::unreachable);
    EXPECT_EQ(Trip(terrain, {-5, height, 0}, below_ledge, {.on_foot = true}).outcome,
              PathOutcome::unreachable);
  }
}

TEST(Links, NobodyGoesFurtherThanItsLimits) {
  EXPECT_FALSE(leads(ledge(6.2F), leaper, {-5, 6.2F, 0}, below_ledge));
  EXPECT_TRUE(leads(ledge(1.5F), leaper, below_ledge, {-5, 1.5F, 0}));
  EXPECT_FALSE(leads(ledge(1.6F), leaper, below_ledge, {-5, 1.6F, 0}));
  const auto gap = [](float width_m, float fall_m) {
    return LevelBuilder().floor({-8, -4}, {0, 4}, fall_m).floor({width_m, -4}, {10, 4});
  };
  EXPECT_TRUE(leads(gap(2, 0), leaper, {-5, 0, 0}, {8, 0, 0}));
  EXPECT_FALSE(leads(gap(3, 0), leaper, {-5, 0, 0}, {8, 0, 0}));
  EXPECT_FALSE(leads(gap(2, 1), dropper, {-5, 1, 0}, {8, 0, 0}));
}

TEST(Links, AnAgentWithNoAbilitiesHasNone) {
  LevelBuilder builder = ledge(1);
  builder.source.links = {{LinkKind::drop, {-1, 1, 0}, {1, 0, 0}},
                          {LinkKind::ladder, {0.5F, 0, 3}, {-1, 1, 3}}};
  const auto level = builder.bake({{}, leaper});
  EXPECT_TRUE(level->links(0).empty());
  EXPECT_FALSE(level->links(1).empty());
}

TEST(Links, ABodyMustFitThroughAWindow) {
  const Vec3 inside{-5, 2, 0};
  EXPECT_TRUE(leads(ledge_with_window(1.4F, 0, 2), dropper, inside, below_ledge));
  EXPECT_FALSE(leads(ledge_with_window(0.7F, 0, 2), leaper, inside, below_ledge));
  EXPECT_FALSE(leads(ledge_with_window(1.4F, 0, 1.6F), leaper, inside, below_ledge));
  EXPECT_FALSE(leads(ledge_with_window(1.4F, 0.9F, 3), dropper, inside, below_ledge));
  EXPECT_TRUE(leads(ledge_with_window(1.4F, 0.9F, 3.2F), leaper, inside, below_ledge));
  EXPECT_FALSE(leads(ledge_with_window(1.4F, 0.9F, 2.4F), leaper, inside, below_ledge));
}

TEST(Links, ARailingStopsThoseWhoCannotLeapOverIt) {
  const auto railed = [](float height_m) { return ledge(2).box({-0.1F, 2, -6}, {0, 2 + height_m, 6}); };
  EXPECT_FALSE(leads(railed(1), dropper, {-5, 2, 0}, below_ledge));
  EXPECT_TRUE(leads(railed(1), leaper, {-5, 2, 0}, below_ledge));
  EXPECT_FALSE(leads(railed(1.7F), leaper, {-5, 2, 0}, below_ledge));
}

TEST(Links, NoneLeadsThroughAFloorOrIntoASolid) {
  const LevelBuilder storeys = ledge(5).floor({0, -6}, {8, 6}, 2.5F);
  EXPECT_TRUE(leads(storeys, dropper, {-5, 5, 0}, {5, 2.5F, 0}));
  EXPECT_FALSE(leads(storeys, dropper, {-5, 5, 0}, below_ledge));
  const LevelBuilder block = LevelBuilder().floor({-8, -8}, {8, 8}).box({-3, -1, -3}, {3, 3, 3});
  EXPECT_FALSE(leads(block, leaper, {6, 0, 0}, {0, 0, 0}));
  EXPECT_FALSE(leads(block, leaper, {0, 3, 0}, {0, 0, 0}));
}

TEST(Links, PlatformsThatMeetCornerToCornerAreJoined) {
  EXPECT_TRUE(leads(LevelBuilder().floor({-4, -4}, {0, 0}).floor({0.8F, 0.8F}, {5, 5}), leaper, {-2, 0, -2},
                    {3, 0, 3}));
}

TEST(Links, TheyAreSpacedAlongAnEdge) {
  const std::vector<Link> links = ledge(2).bake({dropper})->links(0);
  EXPECT_GE(links.size(), 4U);
  EXPECT_LE(links.size(), 6U);
}

TEST(Links, ATileWithTooManyKeepsAWayOffEveryIsland) {
  LevelBuilder builder;
  std::vector<Vec3> platforms;
  for (int x = 0; x < 6; ++x) {
    for (int z = 0; z < 6; ++z) {
      const Vec2 corner = Vec2(x, z) * 2.6F + 0.2F;
      builder.floor(corner, corner + 2.2F);
      platforms.emplace_back(corner.x + 1, 0, corner.y + 1);
    }
  }
  const Terrain terrain(builder.bake({{.leap_m = max_leap_m}}));
  EXPECT_EQ(terrain.level().links(0).size(), 1024U);
  for (const Vec3 platform : platforms) EXPECT_TRUE(Trip(terrain, platform, platforms[14]).found());
}

TEST(Links, ADropWithinOneIslandIsTakenOnlyWhereItSavesAWalk) {
  const Terrain terrain(balcony().bake({dropper}));
  ASSERT_TRUE(terrain.same_island(0, stand(terrain, {-4, 3, 0}), stand(terrain, below_ledge)));
  EXPECT_EQ(Trip(terrain, {-4, 3, 0}, below_ledge).kinds, Kinds{LinkKind::drop});
  EXPECT_EQ(Trip(terrain, {-4, 3, 0}, below_ledge, {.thorough = true}).kinds, Kinds{LinkKind::drop});
  EXPECT_GT(Trip(terrain, {-4, 3, 0}, below_ledge, {.on_foot = true}).path.length_m, 40);
  const Trip by_the_ramp(terrain, {-4, 3, 21}, {10, 0, 19});
  EXPECT_TRUE(by_the_ramp.found());
  EXPECT_EQ(by_the_ramp.kinds, Kinds{});
}

TEST(Links, CoverOnTheStairsLeavesTheDrop) {
  Terrain terrain(balcony().bake({dropper}));
  ASSERT_TRUE(terrain.add_cover({{4, 0, 22}, {0.5F, 4, 4}}));
  EXPECT_EQ(Trip(terrain, {-4, 3, 21}, {10, 0, 22}).kinds, Kinds{LinkKind::drop});
}

TEST(Links, CoverOrAShutDoorBlocksALinkAtEitherEndOrAcrossIt) {
  AgentSize opener = dropper;
  opener.opens_doors = true;
  for (const Vec3 base : {Vec3(-0.7F, 2, 0), Vec3(0, 2, 0), Vec3(0.7F, 0, 0)}) {
    LevelBuilder builder = ledge(2);
    Terrain covered(builder.bake({opener}));
    ASSERT_TRUE(covered.add_cover({base, {0.1F, 1.5F, 12}}));
    EXPECT_EQ(Trip(covered, {-5, 2, 0}, below_ledge).outcome, PathOutcome::blocked) << base.x;

    builder.source.markers.doors = {{{base, {0.1F, 1.5F, 12}}}};
    Terrain shut(builder.bake({opener}));
    EXPECT_EQ(Trip(shut, {-5, 2, 0}, below_ledge).outcome, PathOutcome::blocked) << base.x;
    shut.set_door_open(0, true);
    EXPECT_TRUE(Trip(shut, {-5, 2, 0}, below_ledge).found()) << base.x;
  }
}

TEST(Links, APathTakesAnotherLinkPastCoverAZoneOrAnArea) {
  LevelBuilder builder = ledge(2);
  builder.source.areas = {{{{0, -1, -6}, {2, 1, 2.5F}}, 1}};
  Terrain terrain(builder.bake({dropper}));
  const auto landing = [&](const PathOptions& options) {
    return Trip(terrain, {-5, 2, 0}, below_ledge, options).path.crossings.at(0).landing.position;
  };
  EXPECT_LT(std::abs(landing({}).z), 2);
  EXPECT_GT(std::abs(landing({.avoid = Zone{{0.5F, 0, 0}, 2.5F}}).z), 2.5F);
  EXPECT_GT(landing({.areas = 1}).z, 2.3F);
  ASSERT_TRUE(terrain.add_cover({{0.6F, 0, 2}, {0.5F, 2, 8}}));
  EXPECT_LT(landing({}).z, -2.4F);
}

TEST(Links, ProjectReachableFollowsThemAndRandomPointDoesNot) {
  const Terrain terrain(ledge(1).bake({dropper}));
  const NavPoint above = stand(terrain, {-1, 1, 0});
  const NavPoint below = stand(terrain, {1, 0, 0});
  EXPECT_EQ(terrain.project_reachable(0, above, {1, 0.9F, 0}).value().polygon, below.polygon);
  EXPECT_EQ(terrain.project_reachable(0, above, {-1, 1, 0}).value().polygon, above.polygon);
  EXPECT_TRUE(terrain.same_island(0, terrain.project_reachable(0, below, {-1, 1, 0}).value(), below));
  Random random(1);
  for (int i = 0; i < 50; ++i)
    EXPECT_TRUE(terrain.same_island(0, terrain.random_point(0, above, 5, random), above));
}

TEST(Links, ALadderLeadsBothWaysAndStraightUp) {
  LevelBuilder builder = ledge(9);
  builder.source.links = {{LinkKind::ladder, {0.3F, 0, 2}, {-0.3F, 9, 2}, true, "tower"}};
  const Terrain terrain(builder.bake({climber}));
  EXPECT_EQ(Trip(terrain, below_ledge, {-5, 9, 0}).kinds, Kinds{LinkKind::ladder});
  EXPECT_EQ(Trip(terrain, {-5, 9, 0}, below_ledge).kinds, Kinds{LinkKind::ladder});
  ASSERT_EQ(terrain.level().links(0).size(), 2U);
  for (const Link& link : terrain.level().links(0)) {
    EXPECT_EQ(link.name, "tower");
    const Vec3 middle = curve_of(terrain.level(), 0, link.kind, link.from, link.to).at(0.5F);
    EXPECT_LT(flat_distance(middle, {0.5F, 0, 2}), 0.3F);
    EXPECT_NEAR(middle.y, 5, 0.4F);
  }
}

TEST(Links, TheLevelsOwnGoAnyDistanceForThoseWhoTakeThem) {
  LevelBuilder builder =
      LevelBuilder().floor({-8, -4}, {0, 4}).floor({50, -4}, {58, 4}).floor({58, -4}, {66, 4}, -20);
  builder.source.links = {{LinkKind::leap, {-0.5F, 0, 0}, {50.5F, 0, 0}},
                          {LinkKind::drop, {57.5F, 0, 0}, {60, -20, 0}}};
  const Terrain terrain(builder.bake({leaper}));
  EXPECT_EQ(Trip(terrain, {-5, 0, 0}, {63, -20, 0}).kinds, (Kinds{LinkKind::leap, LinkKind::drop}));
  EXPECT_FALSE(Trip(terrain, {54, 0, 0}, {-5, 0, 0}).found());
  EXPECT_FALSE(leads(builder, dropper, {-5, 0, 0}, {54, 0, 0}));
  AgentSize player = leaper;
  player.takes_level_links = false;
  EXPECT_FALSE(leads(builder, player, {-5, 0, 0}, {54, 0, 0}));
  builder.source.links[0].both_ways = true;
  EXPECT_TRUE(leads(builder, leaper, {54, 0, 0}, {-5, 0, 0}));
}

TEST(Links, ALadderThroughAHatchIsLeftOutForABodyThatIsTooWide) {
  LevelBuilder builder = LevelBuilder().floor({-6, -6}, {6, 6});
  builder.floor({-6, -6}, {-0.6F, 6}, 3).floor({0.6F, -6}, {6, 6}, 3);
  builder.source.links = {{LinkKind::ladder, {0, 0, 0}, {-1.2F, 3, 0}},
                          {LinkKind::ladder, {20, 0, 0}, {21, 3, 0}}};
  const auto level = builder.bake({climber, {.radius_m = 0.8F, .climbs_ladders = true}});
  EXPECT_EQ(level->links(0).size(), 2U);
  EXPECT_EQ(level->links(1).size(), 0U);
}

TEST(Links, AbilitiesPastTheLimitsAreRefused) {
  for (const AgentSize size : {AgentSize{.drop_m = 31}, {.leap_m = -1}, {.leap_height_m = NAN}})
    EXPECT_EQ(Level::bake(ledge(1).source, {&size, 1}).error().reason, "BAD_AGENT_SIZE");
}

}  // namespace
}  // namespace packraid::world
