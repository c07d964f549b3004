#include "netsim/cohort/movement_checker.hpp"

#include <gmock/gmock.h>

#include "sim/session/movement.hpp"
#include "sim/session/plan.hpp"
#include "tests/sim/world/builder/level_builder.hpp"

namespace packraid::netsim {
namespace {

using ::testing::HasSubstr;

/// A thin wall along z = 0 from x = -12 to 4, with a shut door at x = 0, and a ledge 3 m high in the south.
class MovementFaults : public ::testing::Test {
 protected:
  std::shared_ptr<const world::Level> bake() const {
    testing::LevelBuilder level;
    level.floor({-12, -12}, {12, 12}).box({-12, 0, 0}, {-1, 4, 0.05F}).box({1, 0, 0}, {4, 4, 0.05F});
    level.box({-8, 0, 6}, {-2, 3, 12});
    level.source.markers.doors = {{.box = {.position = {0, 0, 0.025F}, .size = {2, 4, 0.05F}}}};
    return level.bake(session::agent_sizes(rules));
  }

  std::string player_goes(Vec3 from, Vec3 to, std::uint32_t steps = 1, session::Stance stance = {}) {
    const Snapshot before{.phase = session::Phase::playing, .players = {{.position = from}}};
    const Snapshot now{.phase = session::Phase::playing,
                       .players = {{.position = to, .last_input = steps, .stance = stance}}};
    return checker.fault_of(now.players[0], {before, now, terrain, terrain});
  }

  std::string member_goes(std::uint16_t type, Vec3 from, Vec3 to, pack::Action action = {}) {
    const Snapshot before{.phase = session::Phase::playing, .enemies = {{.type = type, .position = from}}};
    const Snapshot now{.phase = session::Phase::playing,
                       .enemies = {{.type = type, .position = to, .action = action}}};
    return checker.fault_of(now.enemies[0], {before, now, terrain, terrain});
  }

  static constexpr std::uint16_t walker = 0;
  static constexpr std::uint16_t dropper = 1;
  const session::Rules rules{.player = {.radius = 0.4F,
                                        .height = 1.8F,
                                        .speed = 5,
                                        .step_credit = Ticks(18),
                                        .movement = session::MovementRules{}},
                             .enemies = {{.radius = 0.4F, .height = 1.8F},
                                         {.radius = 0.4F, .height = 1.8F, .traversal = {.drop = 4}}}};
  world::Terrain terrain{bake()};
  MovementChecker checker{rules};
};

TEST_F(MovementFaults, APlayerMayGoAsFastAsItsStanceAllows) {
  EXPECT_EQ(player_goes({8, 0, 8}, {8.167F, 0, 8}), "");
  EXPECT_THAT(player_goes({8, 0, 8}, {8.25F, 0, 8}), HasSubstr("more than"));
  EXPECT_EQ(player_goes({8, 0, 8}, {8.25F, 0, 8}, 1, {.sprinting = true}), "");
  EXPECT_THAT(player_goes({8, 0, 8}, {8.167F, 0, 8}, 1, {.crouched = true}), HasSubstr("more than"));
  EXPECT_THAT(player_goes({8, 0, -8}, {8, 0, 8}, 1000), HasSubstr("in 19 steps"));
}

TEST_F(MovementFaults, AGamesRulesChangeWhatIsAllowedOnlyAsFarAsTheySay) {
  movement::Rules slow = session::controller_rules(rules.player).value();
  movement::Rules fast = slow;
  slow.walk_speed = 1000;
  fast.walk_speed = 12'000;
  const auto goes = [&](float metres, std::uint32_t input, bool is_placed = false) {
    const session::OwnMovement own{slow, fast, 10};
    const Snapshot before{.phase = session::Phase::playing,
                          .players = {{.position = {8, 0, 8}, .last_input = input - 1, .own_movement = own}}};
    Snapshot now = before;
    now.players[0].position.x += metres;
    now.players[0].last_input = input;
    return checker.fault_of(now.players[0], {before, now, terrain, terrain, is_placed ? 1U : 0U});
  };
  EXPECT_THAT(goes(0.167F, 9), HasSubstr("more than"));
  EXPECT_EQ(goes(0.4F, 10), "");
  EXPECT_THAT(goes(0.5F, 10), HasSubstr("more than"));
  EXPECT_EQ(goes(3, 10, true), "");
}

TEST_F(MovementFaults, APlayerWhoCatchesUpMayRoundACornerButNotPassAWallOrAShutDoor) {
  EXPECT_EQ(player_goes({3.5F, 0, -0.5F}, {3.5F, 0, 0.5F}, 15), "");
  EXPECT_THAT(player_goes({-6, 0, -0.5F}, {-6, 0, 0.5F}, 6), HasSubstr("through a wall"));
  EXPECT_THAT(player_goes({0, 0, -0.2F}, {0, 0, 0.3F}, 1, {.dashing = true}), HasSubstr("shut door"));
  terrain.set_door_open(0, true);
  EXPECT_EQ(player_goes({0, 0, -0.2F}, {0, 0, 0.3F}, 1, {.dashing = true}), "");
}

TEST_F(MovementFaults, APlayerNeitherFliesNorHangs) {
  EXPECT_THAT(player_goes({8, 1.4F, 8}, {8, 1.6F, 8}), HasSubstr("rose 1.60 m"));
  int ticks = 0;
  while (ticks < 100 && player_goes({8, 0.8F, 8}, {8, 0.8F, 8}).empty()) ++ticks;
  EXPECT_NEAR(ticks, ticks_per_second, 3);
}

TEST_F(MovementFaults, AMemberLeavesItsNavmeshOnlyOnALinkOfItsOwn) {
  const world::Agent agent = terrain.level().agent_of(session::agent_size(rules.enemies[dropper])).value();
  const std::vector<world::Link> links = terrain.level().links(agent);
  const world::Link& drop = links.at(0);
  const Vec3 halfway = (drop.from + drop.to) / 2.0F;
  EXPECT_EQ(member_goes(dropper, drop.from, halfway, pack::Action::dropping), "");
  EXPECT_THAT(member_goes(dropper, drop.from, halfway), HasSubstr("stood at"));
  EXPECT_THAT(member_goes(walker, drop.from, halfway, pack::Action::dropping), HasSubstr("stood at"));
  EXPECT_THAT(member_goes(dropper, {8, 2, -8}, {8, 2, -8}, pack::Action::dropping), HasSubstr("stood at"));
  EXPECT_THAT(member_goes(walker, {0, 0, -0.1F}, {0, 0, 0.1F}), HasSubstr("shut door"));
}

}  // namespace
}  // namespace packraid::netsim
