#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "sim/world/shapes.hpp"
#include "tests/sim/world/builder/level_builder.hpp"
#include "tests/sim/world/terrain/walking.hpp"
#include "tests/support/results.hpp"

namespace packraid::world {
namespace {

using testing::follow;
using testing::LevelBuilder;
using testing::must;
using testing::stand;

LevelBuilder wide_square() { return LevelBuilder().floor({-20, -20}, {20, 20}); }

/// A wall along z = 0 with doors at x = 0 and x = 15.
LevelBuilder two_doors() {
  return wide_square()
      .box({-20, 0, 0}, {-1.5F, 3, 1})
      .box({1.5F, 0, 0}, {13.5F, 3, 1})
      .box({16.5F, 0, 0}, {20, 3, 1});
}

PathOutcome outcome(const Terrain& terrain, Vec3 from, Vec3 to, const PathOptions& options = {}) {
  Path path{{Vec3(1)}, 1};
  const PathOutcome result = terrain.find_path(0, stand(terrain, from), stand(terrain, to), path, options);
  EXPECT_EQ(path.corners.empty(), result != PathOutcome::found);
  return result;
}

/// A path that must exist, and that a walker must be able to follow to its end.
Path walked(const Terrain& terrain, Vec3 from, Vec3 to, const PathOptions& options = {}) {
  Path path;
  const NavPoint start = stand(terrain, from);
  const NavPoint goal = stand(terrain, to);
  EXPECT_EQ(terrain.find_path(0, start, goal, path, options), PathOutcome::found);
  EXPECT_LT(glm::distance(follow(terrain, start, path).position, goal.position), 0.1);
  return path;
}

float nearest_approach(const Path& path, Vec3 point) {
  float nearest = INFINITY;
  for (std::size_t i = 1; i < path.corners.size(); ++i) {
    for (int k = 0; k <= 100; ++k)
      nearest =
          std::min(nearest, flat_distance(glm::mix(path.corners[i - 1], path.corners[i], k / 100.0F), point));
  }
  return nearest;
}

TEST(Path, CrossesOpenTiledGroundInAStraightLine) {
  const Path path =
      walked(Terrain(LevelBuilder().floor({-150, -150}, {150, 150}).bake()), {-140, 0, -50}, {140, 0, 70});
  EXPECT_EQ(path.corners.size(), 2);
  EXPECT_NEAR(path.length_m, std::hypot(280, 120), 0.01);
}

TEST(Path, ToWhereOneStandsHasNoLength) {
  EXPECT_EQ(walked(Terrain(wide_square().bake()), {1, 0, 1}, {1, 0, 1}).length_m, 0);
}

TEST(Path, GoesByTheRampToTheFloorAbove) {
  const Terrain terrain(wide_square().box({5, 2.8F, -5}, {15, 3, 5}).ramp({-5, 0, 0}, {5, 3, 0}, 4).bake());
  EXPECT_NEAR(walked(terrain, {10, 0, 0}, {10, 3, 0}).length_m, 31, 2.5);
  EXPECT_FALSE(terrain.can_walk_straight(0, stand(terrain, {8, 0, 0}), stand(terrain, {12, 3, 0})));
}

TEST(Path, TellsAWalledOffGoalFromASearchThatGaveUp) {
  EXPECT_EQ(outcome(Terrain(wide_square().box({-20, 0, 0}, {20, 3, 1}).bake()), {0, 0, -9}, {0, 0, 9}),
            PathOutcome::unreachable);
  const Terrain open(two_doors().bake());
  EXPECT_EQ(outcome(open, {-18, 0, -18}, {-18, 0, 18}, {.most_nodes = 2}), PathOutcome::out_of_nodes);
  EXPECT_EQ(outcome(open, {-18, 0, -18}, {-18, 0, 18}), PathOutcome::found);
}

TEST(Path, KeepsToTheAllowedAreas) {
  LevelBuilder builder = two_doors();
  builder.source.areas = {{{{-3, 0, -1}, {3, 1, 2}}, 1}, {{{12, 0, -1}, {18, 1, 2}}, 2}};
  const Terrain terrain(builder.bake());
  EXPECT_NEAR(walked(terrain, {0, 0, -9}, {0, 0, 9}).length_m, 18, 0.01);
  EXPECT_GT(walked(terrain, {0, 0, -9}, {0, 0, 9}, {.areas = 0b101}).length_m, 32);
  EXPECT_EQ(outcome(terrain, {0, 0, -9}, {0, 0, 9}, {.areas = 0b001}), PathOutcome::unreachable);
  EXPECT_LT(terrain.move(0, stand(terrain, {0, 0, -3}), {0, 6}, 0b101).position.z, -0.7);
}

TEST(Path, KeepsOutOfTheZoneToAvoid) {
  const Terrain terrain(wide_square().bake());
  const Path wide = walked(terrain, {0, 0, -12}, {0, 0, 9}, {.avoid = Zone{{}, 3}});
  EXPECT_GE(nearest_approach(wide, {}), 3);
  EXPECT_LT(wide.length_m, 22.3);
  EXPECT_GT(nearest_approach(walked(terrain, {0, 0, -12}, {0, 0, 1}, {.avoid = Zone{{}, 3}}), {}), 0.9);
  EXPECT_NEAR(walked(terrain, {0, 0, -12}, {0, 0, 1}, {.avoid = Zone{{}, 1e-7F}}).length_m, 13, 0.05);
  EXPECT_NEAR(walked(terrain, {0, 0, -12}, {0, 0, 0}, {.avoid = Zone{{}, 3}}).length_m, 12, 0.05);
  EXPECT_NEAR(walked(terrain, {0, 0, -12}, {0, 0, 9}, {.avoid = Zone{{0, 4, 0}, 3}}).length_m, 21, 0.01);
}

TEST(Path, GoesRoundCover) {
  Terrain terrain(wide_square().bake());
  must(terrain.add_cover({{0, 0, 0}, {6, 1, 1}}));
  EXPECT_NEAR(walked(terrain, {0, 0, -5}, {0, 0, 5}).length_m, 2 * std::hypot(3.4, 4.1) + 1.8, 0.2);
  must(terrain.add_cover({{-5, 0, 0}, {6, 1, 1}}));
  must(terrain.add_cover({{6, 0, 0}, {8, 1, 1}}));
  EXPECT_NEAR(walked(terrain, {0, 0, -5}, {0, 0, 5}).length_m, 2 * std::hypot(8.4, 4.1) + 1.8, 0.2);
}

TEST(Path, GoesRoundCoverAtTheFootOfARamp) {
  Terrain terrain(wide_square().box({14, 0, -5}, {20, 4, 5}).ramp({6, 0, 0}, {14, 4, 0}, 10).bake());
  must(terrain.add_cover({{3, 0, 0}, {0.5F, 1, 3}}));
  EXPECT_FALSE(terrain.can_walk_straight(0, stand(terrain, {18, 4, 0}), stand(terrain, {-18, 0, 0})));
  EXPECT_GT(nearest_approach(walked(terrain, {18, 4, 0}, {-18, 0, 0}), {3, 0, 0}), 1.8);
}

TEST(Path, TakesTheOtherDoorWhenCoverShutsOne) {
  Terrain terrain(two_doors().bake());
  const CoverId first = must(terrain.add_cover({{0, 0, 0.5F}, {4, 1, 0.5F}}));
  EXPECT_NEAR(walked(terrain, {0, 0, -9}, {0, 0, 9}).length_m, 34, 1.5);
  EXPECT_NEAR(walked(terrain, {0, 0, -1}, {0, 0, 2}).length_m, 30, 1.5);
  must(terrain.add_cover({{15, 0, 0.5F}, {4, 1, 0.5F}}));
  EXPECT_EQ(outcome(terrain, {0, 0, -9}, {0, 0, 9}), PathOutcome::blocked);
  terrain.remove_cover(first);
  EXPECT_NEAR(walked(terrain, {0, 0, -9}, {0, 0, 9}).length_m, 18, 0.01);
}

/// Boxes on open ground, and the exact shortest ways between them, from the graph of their corners.
class BoxField {
 public:
  BoxField(Random& random, float pitch_m) {
    builder.floor(Vec2(-3 * pitch_m), Vec2(3 * pitch_m));
    for (int i = 0; i < 25; ++i) {
      const int row = i / 5;
      const Vec3 centre =
          Vec3{i % 5 - 2 + random.between(-0.1, 0.1), 0, row - 2 + random.between(-0.1, 0.1)} * pitch_m;
      const Vec3 half = Vec3{random.between(0.05, 0.3), 0, random.between(0.05, 0.3)} * pitch_m;
      builder.box(centre - half, centre + half + Vec3(0, 1.5F, 0));
      const auto [min, max] = boxes_.emplace_back(grown({centre - half, centre + half}, Vec3(0.4F)));
      corners_.insert(corners_.end(), {flat(min), flat(max), {min.x, max.z}, {max.x, min.z}});
    }
    for (const Vec2 a : corners_) {
      for (const Vec2 b : corners_) between_.push_back(direct(a, b));
    }
    const std::size_t n = corners_.size();
    for (std::size_t via = 0; via < n; ++via) {
      for (std::size_t i = 0; i < n * n; ++i)
        between_[i] = std::min(between_[i], between_[i / n * n + via] + between_[via * n + i % n]);
    }
  }

