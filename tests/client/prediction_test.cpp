#include "tests/client/obstacle_course.hpp"
#include "tests/client/predicted_play.hpp"

namespace packraid::testing {
namespace {

namespace button = session::button;
using ::testing::Each;
using ::testing::Le;

class AnyPredictedPlay : public PredictedPlay,
                         public ::testing::WithParamInterface<std::tuple<wire::Lane, bool>> {};
INSTANTIATE_TEST_SUITE_P(LaneAndContent, AnyPredictedPlay,
                         ::testing::Combine(::testing::Values(wire::Lane::stream, wire::Lane::datagram),
                                            ::testing::Bool()));

TEST_P(AnyPredictedPlay, NoMoveLadderDoorOrCoverIsEverCorrected) {
  start(obstacle_course_stage(), {std::get<0>(GetParam()), std::get<1>(GetParam())});
  play({.move = {0, -1}}, 1s);
  EXPECT_GT(shown().z, -2.6);
  draw({.move = {0, -1}, .buttons = button::interact});
  play({.move = {0, -1}}, 100ms);
  EXPECT_TRUE(scene.world.doors.at(0).open);
  play({.move = {0, -1}}, 300ms);
  EXPECT_LT(shown().z, -3.8);
  play({.move = {0, 1}}, 500ms);
  play({.buttons = button::interact}, 200ms);
  play({.move = {0, -1}}, 500ms);
  EXPECT_GT(shown().z, -2.6);

  play({.move = {0, 1}}, 480ms);
  play({.move = {1, 0}}, 2s);
  EXPECT_NEAR(shown().y, 3, 0.01);
  play({.move = {0, 1}}, 700ms);
  frolic({-4, 2}, 20s);
  play({}, 2s);

  EXPECT_EQ(count_cues(session::CueKind::door_opened), 1);
  EXPECT_EQ(count_cues(session::CueKind::door_shut), 1);
  using Stance = session::Stance;
  for (const auto stance :
       {&Stance::crouched, &Stance::airborne, &Stance::sprinting, &Stance::dashing, &Stance::climbing})
    EXPECT_TRUE(was_shown(stance));
  EXPECT_GT(corrections.size(), 400);
  EXPECT_THAT(corrections, Each(0));
  EXPECT_EQ(shown(), session::to_metres(on_the_server().motion.value().position));
}

TEST_F(PredictedPlay, AFallOutOfTheLevelAndANewStageBeginAfresh) {
  start(obstacle_course_stage("core") + "core = [0, 0, 4]\n" + obstacle_course_stage(),
        {.has_content = false});
  play({.move = {-1, 0}}, 4500ms);
  play({.move = {0, 0}}, 1s);
  EXPECT_EQ(count_cues(session::CueKind::fell_out), 1);
  EXPECT_EQ(shown().y, 0);
  while (loop->peer().view().stage == 0 && track.size() < 2000)
    draw({.move = Vec2(0, 4) - flat(shown()), .buttons = button::interact | button::jump});
  frolic({-4, 2}, 2s);
  EXPECT_EQ(scene.world.stage, 1);
  EXPECT_THAT(corrections, Each(0));
}

TEST_F(PredictedPlay, OnlyTheBlowThatDownsAClimberIsCorrected) {
  start(
      "player = { shield = 0, health = 1 }\nmovement.climb_speed = 0.3\nrun.start_players = 2\n"
      "enemies.spitter.speed = 0" +
      obstacle_course_stage() + "packs = [{ members = [{ type = 'spitter', at = [-2, 0, -1] }] }]\n" +
      "player_spawns = [[0, 0, 0], [0, 0, -8], [2, 0, -8], [4, 0, -8]]");
  play({.move = {1, 0}}, 4s);
  ASSERT_GT(shown().y, 0.8);
  const Guest& friend_behind_the_wall = host.join(session, host.connect());
  while (!on_the_server().down && track.size() < 2000) draw({});
  ASSERT_TRUE(on_the_server().down && friend_behind_the_wall.playing());
  frolic({0, 0}, 3s);
  EXPECT_EQ(shown().y, 0);
  EXPECT_EQ(count_corrections(), 1);
}

TEST_F(PredictedPlay, ARejoinDelayIsCorrectedOnlyAsItBeginsAndEnds) {
  start("player.health = 100000" + obstacle_course_stage() +
        "packs = [{ members = [{ type = 'crawler', at = [0, 0, 5] }] }]");
  play({}, 1s);
  channel->cut_calls();
  while (loop->peer().rejoins() == 0 && track.size() < 2000) draw({});
  const Vec3 held_at = shown();
  play({.move = {-0.3, 0}}, 1500ms);
  EXPECT_EQ(shown(), held_at);
  play({.move = {-0.3, 0}}, 2s);
  EXPECT_LT(shown().x, held_at.x - 1);
  EXPECT_THAT(count_corrections(), Le(2));
}

TEST_F(PredictedPlay, ATapCountsWheneverItComesAndIsDrawnSmoothly) {
  start(obstacle_course_stage());
  const movement::Rules rules =
      session::controller_rules(must(default_library()->game())->rules.player).value();
  for (int phase = 0; phase < polls_in_a_tick; ++phase) {
    for (const std::uint8_t tapped : {button::jump, button::dash, button::crouch}) {
      const Vec2 way{0, shown().z < 3 ? 0.2 : -0.2};
      track.clear();
      for (int i = 0; i < 9 + phase; ++i) draw({.move = way});
      draw({.move = way, .buttons = tapped});
      for (int i = 0; i < 119 - phase; ++i) draw({.move = way});

      EXPECT_EQ(was_shown(&session::Stance::airborne), tapped == button::jump);
      EXPECT_EQ(was_shown(&session::Stance::dashing), tapped == button::dash);
      EXPECT_EQ(was_shown(&session::Stance::crouched), tapped == button::crouch);
      EXPECT_EQ(scene.stamina < 1, tapped == button::dash);
      for (std::size_t i = 4; i < track.size(); ++i) {
        const Vec3 speed_mm = (track[i].position - track[i - 1].position) * 90'000.0F;
        EXPECT_LE(std::abs(speed_mm.y), rules.jump_speed * 1.02);
        EXPECT_LE(std::abs(speed_mm.z),
                  (tapped == button::dash ? rules.dash_speed : rules.walk_speed / 5) * 1.1);
        EXPECT_GT(speed_mm.z * way.y, 0);
      }
      if (tapped == button::dash) play({}, 2s);
    }
  }
  EXPECT_THAT(corrections, Each(0));
}

TEST_F(PredictedPlay, ANavmeshGameIsPredictedWithNoContentToo) {
  start("movement.enabled = false" + obstacle_course_stage(), {.has_content = false});
  play({.move = {0, -1}}, 1s);
  play({.move = {0, -1}, .buttons = button::interact | button::jump}, 1s);
  EXPECT_LT(shown().z, -6);
  EXPECT_FALSE(on_the_server().motion);
  EXPECT_THAT(corrections, Each(Le(0.05)));
}

TEST(ReleasedPrediction, ItFollowsAFallFromViewsThatHaveNoMotion) {
  const std::string setup =
      obstacle_course_stage() + "player_spawns = [[6, 3, 0], [0, 0, 8], [2, 0, 8], [4, 0, 8]]";
  const auto game = must(default_library()->game(setup));
  SimulatedHost host;
  Guest& guest = host.join(host.create(setup), host.connect());
  client::Prediction prediction(game->rules, game->plan);
  prediction.reconcile(wire::view_of(guest.updates.back().snapshot), Seat{0}, 0);
  for (int burst = 0; burst < 10; ++burst) {
    for (int i = 0; i < 5; ++i) {
      prediction.step(guest.peer.send({.move = {0.3, 0.9}}), {0.3, 0.9});
      host.tick();
    }
    const client::Update& update = guest.updates.at(guest.updates.size() - 2);
    EXPECT_LT(prediction.reconcile(wire::view_of(update.snapshot), Seat{0}, update.last_input).value(), 0.02);
  }
  host.run_for(Ticks{3});
  EXPECT_EQ(guest.position().y, 0);
  EXPECT_LT(glm::distance(prediction.position(), guest.position()), 0.02);
}

}  // namespace
}  // namespace packraid::testing
