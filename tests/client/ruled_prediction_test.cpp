#include "sim/session/movement_keys.hpp"
#include "tests/client/obstacle_course.hpp"
#include "tests/client/predicted_play.hpp"
#include "tests/services/session/ruled_game.hpp"

namespace packraid::testing {
namespace {

using session::GameControls;
using session::MovementNumber;
using ::testing::Each;
using ::testing::Le;

constexpr EntityId own_player{1};

/// The rules come first, since the host needs their library.
class RuledPlay : protected RuledGame,
                  public PredictedPlay,
                  public ::testing::WithParamInterface<wire::Lane> {
 protected:
  RuledPlay()
      : RuledGame("buttons.salute = {}\nkinds.lever.interactive = true\nfields.mood.of = 'player'" +
                  obstacle_course_stage()),
        PredictedPlay(library()) {
    start({}, {.lane = GetParam(), .has_content = GetParam() == wire::Lane::stream, .loss = 0.01});
  }

  void set_movement(std::vector<MovementNumber> numbers, Ticks notice = session::default_movement_notice) {
    in_next_tick([numbers = std::move(numbers), notice](GameControls& game) {
      must(game.set_movement(own_player, numbers, notice));
    });
  }

  float metres_walked_in_a_second(Vec2 way) {
    const Vec3 from = shown();
    play({.move = way}, 1s);
    return glm::distance(from, shown());
  }
};
INSTANTIATE_TEST_SUITE_P(EitherLane, RuledPlay, ::testing::Values(wire::Lane::stream, wire::Lane::datagram));

TEST_P(RuledPlay, AnAnnouncedChangeOfMovementIsNeverCorrected) {
  const Guest& other = host.join(session, host.connect());
  EXPECT_GT(metres_walked_in_a_second({0, 1}), 4);
  set_movement({{"speed", 2}});
  play({.move = {-1, 0}}, 500ms);
  EXPECT_NEAR(metres_walked_in_a_second({0, -1}), 2, 0.05);
  for (int change = 0; change < 12; ++change) {
    set_movement({{"speed", 1.0 + change % 4}, {"gravity", 15.0 + change}, {"stamina", 20.0 * change}});
    frolic({-4, 3}, Millis(100 * change));
  }
  set_movement({});
  play({}, 2s);
  EXPECT_FALSE(on_the_server().own_movement);
  EXPECT_THAT(corrections, Each(0));
  for (const client::Update& update : other.updates) ASSERT_FALSE(update.own_movement);
}

TEST_P(RuledPlay, OneWithNoNoticeIsCorrectedOnce) {
  play({.move = {0, 1}}, 500ms);
  set_movement({{"speed", 1}}, Ticks{});
  play({.move = {0, 1}}, 500ms);
  EXPECT_NEAR(metres_walked_in_a_second({0, 1}), 1, 0.05);
  frolic({-4, 2}, 2s);
  EXPECT_EQ(count_corrections(), 1);
}

TEST_P(RuledPlay, TheLeastAndTheMostOfEveryNumberArePredicted) {
  for (const bool is_most : {false, true}) {
    std::vector<MovementNumber> numbers{{"speed", is_most ? session::max_player_speed : 0}};
    for (const session::MovementKey& key : session::movement_keys) {
      if (!key.fixed) numbers.push_back({key.name, is_most ? key.high : key.low});
    }
    set_movement(numbers);
    play({}, 1s);
    ASSERT_EQ(on_the_server().own_movement.value().rules.walk_speed, is_most ? 30'000 : 0);
    draw({.buttons = session::button::jump});
    play({}, 1500ms);
    // At the wall, which keeps the player in the level.
    for (const std::uint8_t held : {session::button::sprint, session::button::crouch, session::button::dash})
      play({.move = {0, -1}, .buttons = held}, 200ms);
    EXPECT_EQ(shown().z < -2, is_most);
    EXPECT_EQ(was_shown(&session::Stance::airborne), is_most);
  }
  EXPECT_THAT(corrections, Each(0));
}

TEST_P(RuledPlay, ADoorThatIsLockedOrBehindALeverIsNotSwung) {
  const auto push_at_the_door = [&] {
    play({.move = {0, -1}}, 1s);
    play({.move = {0, -1}, .buttons = session::button::interact}, 500ms);
  };
  const EntityId door = scene.world.doors.at(0).id;
  EntityId lever;
  in_next_tick([&](GameControls& game) { must(game.set_door_locked(door, true)); });
  push_at_the_door();
  EXPECT_TRUE(scene.world.doors.at(0).locked);
  in_next_tick([&](GameControls& game) {
    must(game.set_door_locked(door, false));
    lever = must(game.spawn(0, {0.5, 0, -2}, {}));
  });
  push_at_the_door();
  EXPECT_GT(std::ranges::min(track, {}, [](const session::Player& at) { return at.position.z; }).position.z,
            -2.6);
  in_next_tick([&](GameControls& game) { must(game.remove(lever)); });
  push_at_the_door();
  EXPECT_LT(shown().z, -4);
  EXPECT_THAT(corrections, Each(0));
}

TEST_P(RuledPlay, AStunIsCorrectedOnlyAtItsEndsAndAMoveElsewhereOnce) {
  const client::Controls walk{.move = {0, 0.2}};
  play(walk, 500ms);
  in_next_tick([](GameControls& game) { must(game.stun(own_player, 2s)); });
  play(walk, 700ms);
  EXPECT_EQ(metres_walked_in_a_second(walk.move), 0);
  play(walk, 1s);
  EXPECT_GT(metres_walked_in_a_second(walk.move), 0.5);
  EXPECT_THAT(count_corrections(), Le(4));

  corrections.clear();
  in_next_tick([](GameControls& game) { must(game.place(own_player, {-6, 0, -7})); });
  play(walk, 1s);
  EXPECT_NEAR(shown().x, -6, 0.01);
  EXPECT_EQ(count_corrections(), 1);
}

TEST_P(RuledPlay, ATapOfAGamesButtonCountsOnceWheneverItComes) {
  for (int phase = 0; phase < polls_in_a_tick; ++phase) {
    draw({.game_buttons = 1});
    for (int i = 0; i < 30; ++i) draw({});
  }
  loop->poll({.game_buttons = 1});  // In which no time has passed.
  play({}, 1s);
  EXPECT_EQ(std::ranges::count(button_changes, true, &session::event::ButtonChanged::pressed), 4);
  EXPECT_EQ(button_changes.size(), 8);
}

TEST_P(RuledPlay, ThePlayerGoesOnAfterHoldingAnUndeclaredButton) {
  play({.game_buttons = 2}, 3s);
  EXPECT_GT(metres_walked_in_a_second({0, 1}), 4);
  play({}, 500ms);
  EXPECT_GT(on_the_server().position.z, 4);
}

TEST_P(RuledPlay, ThePlayersOwnFieldsAreThoseOfTheLatestFrame) {
  in_each_tick = [](GameControls& game) { must(game.set_field(own_player, 0, game.now().count())); };
  play({}, 1s);
  EXPECT_EQ(scene.world.field(own_player, 0), loop->peer().view().tick.count());
}

}  // namespace
}  // namespace packraid::testing
