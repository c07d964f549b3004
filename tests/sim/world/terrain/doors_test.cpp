#include <gtest/gtest.h>

#include <numeric>

#include "tests/sim/world/builder/level_builder.hpp"
#include "tests/sim/world/terrain/travelling.hpp"

namespace packraid::world {
namespace {

using testing::LevelBuilder;
using testing::stand;
using testing::Trip;

constexpr AgentSize door_opener{.opens_doors = true};

/// A passage along X, with a door across it at x = 0.
LevelBuilder passage() {
  LevelBuilder builder = LevelBuilder().floor({-6, -1}, {6, 1});
  builder.source.markers.doors = {{{{0, 0, 0}, {0.1F, 2.4F, 2}}}};
  return builder;
}

/// Four by four rooms, with a door between each two neighbours. The building stands at any angle.
struct RoomGrid {
  static constexpr int side = 4;

  explicit RoomGrid(Random& random)
      : room_m(random.between(4, 6)), yaw_rad(random.chance(0.5) ? 0 : random.between(0, 6)) {
    builder.floor({0, 0}, Vec2(side * room_m));
    for (int room = 0; room < side * side; ++room) {
      if (room % side > 0) add_wall(random, room, room - 1, {0, 0, 1});
      if (room / side > 0) add_wall(random, room, room - side, {1, 0, 0});
    }
    for (Triangle& t : builder.source.triangles) t = {turned(t.a), turned(t.b), turned(t.c)};
    for (Door& door : builder.source.markers.doors) {
      door.box.position = turned(door.box.position);
      door.box.yaw_rad += yaw_rad;
    }
  }

  Vec3 turned(Vec3 point) const {
    const float cosine = std::cos(yaw_rad);
    const float sine = std::sin(yaw_rad);
    return {point.x * cosine + point.z * sine, point.y, point.z * cosine - point.x * sine};
  }

  Vec3 corner_of(int room) const {
    const int row = room / side;
    return Vec3(room % side, 0, row) * room_m;
  }

  Vec3 somewhere_in(int room, Random& random) const {
    return turned(corner_of(room) +
                  Vec3{random.between(0.55, room_m - 0.55), 0, random.between(0.55, room_m - 0.55)});
  }

  void add_wall(Random& random, int room, int other, Vec3 along) {
    const Vec3 half_thick = Vec3(along.z, 0, along.x) * 0.1F;
    const float width_m = random.between(1.5, 2);
    const float begin_m = random.between(0.6, room_m - 0.6 - width_m);
    for (const auto& [from_m, to_m] : {std::pair(0.0F, begin_m), {begin_m + width_m, room_m}})
      builder.box(corner_of(room) + along * from_m - half_thick,
                  corner_of(room) + along * to_m + half_thick + Vec3(0, 3, 0));
    builder.source.markers.doors.push_back(
        {{corner_of(room) + along * (begin_m + width_m / 2), {width_m, 2.4F, 0.1F}, along.z * 1.5708F}});
    joins.emplace_back(room, other);
  }

  /// A number for each room, which is the same for those that open doors join.
  std::vector<int> groups(const Terrain& terrain) const {
    std::vector<int> group(std::size_t{side} * side);
    std::iota(group.begin(), group.end(), 0);
    for (std::size_t door = 0; door < joins.size(); ++door) {
      if (terrain.is_door_open(door))
        std::ranges::replace(group, int{group[joins[door].first]}, int{group[joins[door].second]});
    }
    return group;
  }

