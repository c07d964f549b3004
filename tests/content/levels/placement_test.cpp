#include "content/levels/placement.hpp"

#include <gmock/gmock.h>

#include <set>

#include "content/levels/reach.hpp"
#include "content/levels/storey_drawing.hpp"
#include "sim/world/terrain.hpp"
#include "tests/content/levels/closed_maps.hpp"
#include "tests/support/results.hpp"

namespace packraid::content::placement_test {
namespace {

using testing::add_shell;
using testing::closed_hall;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using testing::LevelBuilder;
using Agents = std::vector<world::AgentSize>;

const Agents walker = {{}};
const world::AgentSize jumper{.drop_m = 30,
                              .leap_m = 3,
                              .leap_height_m = 1.3F,
                              .climbs_ladders = true,
                              .opens_doors = true,
                              .takes_level_links = false};
/// Players, a type that follows them anywhere but through doors, and a wide one that only drops a little.
const Agents game = {
    jumper,
    {.height_m = 1, .drop_m = 6, .leap_m = 3.5F, .leap_height_m = 1.5F, .climbs_ladders = true},
    {.radius_m = 0.6F, .drop_m = 2, .opens_doors = true}};

struct Placed {
  std::shared_ptr<const world::Level> level;
  std::vector<std::string> warnings;

