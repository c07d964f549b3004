#include "services/transport/datagram/internal/handshakes.hpp"

#include "services/transport/datagram/internal/server_identity.hpp"
#include "tests/services/transport/datagram/port_fixture.hpp"
#include "wire/dtls/records.hpp"

namespace packraid::testing {
namespace {

using DtlsHandshake = DtlsPortTest;

TEST_F(DtlsHandshake, AServerWithAnotherCertificateIsNeverSentTheSecret) {
  open_port();
  v1::DatagramOffer of_another_server;
  must(services::DtlsPort::make())->open_lane(of_another_server).reset();
  const UdpRelay& relay = relays.emplace_back(port_number);
  LaneEnds& lane = offer_lane();
  lane.offer.set_certificate(of_another_server.certificate());
  const Rise failed(counted.failed);
  dial(lane, &relay);
  run_until([&] { return failed() == 1; });
  lane.client->send("an input");
  step();
  EXPECT_FALSE(lane.client->connected() || lane.server->connected());
  EXPECT_EQ(std::ranges::count_if(relay.sent_up, wire::is_data_record), 0);
}

TEST_F(DtlsHandshake, ASecretThatIsUsedWrongOrWithdrawnOpensNothing) {
  open_port();
  LaneEnds& first = connect_lane();
  v1::DatagramOffer withdrawn;
  port->open_lane(withdrawn).reset();
  const std::string waiting = offer_lane().offer.secret();
  for (const std::string& secret :
       {first.offer.secret(), withdrawn.secret(), waiting.substr(1), waiting + "x"}) {
    const Rise refused(counted.bad_secret);
    LaneEnds& lane = offer_lane();
    lane.offer.set_secret(secret);
    dial(lane);
    run_until([&] { return refused() == 1; });
    EXPECT_FALSE(lane.client->connected());
  }
  EXPECT_EQ(std::ranges::count_if(lanes, [](const LaneEnds& lane) { return lane.server->connected(); }), 1);
  exchange(first, "still the first client's");
}

TEST_F(DtlsHandshake, AnExpiredSecretOpensNothing) {
  open_port({.secret_lifetime = 10ms});
  LaneEnds& lane = offer_lane();
  std::this_thread::sleep_for(20ms);
  const Rise refused(counted.bad_secret);
  dial(lane);
  run_until([&] { return refused() == 1; });
  EXPECT_FALSE(lane.client->connected() || lane.server->connected());
}

TEST_F(DtlsHandshake, AnyOneOfItsDatagramsMayBeLostOrComeTwice) {
  open_port();
  for (std::size_t odd_one = 1; odd_one <= 4; ++odd_one) {
    for (const bool is_up : {true, false}) {
      for (const bool is_lost : {true, false}) {
        UdpRelay& relay = relays.emplace_back(port_number);
        (is_up ? relay.passes_up : relay.passes_down) = [=, &relay](const std::string& datagram) {
          if ((is_up ? relay.sent_up : relay.sent_down).size() != odd_one) return true;
          if (!is_lost) is_up ? relay.inject_up(datagram) : relay.inject_down(datagram);
          return !is_lost;
        };
        dial(offer_lane(), &relay);
      }
    }
  }
  run_until([&] { return std::ranges::all_of(lanes, &LaneEnds::connected); });
  for (LaneEnds& lane : lanes) exchange(lane, "through");
}

TEST_F(DtlsHandshake, AnUnverifiedAddressGetsOneShorterAnswerAndNoHandshake) {
  open_port({.max_handshakes = 1});
  const UdpRelay& relay = relays.emplace_back(port_number);
  connect_lane(&relay);
  const auto with_cookie = std::ranges::max(relay.sent_up, {}, [](const std::string& datagram) {
    return wire::client_hello_random(datagram) ? datagram.size() : 0;
  });
  std::string shortest = relay.sent_up.front().substr(0, 61);  // It ends with its empty cookie.
  shortest[12] = 61 - 13;
  shortest[16] = shortest[24] = 61 - 25;

  std::deque<LoopbackSocket> strangers;
  for (const std::string& hello : {relay.sent_up.front(), with_cookie, shortest}) {
    const LoopbackSocket& stranger = strangers.emplace_back();
    stranger.send(hello, port_number);
    std::optional<LoopbackSocket::Arrival> answer;
    run_until([&] { return (answer = stranger.receive()).has_value(); });
    EXPECT_LT(answer->bytes.size(), hello.size());
  }
  for (const std::string& datagram : relay.sent_up) {
    if (!wire::client_hello_random(datagram)) strangers.front().send(datagram, port_number);
  }
  const Rise refused(counted.refused);
  connect_lane();
  EXPECT_EQ(refused(), 0);  // None of them took the only place.
  const Micros repeats_are_due = channel->now() + 300ms;
  run_until([&] { return channel->now() > repeats_are_due; });
  for (const LoopbackSocket& stranger : strangers) EXPECT_FALSE(stranger.receive());
}

TEST_F(DtlsHandshake, OneFromALanesAddressTakesItOnlyWithASecret) {
  open_port();
  const UdpRelay& relay = relays.emplace_back(port_number);
  LaneEnds& first = connect_lane(&relay);
  const Rise refused(counted.bad_secret);
  LaneEnds& impostor = offer_lane();
  impostor.offer.set_secret("a guess, 16 long");
  dial(impostor, &relay);
  run_until([&] { return refused() == 1; });
  impostor.client.reset();
  first.client->send("brings the relay back to this socket");
  run_until([&] { return !first.at_server.empty(); });
  exchange(first, "undisturbed");

  first.client.reset();
  LaneEnds& second = connect_lane(&relay);
  exchange(second, "on the same port");
  lanes.pop_front();
  exchange(second, "after the first lane has gone");
}

/// Clients that stop after their cookie, on a clock of the test's.
class HandshakeLimits : public ::testing::Test {
 protected:
  void limit(const services::DatagramLimits& limits) {
    handshakes.emplace(identity.context, table, outbox, limits);
  }