  float room_m;
  float yaw_rad;
  LevelBuilder builder;
  std::vector<std::pair<int, int>> joins;  ///< By door.
};

TEST(Doors, AShutOneStopsPathsOnlyOfThoseWhoCannotOpenIt) {
  Terrain stopped(passage().bake());
  EXPECT_EQ(Trip(stopped, {-1, 0, 0}, {1, 0, 0}).outcome, PathOutcome::blocked);
  stopped.set_door_open(0, true);
  EXPECT_TRUE(Trip(stopped, {-1, 0, 0}, {1, 0, 0}).found());

  const Terrain terrain(passage().bake({door_opener}));
  const NavPoint before = stand(terrain, {-1, 0, 0});
  EXPECT_NEAR(Trip(terrain, {-1, 0, 0}, {1, 0, 0}).path.length_m, 2, 0.01);
  EXPECT_NEAR(terrain.project_reachable(0, before, {0.1F, 0, 0}).value().position.x, 0.1F, 0.01);
  EXPECT_FALSE(terrain.can_walk_straight(0, before, stand(terrain, {1, 0, 0})));
  EXPECT_LT(terrain.move(0, before, {2, 0}).position.x, -0.44F);
  EXPECT_FALSE(terrain.line_of_sight({-1, 1, 0}, {1, 1, 0}));
}

TEST(Doors, OneIsInTheWayOfWhoeverIsPressedAgainstItUnlessTheyLeave) {
  const Terrain terrain(passage().bake({door_opener}));
  for (const Vec3 pressed :
       {terrain.move(0, stand(terrain, {-1, 0, 0}), {2, 0}).position, Vec3(-0.3F, 0, 0)}) {
    EXPECT_EQ(terrain.door_in_the_way(0, pressed, {3, 0, 0}), 0U);
    EXPECT_EQ(terrain.door_in_the_way(0, pressed, pressed + Vec3(0.05F, 0, 0)), 0U);
    EXPECT_EQ(terrain.door_in_the_way(0, pressed, {-3, 0, 0}), std::nullopt);
  }
}

TEST(Doors, RemovingCoverTakesNone) {
  Terrain terrain(passage().bake());
  EXPECT_FALSE(terrain.remove_cover(terrain.boxes().front().id));
  EXPECT_FALSE(terrain.is_door_open(0));
}

TEST(Doors, AWayIsFoundRoundOneThatStandsInALongPassage) {
  LevelBuilder builder = passage().floor({-8, -1}, {-6, 8}).floor({6, -1}, {8, 8}).floor({-6, 6}, {6, 8});
  const Markers markers = builder.source.markers;
  EXPECT_GT(Trip(Terrain(builder.bake()), {-0.6F, 0, 0}, {0.6F, 0, 0}).path.length_m, 30);
  builder.source.markers = {};
  EXPECT_GT(Trip(Terrain(builder.bake()->with_markers(markers)), {-0.6F, 0, 0}, {0.6F, 0, 0}).path.length_m,
            30);
}

TEST(Doors, OneKeepsTheAreaOfItsFloor) {
  LevelBuilder builder = passage();
  builder.source.areas = {{{{-6, -1, -1}, {6, 1, 1}}, 3}};
  EXPECT_TRUE(Trip(Terrain(builder.bake({door_opener})), {-3, 0, 0}, {3, 0, 0}, {.areas = 1 << 3}).found());
}

TEST(Doors, AmongTwoDozenAPathIsFoundExactlyWhenOpenOnesJoinTheRooms) {
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    Random random(seed);
    const RoomGrid rooms(random);
    Terrain terrain(rooms.builder.bake());
    const Terrain all_shut(rooms.builder.bake({door_opener}));
    for (int trial = 0; trial < 150; ++trial) {
      SCOPED_TRACE(::testing::Message() << "seed " << seed << ", trial " << trial);
      for (std::size_t door = 0; door < rooms.joins.size(); ++door)
        terrain.set_door_open(door, random.chance(0.55));
      const std::vector<int> group = rooms.groups(terrain);
      const int first = trial % std::ssize(group);
      const int second = static_cast<int>(random.below(group.size()));
      const Vec3 from = rooms.somewhere_in(first, random);
      const Vec3 to = rooms.somewhere_in(second, random);
      EXPECT_EQ(Trip(terrain, from, to, {.thorough = trial % 5 == 0}).outcome,
                group[first] == group[second] ? PathOutcome::found : PathOutcome::blocked);
      EXPECT_TRUE(Trip(all_shut, from, to).found());
    }
  }
}

}  // namespace
}  // namespace packraid::world
