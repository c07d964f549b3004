#include "client/prediction/play_loop.hpp"

#include <limits>

#include "tests/services/session/party.hpp"

namespace packraid::testing {
namespace {

class Loop : public Party {
 protected:
  Loop() {
    create();
    const auto game = must(default_library()->game(hunted_arena));
    loop.emplace(channel, options(), game->rules, game->plan);
    play_until({}, [] { return true; });
  }

  void play_until(const client::Controls& controls, const std::function<bool()>& holds) {
    run_until([&] {
      const std::optional<client::Scene> scene = loop->poll(controls);
      if (scene) shown = scene->world.player(Seat{0})->position;
      loop->peer().flush();  // Session time runs fast here, so acknowledge at once.
      return scene && holds();
    });
  }

  Vec3 on_the_server() const { return loop->peer().view().player(Seat{0})->position; }

  std::optional<client::PlayLoop> loop;
  Vec3 shown{};
};

TEST_F(Loop, ControlsThatTheServerWouldRefuseDoNotStopThePlayer) {
  const Vec3 spawn = on_the_server();
  const Vec3 no_direction(std::numeric_limits<float>::quiet_NaN());
  play_until({.move = {1, 0}, .aim = no_direction, .weapon = 9},
             [&] { return on_the_server().x > spawn.x + 2; });
  EXPECT_EQ(loop->peer().view().player(Seat{0})->weapon, 0);
}

TEST_F(Loop, PredictionStopsAtCoverAsTheServerDoesAndFollowsAReset) {
  const Vec3 spawn = on_the_server();
  play_until({.aim = {1, 0, 0}, .buttons = session::button::place_cover},
             [&] { return !loop->peer().view().cover.empty(); });
  const float cover_x = loop->peer().view().cover[0].box.position.x;
  const Micros pushed_enough = channel->now() + 1s;
  play_until({.move = {1, 0}}, [&] {
    EXPECT_LT(shown.x, cover_x);
    return channel->now() > pushed_enough && shown.x > spawn.x + 0.5F;
  });
  const Micros last_step_sent = channel->now() + 100ms;
  play_until(
      {}, [&] { return channel->now() > last_step_sent && glm::distance(shown, on_the_server()) < 0.02F; });

  loop->peer().reset();
  play_until({}, [&] { return loop->peer().view().epoch == 2; });
  EXPECT_LT(glm::distance(shown, spawn), 0.02F);
}

}  // namespace
}  // namespace packraid::testing
