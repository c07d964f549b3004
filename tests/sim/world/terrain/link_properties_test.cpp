// What holds for the links of any level, tried on random ones.

#include <gtest/gtest.h>

#include <algorithm>
#include <thread>

#include "sim/world/internal/island_reach.hpp"
#include "sim/world/link_curve.hpp"
#include "tests/sim/world/builder/random_boxes.hpp"
#include "tests/sim/world/terrain/travelling.hpp"

namespace packraid::world {
namespace {

using testing::RandomBoxes;

constexpr std::uint64_t link_seeds = 12;

AgentSize agent_for(std::uint64_t seed) {
  constexpr AgentSize sizes[] = {
      {0.4F, 1, 0.6F, 6, 3.5F, 1.5F}, {0.6F, 1.8F, 0.5F, 2}, {0.3F, 2.2F, 0.3F, 3, 6, 3}};
  return sizes[seed % std::size(sizes)];
}

/// Whether the body reaches more than 3 cm into the box, from its step's height up.
bool is_inside(const Bounds& box, const AgentSize& size, Vec3 feet) {
  constexpr float allowed_m = 0.03F;
  return flat_distance(glm::clamp(feet, box.min, box.max), feet) < size.radius_m - allowed_m &&
         box.max.y > feet.y + size.climb_m + allowed_m && box.min.y < feet.y + size.height_m - allowed_m;
}

/// Floor can be baked inside a large box.
bool encloses(const Bounds& box, const AgentSize& size, Vec3 feet) {
  return glm::clamp(flat(feet), flat(box.min), flat(box.max)) == flat(feet) && box.min.y < feet.y + 0.1F &&
         box.max.y > feet.y + size.height_m - 0.1F;
}

/// Whether one node leads to another, by trying every way.
std::vector<std::vector<bool>> closure_of(const std::vector<std::vector<int>>& next) {
  std::vector leads(next.size(), std::vector<bool>(next.size()));
  for (std::size_t from = 0; from < next.size(); ++from) {
    for (std::vector<int> open{static_cast<int>(from)}; !open.empty();) {
      const int at = open.back();
      open.pop_back();
      if (!leads[from][at]) open.insert(open.end(), next[at].begin(), next[at].end());
      leads[from][at] = true;
    }
  }
  return leads;
}

std::vector<NavPoint> points_on(const Terrain& terrain, std::uint64_t seed, std::size_t count) {
  Random random(seed);
  std::vector<NavPoint> points;
  while (points.size() < count) {
    const Vec3 anywhere{random.between(-12, 12), random.between(0, 5), random.between(-12, 12)};
    if (const auto point = terrain.project(0, anywhere, {1, 1})) points.push_back(*point);
  }
  return points;
}

void expect_passable(const Terrain& terrain, const std::vector<Bounds>& boxes, const Link& link) {
  const AgentSize& size = terrain.level().agents()[0];
  EXPECT_TRUE(terrain.on_navmesh(0, link.from) && terrain.on_navmesh(0, link.to));
  const auto floor_y = [&](Vec3 end) {
    const Vec3 knee = end + Vec3(0, std::min(size.climb_m, size.height_m / 2), 0);
    return knee.y - terrain.ray_distance(knee, {0, -1, 0}, 2).value();
  };
  EXPECT_LE(floor_y(link.from) - floor_y(link.to), size.drop_m + 0.04F);
  EXPECT_LE(floor_y(link.to) - floor_y(link.from), size.leap_height_m + 0.04F);
  EXPECT_LE(flat_distance(link.from, link.to), link.kind == LinkKind::leap ? size.leap_m : 4);
  const LinkCurve curve = curve_of(terrain.level(), 0, link.kind, link.from, link.to);
  EXPECT_EQ(curve.at(0), link.from);
  EXPECT_EQ(curve.at(1), link.to);
  constexpr float steps = 100;
  for (int step = 1; step <= steps; ++step) {
    const Vec3 feet = curve.at(step / steps);
    ASSERT_LE(glm::distance(feet, curve.at((step - 1) / steps)), 2.01F * curve.length_m() / steps);
    for (const Bounds& box : boxes)
      ASSERT_EQ(is_inside(box, size, feet), encloses(box, size, link.from)) << "at step " << step;
  }
}

TEST(LinkProperties, EveryCurveIsWithinTheAgentsLimitsAndKeepsItsBodyOutOfEveryBox) {
  std::size_t checked = 0;
  for (std::uint64_t seed = 1; seed <= link_seeds; ++seed) {
    const RandomBoxes yard(seed);
    const Terrain terrain(yard.builder.bake({agent_for(seed)}));
    const std::vector<Link> links = terrain.level().links(0);
    checked += links.size();
    for (const Link& link : links) {
      SCOPED_TRACE(::testing::Message() << "seed " << seed << ", link " << &link - links.data());
      expect_passable(terrain, yard.boxes, link);
    }
  }
  EXPECT_GT(checked, 500U);
}

TEST(LinkProperties, APathIsFoundWhereverLinksLeadAndIsNoLongerThanTheWalk) {
  int crossings = 0;
  for (std::uint64_t seed = 1; seed <= link_seeds; ++seed) {
    const Terrain terrain(RandomBoxes(seed).builder.bake({agent_for(seed)}));
    const auto island_at = [&](Vec3 point) { return terrain.island(0, testing::stand(terrain, point)); };
    std::vector<std::vector<int>> next(terrain.level().island_areas_m2(0).size());
    for (const Link& link : terrain.level().links(0))
      next[island_at(link.from)].push_back(island_at(link.to));
    const auto leads = closure_of(next);
    const std::vector<NavPoint> points = points_on(terrain, seed, 80);
    for (std::size_t i = 1; i < points.size(); ++i) {
      SCOPED_TRACE(::testing::Message() << "seed " << seed << ", point " << i);
      const Vec3 from = points[i - 1].position;
      const Vec3 to = points[i].position;
      const testing::Trip trip(terrain, from, to);
      EXPECT_EQ(trip.found(), leads[island_at(from)][island_at(to)]);
      EXPECT_EQ(trip.found(), terrain.leads_to(0, points[i - 1], points[i]));
      if (const testing::Trip walk(terrain, from, to, {.on_foot = true}); walk.found()) {
        EXPECT_LE(trip.path.length_m, walk.path.length_m);
      }
      crossings += std::ssize(trip.kinds);
    }
  }
  EXPECT_GT(crossings, 200);
}

TEST(LinkProperties, NoPathLeadsABodyThroughCover) {
  int crossings = 0;
  for (std::uint64_t seed = 1; seed <= link_seeds; ++seed) {
    Terrain terrain(RandomBoxes(seed).builder.bake({agent_for(seed)}));
    for (const NavPoint& at : points_on(terrain, seed + 100, 12))
      ASSERT_TRUE(terrain.add_cover({at.position, {2.4F, 2, 0.4F}, at.position.x}));
    const std::vector<NavPoint> points = points_on(terrain, seed, 40);
    for (std::size_t i = 1; i < points.size(); ++i) {
      SCOPED_TRACE(::testing::Message() << "seed " << seed << ", point " << i);
      const Path path = testing::Trip(terrain, points[i - 1].position, points[i].position).path;
      for (const auto& [corner, kind, landing] : path.crossings) {
        const LinkCurve curve = curve_of(terrain.level(), 0, kind, path.corners[corner], landing.position);
        for (int step = 0; step <= 20; ++step) {
          for (const PlacedCover& placed : terrain.cover())
            ASSERT_FALSE(terrain.would_overlap(placed.cover, 0, curve.at(step / 20.0F)));
        }
        ++crossings;
      }
    }
  }
  EXPECT_GT(crossings, 60);
}

TEST(LinkProperties, AnotherBakeOnAnotherThreadGivesTheSamePaths) {
  const auto all_corners = [](std::vector<Vec3>& corners) {
    const Terrain terrain(RandomBoxes(3).builder.bake({agent_for(3)}));
    const std::vector<NavPoint> points = points_on(terrain, 3, 60);
    Path path;
    for (std::size_t i = 1; i < points.size(); ++i) {
      terrain.find_path(0, points[i - 1], points[i], path);
      corners.insert(corners.end(), path.corners.begin(), path.corners.end());
    }
  };
  std::vector<Vec3> here;
  std::vector<Vec3> there;
  std::thread other(all_corners, std::ref(there));
  all_corners(here);
  other.join();
  EXPECT_GT(here.size(), 60U);
  EXPECT_EQ(here, there);
}

TEST(LinkProperties, IslandReachAgreesWithTryingEveryWay) {
  Random random(5);
  for (int size = 1; size < 60; ++size) {
    std::vector<std::vector<int>> next(size);
    const auto any = [&] { return static_cast<int>(random.below(size)); };
    for (int link = 0; link < size * (2 + size % 3) / 2; ++link) next[any()].push_back(any());
    const IslandReach reach(next);
    const auto leads = closure_of(next);
    for (int from = 0; from < size; ++from) {
      for (int to = 0; to < size; ++to) ASSERT_EQ(reach.leads_to(from, to), leads[from][to]) << size;
    }
  }
}

}  // namespace
}  // namespace packraid::world
