#include <numeric>
#include <random>

#include "client/grpc/grpc_target.hpp"
#include "tests/services/transport/datagram/port_fixture.hpp"
#include "wire/dtls/records.hpp"

namespace packraid::testing {
namespace {

using DtlsLane = DtlsPortTest;

std::size_t total_size(const std::vector<std::string>& datagrams) {
  return std::accumulate(datagrams.begin(), datagrams.end(), std::string()).size();
}

/// The record again, cut short, with bits flipped, and noise.
std::vector<std::string> forgeries_of(const std::string& record) {
  std::vector<std::string> forged{record, record + record, std::string(3000, '\x17')};
  for (std::size_t size = 0; size < record.size(); ++size) {
    forged.push_back(record.substr(0, size));
    if (size > 12) {
      std::string& shorter = forged.emplace_back(record.substr(0, size));
      shorter[12] = static_cast<char>(size - 13);
      shorter[7] = 1;  // A sequence number that has not been seen.
    }
    for (const int flip : {1, 2, 3, 0x80}) forged.emplace_back(record)[size] ^= static_cast<char>(flip);
  }
  forged.emplace_back("\x15\xfe\xfd\0\0\0\0\0\0\0\x09\0\x02\x02\x28", 15);  // A fatal alert.
  std::mt19937 random(1);
  for (int i = 0; i < 50; ++i)
    std::ranges::generate(forged.emplace_back(random() % 1400, '\0'), std::ref(random));
  return forged;
}

TEST_F(DtlsLane, CarriesTheLargestPayloadBothWaysInUnder1200BytesAndHidesIt) {
  open_port();
  const UdpRelay& relay = relays.emplace_back(port_number);
  LaneEnds& lane = connect_lane(&relay);
  const std::string largest(wire::max_datagram_payload, 'x');
  exchange(lane, largest);

  EXPECT_THAT(lane.at_server, ::testing::ElementsAre(largest));  // No hello is passed on.
  constexpr std::size_t ipv6_and_udp_headers = 48;
  for (const auto& datagrams : {relay.sent_up, relay.sent_down}) {
    EXPECT_THAT(datagrams,
                ::testing::Contains(::testing::SizeIs(largest.size() + wire::dtls_overhead_bytes)));
    for (const std::string& datagram : datagrams) {
      EXPECT_LT(datagram.size() + ipv6_and_udp_headers, 1200);
      EXPECT_THAT(datagram, ::testing::Not(::testing::AnyOf(::testing::HasSubstr("xxxxxxxx"),
                                                            ::testing::HasSubstr(lane.offer.secret()))));
    }
  }
  run_until(
      [&] { return bytes->up == total_size(relay.sent_up) && bytes->down == total_size(relay.sent_down); });
}

TEST_F(DtlsLane, OnAWildcardEachFamilyIsAnsweredFromTheAddressThatItDialled) {
  open_port({}, "0.0.0.0:0");
  std::vector<std::string> hosts{"127.0.0.1", "127.0.0.2", "localhost"};
  if (must(services::DtlsPort::make())->bind("[::1]:0")) hosts.emplace_back("::1");
  for (const std::string& host : hosts) {
    LaneEnds& lane = offer_lane();
    lane.offer.set_host(host);
    dial(lane);  // Its socket is connected, and so takes nothing from another address.
    run_until([&] { return lane.connected(); });
    exchange(lane, "to " + host);
  }
  for (const LaneEnds& lane : lanes)
    EXPECT_THAT(lane.at_server, ::testing::ElementsAre("to " + lane.offer.host()));
}

TEST_F(DtlsLane, AClientUsesThePortThatItDialledWhenTheOfferSaysSo) {
  open_port();
  const UdpRelay& relay = relays.emplace_back(port_number);
  channel = client::connect(fmt::format("dns:///127.0.0.1:{}", relay.port()));
  LaneEnds& lane = offer_lane();
  lane.offer.set_same_port_as_grpc(true);
  dial(lane);
  run_until([&] { return lane.connected(); });
  EXPECT_FALSE(relay.sent_up.empty());
}

TEST_F(DtlsLane, GarbageReplaysAndForgeriesAreDroppedAtBothEnds) {
  open_port();
  UdpRelay& relay = relays.emplace_back(port_number);
  LaneEnds& lane = connect_lane(&relay);
  exchange(lane, "first");
  const auto first_in = [](const std::vector<std::string>& sent) {
    return *std::ranges::find(sent, wire::dtls_overhead_bytes + 5, &std::string::size);
  };
  std::vector<std::string> up = forgeries_of(first_in(relay.sent_up));
  std::vector<std::string> down = forgeries_of(first_in(relay.sent_down));
  up.insert(up.end(), relay.sent_up.begin(), relay.sent_up.end());  // The whole handshake again.
  down.insert(down.end(), relay.sent_down.begin(), relay.sent_down.end());

  const Rise not_authentic(counted.not_authentic);
  const Rise malformed(counted.malformed);
  for (std::size_t i = 0; i < std::max(up.size(), down.size()); ++i) {
    relay.inject_up(up[i % up.size()]);
    relay.inject_down(down[i % down.size()]);
    if (i % 8 == 0) step();
  }
  exchange(lane, "second");
  EXPECT_THAT(lane.at_server, ::testing::ElementsAre("first", "second"));
  std::erase(lane.at_client, std::string(1, static_cast<char>(wire::DatagramKind::keepalive)));
  EXPECT_THAT(lane.at_client, ::testing::ElementsAre("first", "second"));
  EXPECT_GT(not_authentic(), 100);
  EXPECT_GT(malformed(), 100);
}

TEST_F(DtlsLane, OneThatIsNotReadHoldsOnlyItsLimit) {
  open_port();
  LaneEnds& lane = connect_lane();
  exchange(lane, "settled");
  lane.server_reads = false;
  const Rise dropped(counted.lane_full);
  for (int i = 0; i < 50; ++i) lane.client->send("more");
  run_until([&] { return dropped() == 50 - 32; });
  lane.server_reads = true;
  step();
  exchange(lane, "after");
  EXPECT_EQ(std::ranges::count(lane.at_server, "more"), 32);
}

TEST_F(DtlsLane, OnceDestroyedItsClientReachesNothing) {
  open_port();
  LaneEnds& lane = connect_lane();
  const auto lanes_metric = [&] {
    port->update_metrics();
    return services::metrics_text();
  };
  EXPECT_THAT(lanes_metric(), ::testing::HasSubstr("\npackraid_datagram_lanes 1\n"));
  v1::DatagramOffer another;
  lane.server = port->open_lane(another);
  const Rise dropped(counted.no_lane);
  lane.client->send("too late");
  run_until([&] { return dropped() > 0; });
  EXPECT_TRUE(lane.at_server.empty());
  EXPECT_THAT(lanes_metric(), ::testing::HasSubstr("\npackraid_datagram_lanes 0\n"));
}

TEST_F(DtlsLane, ADatagramBehindAFloodIsReadWithoutAnotherTick) {
  open_port({.socket_buffer_bytes = 200'000});
  LaneEnds& lane = connect_lane();
  exchange(lane, "before");
  const LoopbackSocket flooder;
  const Rise dropped(counted.malformed);
  for (int i = 0; i < 200; ++i) flooder.send("noise", port_number);
  lane.client->send("behind the flood");
  port->receive();  // The only one: it reads 128.
  for (int i = 0; i < 30'000 && lane.at_server.size() < 2; ++i, std::this_thread::sleep_for(1ms)) {
    if (const auto datagram = lane.server->receive()) lane.at_server.emplace_back(*datagram);
  }
  EXPECT_THAT(lane.at_server, ::testing::ElementsAre("before", "behind the flood"));
  EXPECT_EQ(dropped(), 200);
}

TEST_F(DtlsLane, SeveralThreadsTickTheirOwnAtOnce) {
  open_port();
  std::vector<std::shared_ptr<client::Channel>> channels;  // Each is for one thread.
  for (int i = 0; i < 4; ++i) {
    channel = channels.emplace_back(client::connect("127.0.0.1:1"));
    connect_lane();
  }
  const auto echo = [this](LaneEnds& lane) {
    for (int i = 0; i < 100; ++i) {
      const std::string payload = fmt::format("{} of {}", i, lane.offer.secret());
      lane.client->send(payload);
      for (int tries = 0; lane.client->receive() != payload; ++tries, std::this_thread::sleep_for(100us)) {
        ASSERT_LT(tries, 200'000);
        port->receive();
        if (const auto datagram = lane.server->receive()) lane.server->send(*datagram);
        port->flush();
      }
    }
  };
  std::deque<std::jthread> threads;
  for (LaneEnds& lane : lanes) threads.emplace_back(echo, std::ref(lane));
  threads.clear();
  lanes.clear();
}

TEST_F(DtlsLane, AWaitEndsForADatagramButNotAgainAndAgainForOneThatIsLeftUnread) {
  open_port();
  LaneEnds& lane = connect_lane();
  exchange(lane, "settled");
  const std::jthread sender([&] {
    std::this_thread::sleep_for(20ms);
    lane.server->send("news");
    port->flush();
  });
  const Micros start = channel->now();
  channel->wait(60s);
  const Micros woken = channel->now();
  EXPECT_LT(woken - start, 30s);
  channel->wait(50ms);
  EXPECT_GE(channel->now() - woken, 49ms);
  EXPECT_EQ(lane.client->receive(), "news");
}

TEST_F(DtlsLane, AnOfferThatCannotWorkOpensNothing) {
  open_port();
  const v1::DatagramOffer good = offer_lane().offer;
  std::vector<v1::DatagramOffer> bad(3, good);
  bad[0].set_port(0);
  bad[1].set_port(65'536 + port_number);
  bad[2].set_certificate("not PEM");
  for (const v1::DatagramOffer& offer : bad) EXPECT_EQ(channel->open_datagrams(offer), nullptr);
  EXPECT_TRUE(channel->carries_datagrams());
  EXPECT_FALSE(client::connect("unix:/nowhere")->carries_datagrams());
}

TEST(GrpcTarget, EachWayOfWritingOneGivesItsHostAndPort) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"example.com:7400", "example.com 7400"},
      {"example.com", "example.com 443"},
      {"[::1]:7400", "::1 7400"},
      {"dns:///example.com:7400", "example.com 7400"},
      {"dns://192.0.2.1:53/example.com:7400", "example.com 7400"},
      {"dns:example.com:7400", "example.com 7400"},
      {"ipv4:192.0.2.1:7400,192.0.2.2:7401", "192.0.2.1 7400"},
      {"ipv6:%5B::1%5D:7400", "::1 7400"},
      {"ipv6:[fe80::1%25eth0]:7400", "fe80::1%eth0 7400"},
      {"unix:/run/packraid", "none"},
      {"unix-abstract:7400", "none"},
      {"xds:///games", "none"},
      {"example.com:65536", "none"},
      {"", "none"}};
  for (const auto& [address, expected] : cases) {
    const auto target = client::parse_grpc_target(address);
    EXPECT_EQ(target ? fmt::format("{} {}", target->host, target->port) : "none", expected) << address;
  }
}

}  // namespace
}  // namespace packraid::testing
