#include "netsim/bots/skills/navigator.hpp"

#include <gmock/gmock.h>

#include "netsim/bots/skills/targeting.hpp"
#include "sim/session/input.hpp"
#include "sim/session/plan.hpp"
#include "tests/sim/world/builder/level_builder.hpp"

namespace packraid::netsim {
namespace {

/// A player who is steered by a navigator and moved by the controller, on a floor 24 m square.
class Navigating : public ::testing::Test {
 protected:
  void start_at(Vec3 feet) {
    terrain.emplace(level.bake({session::agent_size(rules)}));
    state = {session::to_millimetres(feet)};
  }

  Vec3 feet() const { return session::to_metres(state.position); }

  /// False once it has arrived, or is lost.
  bool step_toward(Vec3 goal) {
    const std::optional<Steering> input = navigator.toward(*terrain, feet(), state, goal, 0.1F);
    if (!input || (*input == Steering{} && !state.airborne)) return false;
    if ((input->buttons & session::button::interact) != 0) terrain->set_door_open(0, ++presses % 2 == 1);
    state =
        session::step_player(*terrain, *session::controller_rules(rules), state, input->move, input->buttons);
    lowest_y = std::min(lowest_y, feet().y);
    climbing_steps += state.climbing ? 1 : 0;
    return true;
  }

  /// How far from the goal it ends.
  float go_to(Vec3 goal) {
    for (int step = 0; step < 30 * ticks_per_second && step_toward(goal);) ++step;
    return glm::distance(feet(), goal);
  }

  const session::PlayerRules rules{
      .radius = 0.4F, .height = 1.8F, .eye_height = 1.6F, .speed = 5, .movement = session::MovementRules{}};
  testing::LevelBuilder level = testing::LevelBuilder().floor({-12, -12}, {12, 12});
  std::optional<world::Terrain> terrain;
  Navigator navigator{rules, Random(1)};
  movement::State state;
  float lowest_y = INFINITY;
  int climbing_steps = 0;
  int presses = 0;
};

TEST_F(Navigating, JumpsOntoALedgeAndDropsOffAnotherThatItCannotGetBackOnto) {
  level.box({-8, 0, -3}, {-4, 3, 3}).box({4, 0, -3}, {8, 1.2F, 3});
  start_at({-6, 3, 0});
  EXPECT_LT(go_to({6, 1.2F, 0}), 0.2F);
  EXPECT_EQ(lowest_y, 0);
  EXPECT_FALSE(navigator.toward(*terrain, feet(), state, {-6, 3, 0}, 0.1F).has_value());
}

TEST_F(Navigating, LeapsAGap) {
  level.box({-8, 0, -3}, {-0.7F, 3, 3}).box({0.7F, 0, -3}, {8, 3, 3});
  start_at({-6, 3, 0});
  EXPECT_LT(go_to({6, 3, 0}), 0.2F);
  EXPECT_GT(lowest_y, 2.4F);
}

TEST_F(Navigating, GoesRoundAndTriesAgainAfterAMissedLeap) {
  level.box({-6, 0, -3}, {-0.7F, 3, 3}).box({0.7F, 0, -3}, {8, 3, 3}).ramp({-11, 0, 0}, {-6, 3, 0}, 3);
  start_at({-4, 3, 0});
  while (feet().x < -0.1F) ASSERT_TRUE(step_toward({6, 3, 0}));
  state = {.position = {0, 1000, state.position.z}, .airborne = true};  // As the server might say.
  EXPECT_LT(go_to({6, 3, 0}), 0.2F);
  EXPECT_EQ(lowest_y, 0);
}

TEST_F(Navigating, ClimbsALadderBothWays) {
  level.box({0, 0, -3}, {6, 6, 3});
  level.source.links = {{world::LinkKind::ladder, {-0.6F, 0, 0}, {0.8F, 6, 0}, true}};
  start_at({-6, 0, 4});
  EXPECT_LT(go_to({0.8F, 6, 0}), 0.2F);
  EXPECT_GT(std::exchange(climbing_steps, 0), 50);
  ASSERT_TRUE(navigator.cross(*terrain, state, world::LinkKind::ladder, {-0.6F, 0, 0}));
  EXPECT_LT(go_to({-6, 0, 4}), 0.2F);
  EXPECT_GT(climbing_steps, 50);
}

TEST_F(Navigating, OpensADoorWithOnePress) {
  level.box({-12, 0, 0}, {-1, 4, 0.4F}).box({1, 0, 0}, {12, 4, 0.4F});
  level.source.markers.doors = {{.box = {.position = {0, 0, 0.2F}, .size = {2, 4, 0.2F}}}};
  start_at({4, 0, -5});
  EXPECT_LT(go_to({-3, 0, 5}), 0.2F);
  EXPECT_EQ(presses, 1);
}

TEST_F(Navigating, AManoeuvreGetsOverALowSnagAndNoneIsOfferedForWhatIsOutOfReach) {
  start_at({-4, 0, 0});
  ASSERT_TRUE(terrain->add_cover({.size = {0.3F, 1, 24}}).ok());
  ASSERT_FALSE(Manoeuvre::across(*terrain, *session::controller_rules(rules), state, world::LinkKind::leap,
                                 {0, 5, 0}));
  go_to({-0.6F, 0, 0});
  const movement::Rules controller = *session::controller_rules(rules);
  std::optional<Manoeuvre> way = Manoeuvre::past_snag(*terrain, controller, state, {1, 0, 0});
  ASSERT_TRUE(way.has_value());
  while (const std::optional<Steering> input = way->next(controller, state))
    state = session::step_player(*terrain, controller, state, input->move, input->buttons);
  EXPECT_LT(glm::distance(feet(), Vec3(1, 0, 0)), 0.3F);
}

TEST_F(Navigating, ACrouchedBotAimsFromItsLowerEye) {
  level.box({1, 0, -2}, {1.5F, 1.25F, 2});
  start_at({});
  const session::Rules game{.player = rules, .enemies = {{.height = 1.8F}}};
  const pack::Enemy enemy{.position = {8, 0, 0}};
  EXPECT_TRUE(Targeting(game, *terrain, {}).can_hit(enemy, 20));
  EXPECT_FALSE(Targeting(game, *terrain, {}, true).can_hit(enemy, 20));
}

}  // namespace
}  // namespace packraid::netsim