  const world::Markers& markers() const { return level->markers(); }
  Vec3 start() const { return markers().player_spawns.at(0).position; }
};

Placed placed(const LevelBuilder& builder, const Agents& agents, std::optional<Vec3> start = {}) {
  const auto level = builder.bake(agents);
  Placement placement = testing::must(place_markers(level, start));
  return {level->with_markers(placement.markers), placement.warnings};
}

std::set<long> heights_of(const std::vector<world::Marker>& markers) {
  std::set<long> heights;
  for (const world::Marker& marker : markers) heights.insert(std::lround(marker.position.y));
  return heights;
}

std::vector<Storey> storeys_of(const world::Level& level) {
  return find_storeys(level, reachable_floor(level, 0));
}

class WherePlayStarts : public ::testing::TestWithParam<bool> {
 protected:
  static const Agents& agents() { return GetParam() ? game : walker; }
};
INSTANTIATE_TEST_SUITE_P(WithAndWithoutLinks, WherePlayStarts, ::testing::Values(false, true));

TEST_P(WherePlayStarts, IsInsideAClosedMapAndOnAllItsStoreys) {
  const Placed hall = placed(closed_hall(2), agents());
  EXPECT_THAT(heights_of(hall.markers().waypoints), ::testing::IsSupersetOf({0, 4}));
  EXPECT_THAT(heights_of(hall.markers().pack_spawns), ::testing::IsSupersetOf({0, 4}));
  for (const auto list : world::marker_lists)
    EXPECT_THAT(heights_of(hall.markers().*list), ::testing::Each(::testing::Le(4)));
  EXPECT_THAT(stranded_markers(hall.level), IsEmpty());
  EXPECT_THAT(hall.warnings, ElementsAre(HasSubstr("on a roof")))
      << "it is walled like a yard, so may be meant";
}

TEST_P(WherePlayStarts, IsNotOnARoofWithWallsOfItsOwn) {
  EXPECT_NEAR(placed(closed_hall(1), agents()).start().y, 0, 0.1);
}

TEST_P(WherePlayStarts, IsInsideAShellWhoseFacesHaveNoThickness) {
  LevelBuilder shell = LevelBuilder().box({0, 0, 0}, {24, 5, 16});
  for (world::Triangle& face : shell.source.triangles) std::swap(face.b, face.c);
  shell.floor({-3, -3}, {27, 19}, 5.05F).box({10, 5, 6}, {13, 9, 9});
  const Placed inside = placed(shell, agents());
  EXPECT_NEAR(inside.start().y, 0, 0.1);
  EXPECT_THAT(inside.warnings, IsEmpty());
}

TEST_P(WherePlayStarts, IsNotOnAPlaneUnderTheMap) {
  LevelBuilder builder = LevelBuilder().floor({-20, -20}, {50, 40}, -8).box({0, -0.5F, 0}, {30, 0, 20});
  EXPECT_NEAR(placed(add_shell(builder, {0, 0, 0}, {30, 4, 20}), agents()).start().y, 0, 0.1);
}

TEST_P(WherePlayStarts, IsOnAnOpenMapAndNotOnTheSeaBelowIt) {
  LevelBuilder builder = LevelBuilder().floor({-30, -30}, {60, 60}, -20).box({0, -1, 0}, {30, 0, 30});
  builder.box({5, 0, 5}, {12, 4, 12}).box({18, 0, 16}, {25, 4, 24});
  EXPECT_NEAR(placed(builder, agents()).start().y, 0, 0.1);
}

TEST_P(WherePlayStarts, IsNotOnTheBottomOfASkyBox) {
  LevelBuilder builder = LevelBuilder().box({-15, -10, -15}, {45, 40, 35});
  for (world::Triangle& face : builder.source.triangles) std::swap(face.b, face.c);
  builder.box({0, -0.5F, 0}, {30, 0, 20});
  EXPECT_NEAR(placed(add_shell(builder, {0, 0, 0}, {30, 4, 20}), agents()).start().y, 0, 0.1);
}

TEST_P(WherePlayStarts, IsInsideALoneSealedBuildingWithAWarningOfTheGround) {
  LevelBuilder builder = LevelBuilder().floor({-20, -20}, {50, 40});
  const Placed inside = placed(add_shell(builder, {0, 0, 0}, {30, 4, 20}), agents());
  EXPECT_TRUE(world::Terrain(inside.level).ray_distance(inside.start() + Vec3(0, 1, 0), {0, 1, 0}, 5));
  EXPECT_THAT(inside.warnings, ElementsAre(HasSubstr("outdoors")));
}

TEST(PackSpawns, AreNotBehindADoorThatOneTypeCannotOpen) {
  LevelBuilder rooms =
      LevelBuilder().floor({0, 0}, {60, 12}).box({20, 0, 0}, {20.4F, 4, 5}).box({20, 0, 7}, {20.4F, 4, 12});
  rooms.source.markers.doors = {{{{20.2F, 0, 6}, {0.3F, 3, 2}}}};
  const Placed shut = placed(rooms, game, Vec3(28, 0, 6));
  for (const world::Marker& pack : shut.markers().pack_spawns) EXPECT_GT(pack.position.x, 21);
  EXPECT_TRUE(std::ranges::any_of(shut.markers().waypoints,
                                  [](const world::Marker& at) { return at.position.x < 20; }));
}

TEST_P(WherePlayStarts, IsNotInsideAClosedBlockThoughThatIsTheLargestFloor) {
  const Placed around =
      placed(LevelBuilder().floor({-20, -20}, {20, 20}).box({-16, -1, -16}, {16, 8, 16}), agents());
  EXPECT_NEAR(around.start().y, 0, 0.1);
  EXPECT_GT(std::max(std::abs(around.start().x), std::abs(around.start().z)), 16);
  EXPECT_THAT(around.warnings, IsEmpty());
}

TEST_P(WherePlayStarts, IsInTheStreetsOfATownWithSealedHouses) {
  LevelBuilder town = LevelBuilder().floor({-25, -25}, {25, 25});
  for (const float x : {-16.0F, 4.0F}) {
    for (const float z : {-16.0F, 4.0F}) add_shell(town, {x, 0, z}, {x + 12, 3.5F, z + 12});
  }
  const Placed streets = placed(town, agents());
  EXPECT_FALSE(world::Terrain(streets.level).ray_distance(streets.start() + Vec3(0, 1, 0), {0, 1, 0}, 50));
  EXPECT_NEAR(streets.start().y, 0, 0.1);
  EXPECT_THAT(streets.warnings, IsEmpty());
}

TEST_P(WherePlayStarts, IsDoubtfulBetweenTwoHallsUntilTheWarningIsFollowed) {
  LevelBuilder halls = LevelBuilder().floor({0, 0}, {20, 20}).floor({30, 0}, {48, 20});
  add_shell(add_shell(halls, {0, 0, 0}, {20, 4, 20}), {30, 0, 0}, {48, 4, 20});
  const Placed first = placed(halls, agents());
  EXPECT_LT(first.start().x, 20);
  ASSERT_THAT(first.warnings, ElementsAre(HasSubstr("`start = [X, Y, Z]`")));

  Vec3 offered{};
  char comma = 0;
  std::istringstream(first.warnings[0].substr(first.warnings[0].rfind("--start ") + 8)) >> offered.x >>
      comma >> offered.y >> comma >> offered.z;
  const Placed second = placed(halls, agents(), offered);
  EXPECT_LT(glm::distance(second.start(), offered), 0.2);
  EXPECT_EQ(second.markers().player_spawns.size(), 4);
  for (const auto list : world::marker_lists) {
    for (const world::Marker& marker : second.markers().*list) EXPECT_GT(marker.position.x, 30);
  }
  EXPECT_THAT(second.warnings, IsEmpty());
}

TEST(StartOption, NeedsFloorAndYieldsToPlayerSpawns) {
  LevelBuilder ground = LevelBuilder().floor({0, 0}, {20, 20});
  EXPECT_THAT(place_markers(ground.bake(), Vec3(50, 0, 0)).error().message, HasSubstr("no floor"));
  ground.source.markers.player_spawns = {{{3, 0, 3}}};
  const Placed marked = placed(ground, walker, Vec3(15, 0, 15));
  EXPECT_EQ(marked.start(), Vec3(3, 0, 3));
  EXPECT_THAT(marked.warnings, ElementsAre(HasSubstr("`start` is not used")));
}

TEST(LinkedStoreys, EachGetAPackAndAWaypoint) {
  const Placed hall = placed(closed_hall(3), game);
  EXPECT_THAT(heights_of(hall.markers().waypoints), ::testing::IsSupersetOf({0, 4, 8}));
  EXPECT_THAT(heights_of(hall.markers().pack_spawns), ::testing::IsSupersetOf({0, 4, 8}));
  EXPECT_THAT(stranded_markers(hall.level), IsEmpty());
}

TEST(LinkedStoreys, GetGoalsByLadderButNoPackThatCannotComeDown) {
  LevelBuilder hall = closed_hall(2, false);
  hall.source.links = {{world::LinkKind::ladder, {16, 0, 3.5F}, {16, 4, 4.7F}}};
  const Placed laddered = placed(hall, game);
  EXPECT_THAT(heights_of(laddered.markers().waypoints), ElementsAre(0, 4));
  EXPECT_THAT(heights_of(laddered.markers().cores), ElementsAre(4));
  EXPECT_THAT(heights_of(laddered.markers().pack_spawns), ElementsAre(0));
  EXPECT_THAT(stranded_markers(laddered.level), IsEmpty());
}

/// A deck 1.8 m up, too high to jump onto, and the ground beside it.
LevelBuilder deck_and_ground() {
  return LevelBuilder().box({0, -1, 0}, {20, 1.8F, 20}).floor({20, 0}, {30, 20});
}

TEST(DirectedReach, APackMayDropToThePlayersButCannotClimbToThem) {
  LevelBuilder level = deck_and_ground();
  level.source.markers = {.player_spawns = {{{25, 0, 10}}}, .pack_spawns = {{{5, 1.8F, 10}}}};
  EXPECT_THAT(stranded_markers(level.bake(game)), IsEmpty());
  EXPECT_EQ(stranded_markers(level.bake(walker)).size(), 1);

  std::swap(level.source.markers.player_spawns, level.source.markers.pack_spawns);
  level.source.markers.containers = {{{28, 0, 3}}};
  const auto stranded = stranded_markers(level.bake(game));
  ASSERT_EQ(stranded.size(), 1);
  EXPECT_THAT(stranded[0].message,
              HasSubstr("from (25.0, 0.0, 10.0) the first player spawn cannot be reached"));
}

TEST(Traps, AreFloorWithNoWayBackAndNoCore) {
  LevelBuilder level = deck_and_ground();
  level.source.markers.player_spawns = {{{5, 1.8F, 10}}};
  const Placed trapped = placed(level, game);
  EXPECT_THAT(heights_of(trapped.markers().waypoints), ElementsAre(2));
  EXPECT_THAT(trapped.warnings, ElementsAre(HasSubstr("fall into floor that they cannot leave")));
  const std::vector<Trap> traps = find_traps(*trapped.level);
  ASSERT_EQ(traps.size(), 1);
  EXPECT_GT(traps[0].position.x, 20);
  EXPECT_NEAR(traps[0].area_m2, 9.2 * 19.2, 12);

  EXPECT_THAT(placed(LevelBuilder(level).ramp({26, 0, 10}, {20, 1.8F, 10}, 3), game).warnings, IsEmpty());
  level.source.markers.cores = {{{25, 0, 10}}};
  EXPECT_THAT(placed(level, game).warnings, IsEmpty());
}

TEST(Storeys, AreTheMainFloorsAndNeitherTheRampsNorTheRoof) {
  const std::vector<Storey> storeys = storeys_of(*placed(closed_hall(3), walker).level);
  ASSERT_EQ(storeys.size(), 3);
  for (std::size_t i = 0; i < storeys.size(); ++i) {
    EXPECT_NEAR(storeys[i].floor_m, 4.0 * i, 0.15);
    EXPECT_EQ(storey_at(storeys, 4.0F * i + 1.4F), i) << "at the top of a jump";
  }
}

TEST(Storeys, OfAHillsideAreOne) {
  const auto hill = LevelBuilder().floor({-20, -10}, {0, 10}).ramp({0, 0, 0}, {60, 20, 0}, 20);
  EXPECT_EQ(storeys_of(*placed(hill, walker).level).size(), 1);
}

TEST(Storeys, AreDrawnEachWithItsOwnMarkers) {
  LevelBuilder hall = closed_hall(2);
  hall.source.markers = {.player_spawns = {{{5, 0, 10}, "below"}}, .cores = {{{5, 4, 10}, "\"up\"\xFF<b>"}}};
  const auto level = hall.bake();
  const std::string svg = draw_storeys(*level, storeys_of(*level), {.perches = {{20, 4, 10}}});
  const std::size_t second = svg.find("Storey 2: y = 4.0 m");
  ASSERT_NE(second, std::string::npos);
  EXPECT_THAT(svg.substr(0, second),
              ::testing::AllOf(HasSubstr(">below<"), ::testing::Not(HasSubstr("perch"))));
  EXPECT_THAT(svg.substr(second),
              ::testing::AllOf(HasSubstr(R"(>"up"\xff&#60;b&#62;<)"), HasSubstr("perch (20.0"),
                               ::testing::Not(HasSubstr(">below<"))));
}

}  // namespace
}  // namespace packraid::content::placement_test
