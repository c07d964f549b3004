#include <gmock/gmock.h>

#include "content/levels/drawing.hpp"
#include "sim/world/shapes.hpp"
#include "tests/content/levels/exports.hpp"
#include "tests/sim/world/terrain/walking.hpp"

namespace packraid::content {
namespace {

using ::testing::AllOf;
using testing::as_obj;
using ::testing::HasSubstr;
using testing::LevelBuilder;
using testing::load_bytes;
using testing::Loaded;
using ::testing::Not;
using testing::stand;

const std::vector<world::AgentSize> three_sizes = {{}, {0.3F, 0.8F, 0.4F}, {0.8F, 2.2F, 0.5F}};

/// A level file for 24 m of ground, cut in two by a wall along z = 6.
Loaded load_toml(const std::string& toml) {
  const testing::Scratch scratch;
  scratch.write("a.obj", as_obj(LevelBuilder().floor({-12, -12}, {12, 12}).box({-12, 0, 6}, {12, 3, 6.5F})));
  return testing::load(scratch.write("a.toml", toml));
}

float walk_m(const world::Terrain& terrain, world::Agent agent, Vec3 from, Vec3 to) {
  world::Path path;
  terrain.find_path(agent, stand(terrain, from, agent), stand(terrain, to, agent), path, {.thorough = true});
  return path.corners.empty() ? INFINITY : path.length_m;
}

void expect_packs_within(const Loaded& loaded, float nearest_m, float farthest_m) {
  ASSERT_TRUE(loaded.level) << loaded.problems;
  const world::Terrain terrain(loaded.level);
  const world::Markers& markers = loaded.level->markers();
  EXPECT_EQ(markers.player_spawns.size(), 4);
  ASSERT_FALSE(markers.pack_spawns.empty());
  for (world::Agent agent = 0; agent < loaded.level->agents().size(); ++agent) {
    for (const world::Marker& pack : markers.pack_spawns) {
      for (const world::Marker& player : markers.player_spawns) {
        EXPECT_THAT(walk_m(terrain, agent, pack.position, player.position),
                    AllOf(::testing::Ge(nearest_m), ::testing::Le(farthest_m)));
      }
    }
  }
}

TEST(LevelFile, GivesMarkersOnTheFloorAndPlacesTheRest) {
  const Loaded loaded = load_toml(R"(mesh = "a.obj"
    player_spawns = [{ position = [-10, 1, -10] }]
    containers = [{ name = "Bin", position = [3, 0, 3], priority = 2, items = ["scrap"] }]
    cover = [{ position = [0, 0, -5], yaw_degrees = 90 }])");
  ASSERT_EQ(loaded.problems, "");
  const world::Markers& markers = loaded.level->markers();
  EXPECT_LT(glm::distance(markers.player_spawns.at(0).position, Vec3(-10, 0, -10)), 0.01);
  EXPECT_EQ(world::find_marker(markers.containers, "BIN")->items, std::vector<std::string>{"scrap"});
  EXPECT_EQ(markers.containers[0].priority, 2);
  EXPECT_GE(glm::distance(markers.pack_spawns.at(0).position, markers.player_spawns[0].position), 15);
  EXPECT_EQ(markers.waypoints.size(), 8);
  EXPECT_EQ(markers.cores.size(), 1);
  EXPECT_FALSE(world::Terrain(loaded.level).line_of_sight({-3, 1, -5.8F}, {3, 1, -5.8F}));
}

TEST(LevelFile, SavedOnWindowsHasTheSameHash) {
  EXPECT_EQ(load_toml("\xEF\xBB\xBFMesh = '.\\a.obj'\r\n\r\nUp = 'Y'\r\nscale = 2\r\n").level->hash(),
            load_toml("mesh = 'a.obj'\nscale = 2\n").level->hash());
}

TEST(LevelFile, MistakesAreReportedWithLineAndKey) {
  const std::pair<const char*, const char*> cases[] = {
      {"version = 2", "a.toml:2: error: version: 2 is newer"},
      {"scal = 2", R"(did you mean "scale"?)"},
      {"scale = 0", "a.toml:2: error: scale"},
      {"cores = [{ position = [99, 0, 0] }]", "a.toml:2: error: cores[0].position: there is no floor"},
      {"places = [{ name = 'a', position = [0, 0, 0] }, { name = 'A', position = [1, 0, 0] }]", "used twice"},
      {"cover = [{ position = [0, 0, 0], size = [0, 1, 1] }]", "cover[0].size"},
      {"bounds = { min = [9, 0, 0], max = [0, 1, 1] }", "bounds.max"},
      {"bounds = { min = [90, 0, 0], max = [99, 1, 1] }", "no triangle lies within `bounds`"}};
  for (const auto& [line, expected] : cases) {
    const Loaded loaded = load_toml(std::string("mesh = 'a.obj'\n") + line);
    EXPECT_FALSE(loaded.level) << line;
    EXPECT_THAT(loaded.problems, HasSubstr(expected));
  }
  EXPECT_THAT(load_toml("mesh = 'b.obj'").problems,
              AllOf(HasSubstr("a.toml:1: error: mesh"), HasSubstr("b.obj")));
}

TEST(LevelFile, ASpawnThatIsWalledOffIsWarnedOf) {
  EXPECT_THAT(load_toml("mesh = 'a.obj'\nplayer_spawns = [{ position = [0, 0, 0] }]\npack_spawns = [{ "
                        "position = [0, 0, 9] }]")
                  .problems,
              HasSubstr("a.toml:3: warning: pack_spawns[0].position: (0.0, 0.0, 9.0) cannot be reached"));
}

TEST(BareMesh, SpawnsLandInTheTownNotOnThePlaneAroundIt) {
  LevelBuilder builder =
      LevelBuilder().floor({-1000, -1000}, {1000, 1000}).box({-900, 0, 800}, {-898, 3, 802});
  for (int i = 0; i < 25; ++i) {
    const Vec3 corner{400 + 20 * (i % 5), 0, -300 + 20 * (i / 5)};
    builder.box(corner, corner + Vec3(12, 8, 12));
  }
  const Loaded loaded = load_bytes("town.obj", as_obj(builder), {}, {three_sizes[0], three_sizes[2]});
  expect_packs_within(loaded, 15, 40);
  EXPECT_EQ(loaded.problems, "");
  EXPECT_LT(glm::distance(loaded.level->markers().player_spawns[0].position, Vec3(446, 0, -254)), 30);
  EXPECT_GT(draw_level(*loaded.level).px_per_m, 5) << "the picture shows the town";
}

TEST(BareMesh, ASingleRoomIsPlayedInsideNotOnItsRoof) {
  const auto room = LevelBuilder()
                        .floor({0, 0}, {5, 4})
                        .box({-0.3F, 2.6F, -0.3F}, {5.3F, 2.8F, 4.3F})
                        .box({-0.3F, 0, 0}, {0, 2.6F, 4})
                        .box({5, 0, 0}, {5.3F, 2.6F, 4})
                        .box({0, 0, -0.3F}, {5, 2.6F, 0})
                        .box({0, 0, 4}, {5, 2.6F, 4.3F});
  const Loaded loaded = load_bytes("room.obj", as_obj(room), {}, three_sizes);
  expect_packs_within(loaded, 1, 6);
  EXPECT_EQ(loaded.problems, "");
  EXPECT_NEAR(loaded.level->markers().player_spawns[0].position.y, 0, 0.01);
}

TEST(BareMesh, SpawnsAvoidADoorThatTheWidestCannotPass) {
  const auto halves = LevelBuilder()
                          .floor({-25, -12}, {25, 12})
                          .box({5, 0, -12}, {6, 3, -0.6F})
                          .box({5, 0, 0.6F}, {6, 3, 12});
  expect_packs_within(load_bytes("a.obj", as_obj(halves), {}, three_sizes), 15, 40);
}

TEST(DefaultGame, EveryStageLoadsCleanForThreeSizesAndHasTwoFloors) {
  for (const std::string name : {"arena", "yard", "warehouse", "rooftops"}) {
    SCOPED_TRACE(name);
    std::vector<world::AgentSize> sizes = three_sizes;
    sizes.front().climbs_ladders = true;  // A ladder that nobody can take is a warning.
    const Loaded loaded = testing::load("content/game/levels/" + name + ".toml", {}, sizes);
    ASSERT_EQ(loaded.problems, "");
    const world::Terrain terrain(loaded.level);
    const world::Markers& markers = loaded.level->markers();
    EXPECT_TRUE(
        std::ranges::any_of(markers.pack_spawns, [](const auto& spawn) { return spawn.position.y > 2.5F; }));
    const world::NavPoint start = stand(terrain, markers.player_spawns[0].position);
    for (const auto list : world::marker_lists) {
      EXPECT_EQ((markers.*list).empty(), list == &world::Markers::places);
      for (const world::Marker& marker : markers.*list) {
        world::Path path;
        ASSERT_EQ(terrain.find_path(0, start, stand(terrain, marker.position), path, {.on_foot = true}),
                  world::PathOutcome::found);
        EXPECT_LT(glm::distance(testing::follow(terrain, start, path).position, marker.position), 0.1);
      }
    }
  }
}

TEST(DefaultGame, PathsRoundTheFeetOfRampsCanBeFollowed) {
  const world::Terrain terrain(testing::load("content/game/levels/warehouse.toml").level);
  const world::NavPoint middle = stand(terrain, {0, 0, 0});
  Random random(1);
  world::Path path;
  for (int i = 0; i < 500; ++i) {
    const world::NavPoint from = terrain.random_point(0, middle, 36, random);
    const world::NavPoint to = terrain.random_point(0, middle, 36, random);
    ASSERT_EQ(terrain.find_path(0, from, to, path), world::PathOutcome::found) << i;
    ASSERT_LT(glm::distance(testing::follow(terrain, from, path).position, to.position), 0.2) << i;
  }
}

TEST(DefaultGame, TheArenasRoomCannotBeSeenInto) {
  const world::Terrain terrain(testing::load("content/game/levels/arena.toml").level);
  for (int x = -39; x < 40; ++x) {
    for (int z = -39; z < 40; ++z) {
      const auto outside = terrain.project(0, Vec3(x, 0, z), {0.1F, 0.5F});
      if (outside && (x > -21 || z > -26)) {
        ASSERT_FALSE(terrain.line_of_sight(outside->position + Vec3(0, 1.6F, 0), {-32, 1.6F, -32}))
            << x << " " << z;
      }
    }
  }
}

TEST(DefaultGame, TheCitysTargetsAreAFewHundredMetresByRoad) {
  const Loaded loaded = testing::load("content/game/city/city.toml");
  ASSERT_EQ(loaded.problems, "");
  const auto& places = loaded.level->markers().places;
  const world::Marker* hideout = world::find_marker(places, "hideout");
  EXPECT_GE(places.size(), 8);
  for (const world::Marker& place : places) {
    if (&place != hideout) {
      EXPECT_NEAR(walk_m(world::Terrain(loaded.level), 0, hideout->position, place.position), 285, 165)
          << place.name;
    }
  }
}

TEST(Drawing, MapsTheWorldToThePictureAndKeepsNamesAsText) {
  const Loaded loaded = load_toml("mesh = 'a.obj'\nplaces = [{ name = '<script>&', position = [5, 0, -5] }]");
  const LevelDrawing drawing =
      draw_level(*loaded.level, {.size_px = 200, .view = {{{-10, 0, -10}, {10, 0, 0}}}});
  EXPECT_EQ(drawing.height_px, 100);
  EXPECT_EQ(drawing.to_picture({5, 0, -5}), Vec2(150, 50));
  EXPECT_THAT(drawing.svg("<g/>"),
              AllOf(HasSubstr(R"(cx="150.0" cy="50.0")"), HasSubstr("&#60;script&#62;&#38;"),
                    Not(HasSubstr("<script")), HasSubstr("<g/></svg>")));
}

}  // namespace
}  // namespace packraid::content
