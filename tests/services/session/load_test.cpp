#include "services/session/loop_load.hpp"
#include "tests/services/session/party.hpp"

namespace packraid::testing {
namespace {

TEST_F(Party, ALoopThatIsTooBusyRefusesNewSessionsUntilItHasTimeAgain) {
  const auto tick_cost = std::make_shared<Micros>(30ms);
  start({.dev = true, .real_time = [tick_cost, now = Micros()]() mutable { return now += *tick_cost; }});
  for (int i = 0; i < 8; ++i) create();
  const Guest& guest = join();
  run_for(3s);

  v1::CreateSessionRequest another;
  another.set_setup(hunted_arena);
  EXPECT_EQ(reason_of(ask(calls().create_session(another))), "HOST_BUSY");
  const Ticks before = guest.peer.view().tick;
  *tick_cost = 1ms;
  run_for(3s);
  EXPECT_GE(guest.peer.view().tick - before, 2s);
  EXPECT_TRUE(ask(calls().create_session(another)).ok());
}

TEST(LoopLoad, SessionsThatWaitForTheirPlayersArePricedLikeThoseInPlay) {
  services::LoopLoad load;
  for (int tick = 0; tick < 300; ++tick) load.add_tick(10ms, 100);
  EXPECT_NEAR(load.share_with(100), 0.3, 0.01);
  EXPECT_NEAR(load.share_with(300), 0.9, 0.03);
}

}  // namespace
}  // namespace packraid::testing
