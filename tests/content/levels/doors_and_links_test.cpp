#include <gmock/gmock.h>

#include "sim/session/movement.hpp"
#include "sim/world/terrain.hpp"
#include "tests/content/levels/exports.hpp"

namespace packraid::content {
namespace {

using ::testing::HasSubstr;
using testing::Loaded;

/// Ground; a wall along z = 6 with a doorway from x = -1 to 1, 2.4 m high; and a block 3 m high, whose face
/// is at x = 5, and which has eaves from z = -8 to -5.
Loaded load_courtyard(const std::string& toml, const std::vector<world::AgentSize>& agents = {{}},
                      const LevelOverrides& overrides = {}) {
  const testing::Scratch scratch;
  scratch.write("a.obj", as_obj(testing::LevelBuilder()
                                    .floor({-12, -12}, {12, 12})
                                    .box({-12, 0, 5.8F}, {-1, 3, 6.2F})
                                    .box({1, 0, 5.8F}, {12, 3, 6.2F})
                                    .box({-1, 2.4F, 5.8F}, {1, 3, 6.2F})
                                    .box({5, 0, -8}, {10, 3, 0})
                                    .box({2, 2.8F, -8}, {5, 3, -5})));
  return testing::load(scratch.write("a.toml", "mesh = 'a.obj'\n" + toml + "\ncell_size = 0.2"), overrides,
                       agents);
}

/// Where a player is who has held one direction for two seconds.
Vec3 after_heading(const Loaded& loaded, Vec3 from, Vec2 move) {
  const auto rules = *session::controller_rules(
      {.radius = 0.4F, .height = 1.8F, .speed = 3, .movement = session::MovementRules{}});
  const world::Terrain terrain(loaded.level);
  movement::State state{session::to_millimetres(from)};
  for (int i = 0; i < 60; ++i) state = session::step_player(terrain, rules, state, move, 0);
  return session::to_metres(state.position);
}

TEST(LevelDoors, ADoorWithNoSizeFillsItsDoorwayAndStopsAPlayer) {
  const Loaded shut =
      load_courtyard("doors = [{ name = 'Gate', position = [0.4, 0.7, 6], yaw_degrees = 90 }]");
  ASSERT_EQ(shut.problems, "");
  const world::Door& door = shut.level->markers().doors.at(0);
  EXPECT_EQ(door.name, "gate");
  EXPECT_LT(glm::distance(door.box.position, Vec3(0, 0, 6)), 0.02);
  EXPECT_LT(glm::distance(door.box.size, Vec3(2, 2.4F, 0.2F)), 0.03);
  EXPECT_LT(after_heading(shut, {0, 0, 4}, {0, 1}).z, 6);
  const Loaded open = load_courtyard("doors = [{ position = [0, 0, 6], open = true }]");
  EXPECT_GT(after_heading(open, {0, 0, 4}, {0, 1}).z, 9);
}

TEST(LevelDoors, ADoorThatDoesNotCloseADoorwayIsWarnedOf) {
  const std::pair<std::string, const char*> cases[] = {
      {"position = [0, 0, 6], size = [1.4, 2.4, 0.2]", "leaves a gap of 0.30 m at its side"},
      {"position = [0, 0, 6], size = [2, 2, 0.2]", "leaves a gap of 0.40 m above it"},
      {"position = [0, 0, 6], size = [2, 2.4, 0.2], yaw_degrees = 90", "stands in no doorway"},
      {"position = [-5, 0, 0], size = [2, 2.4, 0.2]", "stands in no doorway"},
      {"position = [-5, 0, 6], size = [2, 2.4, 0.2]", "something solid is in the doorway"}};
  for (const auto& [door, expected] : cases) {
    const Loaded loaded = load_courtyard("doors = [{ " + door + " }]");
    EXPECT_TRUE(loaded.level);
    EXPECT_THAT(loaded.problems, HasSubstr("a.toml:2: warning: doors[0].position: "));
    EXPECT_THAT(loaded.problems, HasSubstr(expected));
  }
  EXPECT_EQ(load_courtyard("doors = [{ position = [-0.5, 0, 6], size = [1, 2.4, 0.1] }, "
                           "{ position = [0.6, 0, 6], size = [1.2, 2.6, 0.1] }]")
                .problems,
            "");
}

TEST(LevelLadders, HoweverSloppilyWrittenOneTakesAPlayerUp) {
  for (const std::string ends :
       {"foot = [4.5, 0, -2], top = [5.6, 3, -2]", "foot = [4.9, 0.8, -2], top = [5, 4, -2]",
        "foot = [5.2, -0.5, -2], top = [6, 2.2, -2]", "foot = [3, 0, -2], top = [4.5, 3, -2]"}) {
    SCOPED_TRACE(ends);
    const Loaded loaded = load_courtyard("ladders = [{ " + ends + " }]");
    ASSERT_EQ(loaded.problems, "");
    const world::Link& ladder = loaded.level->links()[0];
    EXPECT_EQ(ladder.from.y, 0);
    EXPECT_EQ(ladder.to.y, 3);
    EXPECT_NEAR(after_heading(loaded, {3, 0, -2}, {1, 0}).y, 3, 0.01);
  }
}

TEST(LevelLinks, EndsAreMovedOntoTheFloorThatTheyAreNearest) {
  const Loaded loaded = load_courtyard(
      "links = [{ name = 'Off', kind = 'DROP', from = [4.8, 3.4, -2], to = [3, 1, -2] },\n"
      "         { kind = 'leap', from = [0, 0, 0], to = [-4, 0, 0], both_ways = true }]");
  ASSERT_EQ(loaded.problems, "");
  const std::span<const world::Link> links = loaded.level->links();
  EXPECT_EQ(links[0].name, "off");
  EXPECT_EQ(links[0].kind, world::LinkKind::drop);
  EXPECT_LT(glm::distance(links[0].from, Vec3(5, 3, -2)), 0.11);
  EXPECT_EQ(links[0].to, Vec3(3, 0, -2));
  EXPECT_TRUE(links[1].both_ways);
}

TEST(LevelLinks, OneThatNoAgentTakesIsWarnedOf) {
  const std::string ladder = "ladders = [{ foot = [4.5, 0, -2], top = [5.6, 3, -2] }]";
  EXPECT_THAT(load_courtyard(ladder, {{}, {0.3F, 1}}).problems,
              HasSubstr("a.toml:2: warning: ladders[0].foot: nobody can take this link"));
  EXPECT_THAT(load_courtyard(ladder, {{}, {.radius_m = 0.3F, .climbs_ladders = true}}).problems,
              ::testing::Not(HasSubstr("nobody can take")));
}

TEST(LevelLinks, MistakesAreReportedWithLineAndKey) {
  const auto many = [](const std::string& key, const std::string& entry, int count) {
    std::string list = key + " = [";
    for (int i = 0; i < count; ++i) list += entry + ",";
    return list + "]";
  };
  const std::pair<std::string, const char*> cases[] = {
      {"links = [{ kind = 'drop', from = [3, 0, -2], to = [6, 3, -2] }]", "links[0].to: a drop cannot go up"},
      {"links = [{ kind = 'drop', from = [0, 9, 0], to = [3, 0, 0] }]", "links[0].from: there is no floor"},
      {"links = [{ kind = 'leap', from = [0, 0, 0], to = [30, 0, 0] }]", "links[0].to: there is no floor"},
      {"links = [{ kind = 'leap', from = [0, 0, 0], to = [9e5, 0, 0] }]",
       "links[0].to: its ends are more than"},
      {"links = [{ kind = 'leap', from = [0, 0, 0], to = [0, 1, 0] }]",
       "links[0].to: both ends are at the same"},
      {"links = [{ kind = 'fly', from = [0, 0, 0], to = [3, 0, 0] }]", "links[0].kind"},
      {"links = [{ kind = 'drop', from = [6, 3, -2], to = [3, 0, -2], both_ways = true }]",
       "links[0].both_ways"},
      {"ladders = [{ foot = [6, 3, -2], top = [4, 0, -2] }]",
       "ladders[0].top: the top must be at least 0.5 m above"},
      {"ladders = [{ foot = [4.5, 0, -2], top = [4.5, 3, -2] }]",
       "ladders[0].top: the top must be 0.05 to 5 m to one"},
      {"ladders = [{ foot = [-5, 0, 0], top = [-6, 3, 0] }]", "ladders[0].top: there is no floor"},
      {"ladders = [{ foot = [4.5, 0, -6.5], top = [5.6, 3, -6.5] }]",
       "ladders[0].foot: a player who climbs it gets no"},
      {"doors = [{ position = [0, 9, 6] }]", "doors[0].position: there is no floor"},
      {"doors = [{ position = [-5, 0, -3] }]", "doors[0].position: it has no `size`"},
      {"doors = [{ position = [0, 0, 6], size = [2, 0, 1] }]", "doors[0].size"},
      {"doors = [{ name = 'a', position = [0, 0, 6] }, { name = 'A', position = [0, 0, 6] }]",
       "doors[1].name"},
      {many("doors", "{ position = [0, 0, 6] }", 33), "doors: there are 33; the limit is 32"},
      {many("ladders", "{ foot = [4, 0, -2], top = [6, 3, -2] }", 257),
       "ladders: there are 257 links and ladders"},
      {"start = [90, 0, 0]", "start: "}};
  for (const auto& [line, expected] : cases) {
    const Loaded loaded = load_courtyard(line);
    EXPECT_FALSE(loaded.level) << line;
    EXPECT_THAT(loaded.problems, HasSubstr(std::string("a.toml:2: error: ") + expected));
  }
}

TEST(LevelStart, PlayStartsOnTheFloorThatIsNamedAndTheFlagWins) {
  const auto height_of_spawn = [](const Loaded& loaded) {
    return loaded.level->markers().player_spawns.at(0).position.y;
  };
  EXPECT_NEAR(height_of_spawn(load_courtyard("")), 0, 0.1);
  EXPECT_NEAR(height_of_spawn(load_courtyard("start = [8, 3, -4]")), 3, 0.1);
  EXPECT_NEAR(height_of_spawn(load_courtyard("start = [8, 3, -4]", {{}}, {.start = Vec3(0)})), 0, 0.1);
}

}  // namespace
}  // namespace packraid::content
