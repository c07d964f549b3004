#include "client/core/retry.hpp"

#include <fmt/core.h>

#include <set>

#include "client/core/event_watch.hpp"
#include "client/core/raid_client.hpp"
#include "client/grpc/connect.hpp"
#include "netsim/link/child.hpp"
#include "tests/services/session/party.hpp"
#include "tests/support/scratch.hpp"

namespace packraid::testing {
namespace {

TEST(Backoff, ClientsThatFailWithinAMillisecondReturnOverHalfASecond) {
  std::set<std::int64_t> tenths;
  for (Micros now{}; now < 1ms; now += 10us) {
    client::Backoff backoff;
    EXPECT_LE(backoff.next_attempt(now) - now, client::Backoff::first_pause);
    for (int failure = 0; failure < 10; ++failure) backoff.next_attempt(now);
    tenths.insert((backoff.next_attempt(now) - now) / 100ms);
  }
  EXPECT_THAT(tenths, ::testing::IsSupersetOf({5, 6, 7, 8, 9}));
  EXPECT_GE(*tenths.begin(), 5);
  EXPECT_LE(*tenths.rbegin(), 10);
}

/// The session host behind a real HAProxy, which resets a stream that is silent for a second.
class BehindHaproxy : public Party {
 protected:
  BehindHaproxy() {
    const std::filesystem::path socket = folder_.path() / "socket";
    const std::string config = fmt::format(
        "global\n maxconn 100\nlisten grpc\n mode http\n timeout connect 5s\n timeout client 1s\n"
        " timeout server 1s\n bind unix@{} proto h2\n server packraid {} proto h2\n",
        socket.string(), server->address());
    haproxy_ =
        must(netsim::Child::start({{"/usr/sbin/haproxy", "-db", "-f", folder_.write("conf", config)}}));
    run_until([&] { return std::filesystem::exists(socket); });
    proxied = client::connect("unix:" + socket.string());
  }

  std::shared_ptr<client::Channel> proxied;

 private:
  Scratch folder_;
  std::unique_ptr<netsim::Child> haproxy_;
};

TEST_F(BehindHaproxy, ASeatWhoseStreamIsResetIsRejoinedAndPlaysOn) {
  create();
  Guest& guest = guests.emplace_back(Guest{client::Peer(proxied, options())});
  run_until([&] { return guest.playing(); });
  const Vec3 spawn = guest.position();
  for (; guest.playing(); guest.peer.poll()) proxied->wait(10ms);  // The host is given no ticks.

  ASSERT_FALSE(guest.ended()) << guest.peer.ending()->message;
  run_until([&] {
    guest.peer.send({.move = {1, 0}});
    return guest.position().x > spawn.x + 2;
  });
  EXPECT_GE(guest.peer.rejoins(), 1);
}

TEST(FullServer, AWatchWaitsForRoom) {
  services::Router router;
  router.bidirectional(client::raid_method("WatchEvents"),
                       [](const services::Caller&, std::shared_ptr<services::Stream> stream) {
                         v1::RaidEvent event;
                         event.set_cursor("next");
                         stream->send(event.SerializeAsString());
                         return services::Router::Opened(std::make_unique<services::StreamListener>());
                       });
  const auto server = must(services::GrpcServer::start(router, {.max_calls = 1}));
  const client::RaidClient raids(client::connect(server->address()));
  std::optional holder = raids.watch(client::Feed::all_events, "den", "start");
  ASSERT_TRUE(must(holder->wait(60s)));

  client::EventWatch waiting = raids.watch(client::Feed::all_events, "den", "start");
  while (waiting.resumes() < 2) ASSERT_FALSE(must(waiting.wait(10ms)));
  holder.reset();
  EXPECT_EQ(must(waiting.wait(60s)).value().cursor(), "next");
}

}  // namespace
}  // namespace packraid::testing
