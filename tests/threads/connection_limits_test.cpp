#include "services/transport/connections/connection_limits.hpp"

#include <arpa/inet.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <thread>

#include "services/transport/connections/call_limits.hpp"
#include "services/transport/connections/tcp_connection.hpp"
#include "sim/core/random.hpp"

namespace packraid::services {
namespace {

struct FakeConnection final : ClientConnection {
  explicit FakeConnection(std::string address) : from(std::move(address)) {}
  const std::string& network() const override { return from; }
  void cut_off() override { cut = true; }
  bool is_open() const override { return open; }

  std::string from;
  std::atomic<bool> cut = false;
  bool open = true;
  int calls = 0;
};

std::shared_ptr<FakeConnection> connect_from(const std::string& address, ConnectionLimits& limits) {
  auto connection = std::make_shared<FakeConnection>(address);
  limits.admit(connection);
  return connection;
}

TEST(ConnectionLimits, AtTheTotalTheAddressWithMostIdleConnectionsMakesWay) {
  ConnectionLimits limits({.max_connections = 8});
  const auto quiet = connect_from("quiet", limits);
  std::vector<std::shared_ptr<FakeConnection>> flood(100);
  for (auto& connection : flood) connection = connect_from("flood", limits);
  EXPECT_FALSE(quiet->cut);
  for (int i = 0; i < 100; ++i) EXPECT_EQ(flood[i]->cut.load(), i < 93) << i;
}

TEST(ConnectionLimits, AmongEqualAddressesTheLongestIdleMakesWay) {
  ConnectionLimits limits({.max_connections = 2});
  const auto first = connect_from("z", limits);
  const auto second = connect_from("a", limits);
  ASSERT_TRUE(limits.begin_call(*first).ok());
  limits.end_call(*first);
  connect_from("m", limits);
  EXPECT_FALSE(first->cut);
  EXPECT_TRUE(second->cut);
}

TEST(ConnectionLimits, ListenersWaitUntilThoseThatMadeWayHaveClosed) {
  ConnectionLimits limits({.max_idle_per_address = 1});
  std::vector<std::shared_ptr<FakeConnection>> all;
  while (!limits.is_backed_up() && all.size() < 100) all.push_back(connect_from("flood", limits));
  EXPECT_EQ(all.size(), 33);
  all.front()->open = false;
  EXPECT_FALSE(limits.is_backed_up());
}

TEST(ConnectionLimits, InAnyOrderOfEventsTheTotalHoldsAndNoBusyConnectionIsCutOff) {
  ConnectionLimits limits({.max_connections = 16, .max_idle_per_address = 3});
  Random random(11);
  std::vector<std::shared_ptr<FakeConnection>> open;
  int refused = 0;
  for (int step = 0; step < 5000; ++step) {
    open.push_back(connect_from(std::to_string(random.below(4)), limits));
    ASSERT_FALSE(open.back()->cut);
    for (const auto& connection : open) ASSERT_FALSE(connection->cut && connection->calls > 0);
    std::erase_if(open, [](const auto& connection) { return connection->cut.load(); });

    FakeConnection& one = *open[random.below(open.size())];
    if (const auto event = random.below(10); event == 0) {
      limits.forget(one);
      std::erase_if(open, [&](const auto& connection) { return connection.get() == &one; });
    } else if (event < 6 && one.calls > 0) {
      limits.end_call(one);
      --one.calls;
    } else {
      ++(limits.begin_call(one) ? one.calls : refused);
    }
    ASSERT_EQ(limits.tally().open, std::ssize(open));
    ASSERT_EQ(limits.tally().busy, std::ranges::count_if(open, [](const auto& c) { return c->calls > 0; }));
    ASSERT_LE(limits.tally().open, 16);
    ASSERT_LE(limits.tally().busy, 14);
  }
  EXPECT_GT(refused, 0);
}

TEST(ConnectionLimits, PortsOnThreadsOfTheirOwnShareOneTotal) {
  ConnectionLimits limits({.max_connections = 8});
  const auto player = connect_from("port 0", limits);
  ASSERT_TRUE(limits.begin_call(*player).ok());
  const auto serve_port = [&](int port) {
    for (int i = 0; i < 500; ++i) {
      const auto connection = connect_from("port " + std::to_string(port), limits);
      if (limits.begin_call(*connection)) limits.end_call(*connection);
      if (i % 3 == 0) limits.forget(*connection);
      EXPECT_LE(limits.tally().open, 8);
    }
  };
  {
    const std::array ports{std::jthread(serve_port, 0), std::jthread(serve_port, 1),
                           std::jthread(serve_port, 2)};
  }
  EXPECT_FALSE(player->cut);
  EXPECT_EQ(limits.tally().busy, 1);
}

TEST(SlotlessCalls, PastTheTotalTheConnectionThatHoldsMostIsCutOff) {
  SlotlessCalls calls(10);
  FakeConnection greedy("a");
  FakeConnection modest("b");
  for (int i = 0; i < 9; ++i) calls.add(greedy);
  calls.add(modest);
  EXPECT_FALSE(greedy.cut);
  calls.add(modest);
  EXPECT_TRUE(greedy.cut);
  for (int i = 0; i < 9; ++i) calls.remove(greedy);
  for (int i = 0; i < 8; ++i) calls.add(modest);
  EXPECT_FALSE(modest.cut);
  calls.add(modest);
  EXPECT_TRUE(modest.cut);
}

TEST(TcpConnection, AnIpv6SubscriberIsOneAddressAndMappedIpv4IsIpv4) {
  const auto network_of = [](const char* text) {
    sockaddr_storage peer{.ss_family = AF_INET6};
    inet_pton(AF_INET6, text, &reinterpret_cast<sockaddr_in6&>(peer).sin6_addr);
    return TcpConnection(-1, peer).network();
  };
  EXPECT_EQ(network_of("2001:db8:1:2:3:4:5:6"), "2001:db8:1:2::/64");
  EXPECT_EQ(network_of("::ffff:192.0.2.7"), "192.0.2.7");
}

}  // namespace
}  // namespace packraid::services