  float shortest(Vec2 from, Vec2 to) const {
    std::vector<float> last;
    last.reserve(corners_.size());
    for (const Vec2 corner : corners_) last.push_back(direct(corner, to));
    float best = direct(from, to);
    for (std::size_t i = 0; i < corners_.size(); ++i) {
      const float first = direct(from, corners_[i]);
      for (std::size_t k = 0; k < last.size() && first < best; ++k)
        best = std::min(best, first + between_[i * last.size() + k] + last[k]);
    }
    return best;
  }

  LevelBuilder builder;

 private:
  float direct(Vec2 a, Vec2 b) const {
    for (const Bounds& box : boxes_) {
      const Vec2 near = (flat(box.min) + 0.15F - a) / (b - a);
      const Vec2 far = (flat(box.max) - 0.15F - a) / (b - a);
      const float in = std::max({0.0F, std::min(near.x, far.x), std::min(near.y, far.y)});
      if (in < std::min({1.0F, std::max(near.x, far.x), std::max(near.y, far.y)})) return INFINITY;
    }
    return glm::distance(a, b);
  }

  std::vector<Bounds> boxes_;
  std::vector<Vec2> corners_;
  std::vector<float> between_;
};

TEST(Path, IsWithinAFewPercentOfTheShortestAmongBlocks) {
  Random random(5);
  for (const float pitch_m : {12.0F, 60.0F}) {
    const BoxField field(random, pitch_m);
    const Terrain terrain(field.builder.bake());
    const NavPoint middle = stand(terrain, {pitch_m / 2, 0, pitch_m / 2});
    std::vector<float> quick;
    float worst_thorough = 0;
    while (quick.size() < 100) {
      const Vec3 from = terrain.random_point(0, middle, 3 * pitch_m, random).position;
      const Vec3 to = terrain.random_point(0, middle, 3 * pitch_m, random).position;
      const float shortest = field.shortest(flat(from), flat(to));
      if (shortest < 15 || shortest == INFINITY) continue;
      quick.push_back(walked(terrain, from, to).length_m / shortest);
      worst_thorough =
          std::max(worst_thorough, walked(terrain, from, to, {.thorough = true}).length_m / shortest);
    }
    std::ranges::sort(quick);
    RecordProperty("pitch " + std::to_string(pitch_m),
                   ::testing::PrintToString(std::vector{quick[50], quick[90], quick[99], worst_thorough}));
    EXPECT_GT(quick.front(), 0.98);
    EXPECT_LT(std::accumulate(quick.begin(), quick.end(), 0.0) / 100, 1.02);
    EXPECT_LT(quick[90], 1.05);
    EXPECT_LT(worst_thorough, 1.03);
  }
}

TEST(Path, AmongWallsAndScatteredCoverCanBeFollowed) {
  Random random(9);
  Terrain terrain(BoxField(random, 12).builder.bake());
  const NavPoint middle = stand(terrain, {6, 0, 6});
  for (int i = 0; i < 30; ++i) {
    must(terrain.add_cover(
        {terrain.random_point(0, middle, 30, random).position, {3, 1, 0.5F}, static_cast<float>(i)}));
  }
  for (int i = 0; i < 300; ++i) {
    SCOPED_TRACE(i);
    const Vec3 from = terrain.random_point(0, middle, 30, random).position;
    walked(terrain, from, terrain.random_point(0, middle, 30, random).position);
  }
}

}  // namespace
}  // namespace packraid::world