  /// Gives the server's answers to the client. Returns the client's last.
  std::string say(const std::string& datagram, const services::UdpAddress& from) {
    handshakes->take({{from}, datagram}, now);
    outbox.take_all(answers);
    last_sent.clear();
    for (std::size_t i = 0; i < answers.size(); ++i) connection->handshake(answers[i].bytes);
    return last_sent;
  }

  std::string hello_with_cookie(const services::UdpAddress& from) {
    connection = wire::DtlsConnection::client(identity.certificate);
    connection->send_through([this](std::string_view datagram) { last_sent = datagram; });
    connection->handshake();
    return say(std::string(last_sent), from);
  }

  /// Whether the server goes on to its certificate, for a client in the `network`th /64.
  bool is_admitted(std::uint8_t network) {
    ++clients;
    const services::UdpAddress from{.ip = {0xfd, 0, 0, 0, 0, 0, 0, network, clients}, .port = clients};
    say(hello_with_cookie(from), from);
    return answers.size() > 0;
  }

  const services::ServerIdentity identity = must(services::new_server_identity());
  services::LaneTable table{{}};
  services::Outbox outbox;
  std::optional<services::Handshakes> handshakes;
  services::Handshakes::Time now = services::Handshakes::Time(1h);
  std::unique_ptr<wire::DtlsConnection> connection;
  std::string last_sent;
  services::DatagramList answers;
  std::uint8_t clients = 0;
};

TEST_F(HandshakeLimits, OneAddressTakesOnlyItsShareUntilItsHandshakesTimeOut) {
  limit({.max_handshakes_per_address = 2});
  EXPECT_TRUE(is_admitted(1) && is_admitted(1));
  EXPECT_FALSE(is_admitted(1));
  EXPECT_TRUE(is_admitted(2));
  handshakes->check_timers(now += 5001ms);
  EXPECT_EQ(handshakes->pending(), 0);
  EXPECT_TRUE(is_admitted(1));
}

TEST_F(HandshakeLimits, WhenAllPlacesAreTakenOneThatHasHadASecondMakesWay) {
  limit({.max_handshakes = 2});
  EXPECT_TRUE(is_admitted(1) && is_admitted(2));
  EXPECT_FALSE(is_admitted(3));
  now += 1s;
  EXPECT_TRUE(is_admitted(3));
  EXPECT_EQ(handshakes->pending(), 2);
}

TEST_F(HandshakeLimits, TheyBeginNoFasterThanTheRates) {
  limit({.max_handshakes_a_second = 3, .max_handshakes_a_second_per_address = 2});
  EXPECT_TRUE(is_admitted(1) && is_admitted(1));
  EXPECT_FALSE(is_admitted(1));
  EXPECT_TRUE(is_admitted(2));
  EXPECT_FALSE(is_admitted(3));
  now += 500ms;
  EXPECT_TRUE(is_admitted(1));
}

TEST_F(HandshakeLimits, ACookieLastsFifteenToThirtySeconds) {
  limit({});
  const services::UdpAddress from{.port = 1};
  const std::string hello = hello_with_cookie(from);
  handshakes->take({{from}, hello}, now + 30s);
  EXPECT_EQ(handshakes->pending(), 0);
  handshakes->take({{from}, hello}, now + 15s);
  EXPECT_EQ(handshakes->pending(), 1);
}

TEST_F(HandshakeLimits, AClientThatKeepsSendingIsGivenUp) {
  limit({});
  const services::UdpAddress from{.port = 1};
  const std::string hello = hello_with_cookie(from);
  for (int i = 0; i <= 64; ++i) handshakes->take({{from}, hello}, now);
  EXPECT_EQ(handshakes->pending(), 1);
  handshakes->take({{from}, hello}, now);
  EXPECT_EQ(handshakes->pending(), 0);
}

}  // namespace
}  // namespace packraid::testing
