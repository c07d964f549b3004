#include "sim/session/movement.hpp"
#include "tests/client/obstacle_course.hpp"
#include "tests/services/session/simulated_host.hpp"

namespace packraid::testing {
namespace {

TEST(OwnMotion, EachPlayerHasItsOwnForTheLastInputWhicheverLaneWins) {
  const auto net = std::make_shared<SimulatedDatagrams>();
  net->up = net->down = {.delay = 40ms, .jitter = 40ms, .loss = 0.2};
  SimulatedHost host({.dev = true, .datagrams = net});
  const std::string setup = obstacle_course_stage();
  const auto game = must(default_library()->game(setup));
  const world::Terrain terrain(game->plan.stages[0].level);
  const v1::CreateSessionReply session = host.create(setup);
  const std::array guests{&host.join(session, host.connect()), &host.join(session, host.connect())};

  std::array<std::vector<movement::State>, 2> after_input;
  for (int seat = 0; seat < 2; ++seat) after_input[seat] = {guests[seat]->updates.at(0).own_motion.value()};
  for (int tick = 0; tick < 400; ++tick) {
    if (tick == 150) net->break_open_lanes();
    for (int seat = 0; seat < 2; ++seat) {
      // It rests in between, when the stream leaves its motion out.
      const bool rests = tick / 40 % 2 == seat;
      const session::Input input{.move = {rests            ? 0
                                          : tick % 40 < 20 ? -0.4
                                                           : 0.4,
                                          0},
                                 .buttons = rests ? std::uint8_t{} : session::button::jump};
      guests[seat]->peer.send(input);
      after_input[seat].push_back(session::step_player(terrain,
                                                       *session::controller_rules(game->rules.player),
                                                       after_input[seat].back(), input.move, input.buttons));
    }
    host.tick();
  }
  for (int seat = 0; seat < 2; ++seat) {
    const std::vector<client::Update>& updates = guests[seat]->updates;
    for (const wire::Lane lane : {wire::Lane::stream, wire::Lane::datagram})
      EXPECT_GT(std::ranges::count(updates, lane, &client::Update::lane), 40);
    for (const client::Update& update : updates)
      ASSERT_EQ(update.own_motion, after_input[seat].at(update.last_input)) << update.snapshot.tick.count();
    for (const session::Player& player : guests[seat]->peer.view().players)
      EXPECT_EQ(player.motion, player.seat.value == seat ? updates.back().own_motion : std::nullopt);
  }
}

}  // namespace
}  // namespace packraid::testing
