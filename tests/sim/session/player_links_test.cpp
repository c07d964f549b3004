// Bots and the analysis of reach trust the links of the players' agent, so the controller is driven over
// them.

#include <gtest/gtest.h>

#include "sim/session/input.hpp"
#include "sim/session/movement.hpp"
#include "sim/session/plan.hpp"
#include "tests/sim/world/builder/random_boxes.hpp"
#include "tests/sim/world/terrain/walking.hpp"

namespace packraid::session {
namespace {

PlayerRules jumper(float speed = 5, MovementRules moves = {}) {
  PlayerRules rules{.radius = 0.4F, .height = 1.8F, .eye_height = 1.6F, .speed = speed};
  rules.movement = moves;
  return rules;
}

/// Heads for the far end at walking speed, with one jump at the start of a leap.
::testing::AssertionResult makes(const world::Terrain& terrain, const PlayerRules& player,
                                 const world::Link& link) {
  const movement::Rules rules = controller_rules(player).value();
  movement::State state = step_player(terrain, rules, {to_millimetres(link.from)}, {}, 0);
  for (int step = 0; step < 10 && state.airborne; ++step) state = step_player(terrain, rules, state, {}, 0);
  for (int step = 0; step < 5 * ticks_per_second; ++step) {
    const Vec3 rest = link.to - to_metres(state.position);
    if (!state.airborne && glm::length(flat(rest)) < 0.1F && std::abs(rest.y) < player.movement->step_height)
      return ::testing::AssertionSuccess();
    const bool on_the_ladder = link.kind == world::LinkKind::ladder && std::abs(rest.y) > 0.1F;
    const Vec2 move = on_the_ladder ? glm::normalize(flat(link.to - link.from))
                                    : flat(rest) / (player.speed * seconds_per_tick);
    const bool jumps = step == 0 && link.kind == world::LinkKind::leap;
    state = step_player(terrain, rules, state, move, jumps ? button::jump : 0);
  }
  const auto text = [](Vec3 v) { return ::testing::PrintToString(std::array{v.x, v.y, v.z}); };
  return ::testing::AssertionFailure()
         << "link of kind " << static_cast<int>(link.kind) << " from " << text(link.from) << " to "
         << text(link.to) << " ended at " << text(to_metres(state.position));
}

/// Also drives over every link of the level.
bool player_gets(const testing::LevelBuilder& builder, Vec3 from, Vec3 to) {
  const world::Terrain terrain(builder.bake({agent_size(jumper())}));
  for (const world::Link& link : terrain.level().links(player_agent))
    EXPECT_TRUE(makes(terrain, jumper(), link));
  return terrain.leads_to(player_agent, testing::stand(terrain, from), testing::stand(terrain, to));
}

bool player_crosses(float gap_m, float rise_m) {
  return player_gets(
      testing::LevelBuilder().box({-6, -40, -3}, {0, 0, 3}).box({gap_m, -40, -3}, {9, rise_m, 3}), {-3, 0, 0},
      {6, rise_m, 0});
}

TEST(PlayerLinks, APlayerGetsOntoALedgeAsHighAsAJumpAndAStep) {
  for (const float rise : {-25.0F, -6.0F, -0.7F, 0.7F, 1.0F, 1.3F})
    EXPECT_TRUE(player_crosses(0, rise)) << rise;
  EXPECT_FALSE(player_crosses(0, 1.45F));
}

TEST(PlayerLinks, AHigherLandingMustBeNearer) {
  EXPECT_TRUE(player_crosses(1.6F, 0));
  EXPECT_TRUE(player_crosses(1.6F, -3));
  EXPECT_FALSE(player_crosses(1.6F, 1.2F));
  EXPECT_TRUE(player_crosses(0.4F, 1.2F));
  EXPECT_FALSE(player_crosses(3.5F, 0));
}

TEST(PlayerLinks, ALowCeilingCutsAJumpShort) {
  const auto under = [](float ceiling_m) {
    return testing::LevelBuilder()
        .floor({-6, -3}, {0, 3})
        .floor({1.6F, -3}, {9, 3})
        .box({-6, ceiling_m, -3}, {9, 4, 3});
  };
  EXPECT_TRUE(player_gets(under(3), {-3, 0, 0}, {6, 0, 0}));
  EXPECT_FALSE(player_gets(under(1.95F), {-3, 0, 0}, {6, 0, 0}));
}

TEST(PlayerLinks, APlayerClimbsALadderUpAndDown) {
  testing::LevelBuilder builder = testing::LevelBuilder().floor({0, -3}, {6, 3}).box({-6, -1, -3}, {0, 5, 3});
  builder.source.links = {{world::LinkKind::ladder, {0.45F, 0, 0}, {-0.6F, 5, 0}}};
  EXPECT_TRUE(player_gets(builder, {3, 0, 0}, {-3, 5, 0}));
}

TEST(PlayerLinks, TheControllerMakesEveryLinkOfRandomLevels) {
  const PlayerRules players[] = {jumper(), jumper(3, {.gravity = 10, .jump_height = 1.5F}),
                                 jumper(8, {.step_height = 0.45F, .jump_height = 0.5F}), jumper(2.5F)};
  std::size_t driven = 0;
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    const PlayerRules& player = players[seed % std::size(players)];
    const world::Terrain terrain(testing::RandomBoxes(seed).builder.bake({agent_size(player)}));
    for (const world::Link& link : terrain.level().links(player_agent)) {
      EXPECT_TRUE(makes(terrain, player, link)) << "seed " << seed;
      ++driven;
    }
  }
  EXPECT_GT(driven, 500U);
}

}  // namespace
}  // namespace packraid::session
