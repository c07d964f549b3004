#include <gmock/gmock.h>

#include "content/levels/meshes/marker_names.hpp"
#include "sim/world/terrain.hpp"
#include "tests/content/levels/scenes.hpp"

namespace packraid::content {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::Loaded;
using testing::Scene;

constexpr std::size_t scenery_triangles = 60;

/// After the nodes: ground, a wall along x = -6 with a doorway from z = -1 to 1, and a block 3 m high whose
/// face is at x = 5.
Scene in_scenery(Scene scene) {
  scene.insert(scene.end(), {{"Ground", {0, -0.5F, 0}, {24, 0.5F, 24}},
                             {"Wall", {-6, 0, -6.5F}, {0.4F, 3, 11}},
                             {"Wall.001", {-6, 0, 6.5F}, {0.4F, 3, 11}},
                             {"Lintel", {-6, 2.4F, 0}, {0.4F, 0.6F, 2}},
                             {"Block", {7.5F, 0, 0}, {5, 3, 8}}});
  return scene;
}

Loaded load_nodes(const Scene& nodes, const std::string& toml = {},
                  decltype(testing::write_gltf) write = testing::write_gltf) {
  const testing::Scratch scratch;
  const std::filesystem::path mesh = write(scratch, in_scenery(nodes));
  return testing::load(scratch.write(
      "a.toml", fmt::format("mesh = '{}'\ncell_size = 0.2\n{}", mesh.filename().string(), toml)));
}

MATCHER_P(IsNear, point, "") { return glm::distance(arg, point) < 0.06F; }
auto is_marker(const std::string& name, Vec3 position) {
  return AllOf(::testing::Field(&world::Marker::name, name),
               ::testing::Field(&world::Marker::position, IsNear(position)));
}

TEST(MarkerNames, AreReadAsToolsAndPeopleWriteThem) {
  const std::tuple<const char*, MarkerKind, const char*> cases[] = {
      {"PlayerSpawn", MarkerKind::player_spawn, ""},
      {"player_spawn.001", MarkerKind::player_spawn, ""},
      {"Spawn_Player (12)", MarkerKind::player_spawn, ""},
      {"PLAYERSTART_2", MarkerKind::player_spawn, ""},
      {"info_player_start", MarkerKind::player_spawn, ""},
      {"map:SpawnPoint3", MarkerKind::player_spawn, ""},
      {"PackSpawn_Gate.002", MarkerKind::pack_spawn, "gate"},
      {"EnemySpawnNorth", MarkerKind::pack_spawn, "north"},
      {"enemy-spawn-point gate_2", MarkerKind::pack_spawn, "gate_2"},
      {"Way Point", MarkerKind::waypoint, ""},
      {"Place_Bäckerei", MarkerKind::place, "bäckerei"},
      {"MarkerDoorFront", MarkerKind::door, "front"},
      {"LadderTop_tower", MarkerKind::ladder, "tower"},
      {"Drop_Ledge_To (1)", MarkerKind::drop, "ledge"}};
  for (const auto& [name, kind, label] : cases) {
    const std::optional<MarkerName> parsed = parse_marker_name(name);
    ASSERT_TRUE(parsed) << name;
    EXPECT_EQ(parsed->kind, kind) << name;
    EXPECT_EQ(parsed->label, label);
  }
  for (const char* name : {"", "()", ".1", "Marker", "Doorway", "DoorHinge", "PlaceHolder", "SpawnPoint_Ammo",
                           "wall-door", "Waypoints"})
    EXPECT_FALSE(parse_marker_name(name)) << name;
}

class NodeMarkersIn : public ::testing::TestWithParam<decltype(&testing::write_gltf)> {};
INSTANTIATE_TEST_SUITE_P(Formats, NodeMarkersIn, ::testing::Values(testing::write_gltf, testing::write_fbx));

TEST_P(NodeMarkersIn, EveryKindComesFromNodesAndNoneIsBaked) {
  const Loaded loaded =
      load_nodes({{"Group", {1, 0, 0}, {}, 90},
                  {.name = "PlayerSpawn10", .position = {2, 0.9F, 0}, .parent = 0},
                  {"PlayerSpawn2", {0, 0, 8}, {0.8F, 1.8F, 0.8F}},
                  {"PackSpawn_Gate", {0, 0, -10}},
                  {"PackSpawn_Gate.001", {2, 0, -10}},
                  {"Waypoints"},
                  {.name = "Yard", .position = {3, 0, 9}, .properties = {{"Priority", "2.5"}}, .parent = 5},
                  {"Container", {-3, 0, 3}, {}, 0, {{"items", R"("scrap, battery")"}}},
                  {"Crate", {-3, 0, 5}, {1, 1, 1}, 0, {{"marker", R"("container")"}}},
                  {"hold_post", {-3, 0, -3}},
                  {"Core", {-3, 0, -5}},
                  {"Place_Bakery", {-3, 0, -7}},
                  {"Marker_Cover", {0, 0, 4}, {2, 1, 0.5F}, 30, {{"fixed", "true"}}},
                  {"Marker_Door_Gate", {-6, 0, 0}, {2, 2.4F, 0.1F}, 90, {{"open", "true"}}},
                  {"Marker_Ladder", {4.9F, 0, 2}, {0.1F, 4, 0.6F}},
                  {"Drop_Ledge_From", {5.5F, 3, -2}},
                  {"Drop_Ledge_To", {3.5F, 0, -2}}},
                 {}, GetParam());
  ASSERT_EQ(loaded.problems, "");
  EXPECT_EQ(loaded.level->triangles().size(), scenery_triangles);
  const world::Markers& markers = loaded.level->markers();
  EXPECT_THAT(markers.player_spawns, ElementsAre(is_marker("", {0, 0, 8}), is_marker("", {1, 0, -2})));
  EXPECT_THAT(markers.pack_spawns,
              ElementsAre(is_marker("gate", {0, 0, -10}), is_marker("gate.001", {2, 0, -10})));
  ASSERT_THAT(markers.waypoints, ElementsAre(is_marker("yard", {3, 0, 9})));
  EXPECT_EQ(markers.waypoints[0].priority, 2.5F);
  ASSERT_THAT(markers.containers, ElementsAre(is_marker("", {-3, 0, 3}), is_marker("crate", {-3, 0, 5})));
  EXPECT_THAT(markers.containers[0].items, ElementsAre("scrap", "battery"));
  EXPECT_THAT(markers.hold_posts, ElementsAre(is_marker("", {-3, 0, -3})));
  EXPECT_THAT(markers.cores, ElementsAre(is_marker("", {-3, 0, -5})));
  EXPECT_THAT(markers.places, ElementsAre(is_marker("bakery", {-3, 0, -7})));

  const world::Cover& cover = markers.cover.at(0);
  EXPECT_THAT(cover.position, IsNear(Vec3(0, 0, 4)));
  EXPECT_THAT(cover.size, IsNear(Vec3(2, 1, 0.5F)));
  EXPECT_NEAR(glm::degrees(cover.yaw_rad), 30, 0.1);
  EXPECT_TRUE(cover.fixed);

  world::Terrain terrain(loaded.level);
  EXPECT_EQ(markers.doors.at(0).name, "gate");
  EXPECT_TRUE(terrain.line_of_sight({-8, 2, 0.9F}, {-4, 2, 0.9F}));
  terrain.set_door_open(0, false);
  EXPECT_FALSE(terrain.line_of_sight({-8, 2, 0.9F}, {-4, 2, 0.9F}));

  const std::span<const world::Link> links = loaded.level->links();
  ASSERT_EQ(links.size(), 2);
  EXPECT_EQ(links[0].kind, world::LinkKind::ladder);
  EXPECT_LT(glm::distance(links[0].from, Vec3(4.5F, 0, 2)), 0.2);
  EXPECT_LT(glm::distance(links[0].to, Vec3(5.5F, 3, 2)), 0.2);
  EXPECT_EQ(links[1].name, "ledge");
  EXPECT_THAT(links[1].to, IsNear(Vec3(3.5F, 0, -2)));
}

TEST_P(NodeMarkersIn, NamesOfEmptiesSufficeForDoorsAndLadders) {
  const Loaded loaded = load_nodes({{"Ladder", {4.95F, 0, 2}},
                                    {.name = "Top", .position = {0, 3.2F, 0}, .parent = 0},
                                    {.name = "Bottom", .parent = 0},
                                    {"Ladder", {7, 0, 4.3F}},
                                    {.name = "Top", .position = {0, 3.2F, 0}, .parent = 3},
                                    {.name = "Bottom", .parent = 3},
                                    {"door (1)", {-6, 1, 0.3F}}},
                                   {}, GetParam());
  ASSERT_EQ(loaded.problems, "");
  EXPECT_THAT(loaded.level->markers().doors.at(0).box.size, IsNear(Vec3(2, 2.4F, 0.2F)));
  ASSERT_EQ(loaded.level->links().size(), 2);
  for (const world::Link& ladder : loaded.level->links()) {
    EXPECT_NEAR(ladder.to.y - ladder.from.y, 3, 0.01);
    EXPECT_LT(flat_distance(ladder.from, ladder.to), 1.5);
  }
}

TEST(NodeMarkers, SceneryWithSuchNamesStaysAsItIs) {
  const Scene scenery{{"Door", {-6, 0, 0}, {0.1F, 2.4F, 2}},
                      {"Door_frame", {0, 0, 9}, {1, 2, 0.2F}},
                      {"Ladder", {4.9F, 0, 2}, {0.1F, 3, 0.6F}},
                      {"Container", {0, 0, -9}},
                      {.name = "Lid", .size = {1, 1, 1}, .parent = 3},
                      {"wall-door", {3, 0, 9}, {1, 2, 0.2F}},
                      {"EnemySpawnRoom", {0, 0, -4}, {5, 0.2F, 5}},
                      {"PlayerSpawn", {-3, 0, 9}, {1, 1, 1}, 0, {{"marker", R"("none")"}}}};
  const Loaded loaded = load_nodes(scenery);
  EXPECT_EQ(loaded.problems, "");
  EXPECT_EQ(loaded.level->hash(), load_nodes(scenery, "use_node_names = false").level->hash());
}

TEST(NodeMarkers, WhatCannotBeUsedIsOnlyWarnedOf) {
  const std::uint64_t bare = load_nodes({}).level->hash();
  const std::pair<Scene, const char*> cases[] = {
      {{{"PlayerSpawn", {0, 30, 0}}}, R"(the node "PlayerSpawn": it is left out: there is no floor)"},
      {{{"Waypoint", {1e30F, 0, 0}}}, "too far from the origin"},
      {{{"Marker_Door", {0, 0, 9}}}, "no open doorway"},
      {{{"Marker_Door", {-6, 0, 0}, {}, 0, {{"size", "[1, 2]"}}}}, "three sides"},
      {{{"Marker_Place"}}, "needs a name"},
      {{{"Marker_Ladder"}}, "it has no ends"},
      {{{"Drop_ledge"}}, "named almost as markers"},
      {{{"Leap_a_From"}, {"Leap_b_To"}}, "its other end"},
      {{{"Drop_From", {3, 0, 0}}, {"Drop_To", {6, 3, 0}}}, "a drop cannot go up"},
      {{{"PlayerSpwan"}, {"Spawn_Ammo"}}, "2 empty node(s) are named almost as markers"},
      {{{"Thing\\u001b", {}, {}, 0, {{"marker", R"("dor")"}}}}, R"(the property `marker` of "Thing\)"}};
  for (const auto& [nodes, expected] : cases) {
    const Loaded loaded = load_nodes(nodes);
    ASSERT_TRUE(loaded.level) << loaded.problems;
    EXPECT_EQ(loaded.level->hash(), bare) << expected;
    EXPECT_THAT(loaded.problems, AllOf(HasSubstr("a.toml:1: warning: mesh: "), HasSubstr(expected)));
  }
}

TEST(NodeMarkers, BadPropertiesTooManyDoorsAndASolidDoorAreWarnedOf) {
  Scene nodes(40, {"Door", {-6, 0, 0}, {}, 0, {{"open", "true"}}});
  nodes.push_back({"Waypoint", {}, {}, 0, {{"priority", "-1"}}});
  nodes.push_back({"Ladder", {4.9F, 0, 2}, {0.1F, 3, 0.6F}});
  const Loaded loaded = load_nodes(nodes);
  EXPECT_THAT(loaded.problems,
              AllOf(HasSubstr("left out 8 node(s) past the limit for `doors`"),
                    HasSubstr("`priority` must be"), HasSubstr(R"(call it "Marker_Ladder")")));
  EXPECT_EQ(loaded.level->markers().doors.size(), world::max_doors);
  EXPECT_EQ(loaded.level->markers().waypoints.at(0).priority, 1);
}

TEST(NodeMarkers, TheLevelFileWinsKindByKind) {
  const Loaded loaded = load_nodes(
      {{"PlayerSpawn", {0, 0, 8}}, {"PackSpawn", {0, 0, -8}}, {"Marker_Door", {-6, 0, 0}, {0.1F, 2.4F, 2}}},
      "player_spawns = [{ position = [2, 0, 2] }]\ndoors = []");
  ASSERT_EQ(loaded.problems, "");
  EXPECT_THAT(loaded.level->markers().player_spawns, ElementsAre(is_marker("", {2, 0, 2})));
  EXPECT_THAT(loaded.level->markers().pack_spawns, ElementsAre(is_marker("", {0, 0, -8})));
  EXPECT_TRUE(loaded.level->markers().doors.empty());
  EXPECT_EQ(loaded.level->triangles().size(), scenery_triangles);
}

TEST(NodeMarkers, ADoorTakesItsPartsAndItsCollisionMeshWithIt) {
  const Loaded loaded = load_nodes({{"Marker_Door", {-6, 0, 0}},
                                    {.name = "Door_leaf", .size = {0.1F, 2.4F, 2}, .parent = 0},
                                    {.name = "Door_hinge", .position = {0, 0, 1}, .parent = 0},
                                    {"UCX_Marker_Door_00", {-6, 0, 0}, {0.2F, 2.4F, 2}}});
  ASSERT_EQ(loaded.problems, "");
  EXPECT_EQ(loaded.level->markers().doors.size(), 1);
  EXPECT_EQ(loaded.level->triangles().size(), scenery_triangles);
}

TEST(NodeMarkers, AnObjectOfAnObjIsAMarkerToo) {
  const Loaded loaded =
      testing::load_bytes("a.obj",
                          "o Floor\nv 0 0 0\nv 0 0 10\nv 12 0 10\nv 12 0 0\nf 1 2 3 4\no Core\n"
                          "o PlayerSpawn\nv 3 0 3\nv 5 0 3\nv 4 2 3\nf 5 6 7\n");
  ASSERT_EQ(loaded.problems, "");
  EXPECT_THAT(loaded.level->markers().player_spawns, ElementsAre(is_marker("", {4, 0, 3})));
  EXPECT_EQ(loaded.level->triangles().size(), 2);
}

}  // namespace
}  // namespace packraid::content
