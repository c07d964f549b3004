#pragma once

#include <gmock/gmock.h>

#include <deque>
#include <thread>

#include "client/grpc/connect.hpp"
#include "packraid/v1/session.pb.h"
#include "services/common/address.hpp"
#include "services/transport/datagram/dtls_port.hpp"
#include "services/transport/datagram/internal/datagram_metrics.hpp"
#include "tests/services/transport/datagram/udp_relay.hpp"
#include "tests/support/results.hpp"

namespace packraid::testing {

using namespace std::chrono_literals;

/// Both ends of one lane, and what each has received.
struct LaneEnds {
  v1::DatagramOffer offer;
  std::unique_ptr<services::DatagramLane> server;
  std::unique_ptr<client::DatagramSocket> client;
  std::vector<std::string> at_server;
  std::vector<std::string> at_client;
  bool server_reads = true;

  bool connected() const { return server->connected() && client->connected(); }
};

/// How much a counter has risen since this was made.
class Rise {
 public:
  explicit Rise(const prometheus::Counter& counter) : counter_(counter), start_(counter.Value()) {}
  int operator()() const { return static_cast<int>(counter_.Value() - start_); }

 private:
  const prometheus::Counter& counter_;
  const double start_;
};

/// A real port, and clients on real sockets. The test's thread stands for the one that ticks.
class DtlsPortTest : public ::testing::Test {
 protected:
  void open_port(const services::DatagramLimits& limits = {}, const std::string& listen = "127.0.0.1:0") {
    port = must(services::DtlsPort::make(limits));
    port_number = must(services::split_address(must(port->bind(listen)))).port;
    port->start({.port = port_number});
  }

  LaneEnds& offer_lane() {
    LaneEnds& lane = lanes.emplace_back();
    lane.server = port->open_lane(lane.offer);
    return lane;
  }

  void dial(LaneEnds& lane, const UdpRelay* through = nullptr) const {
    if (through != nullptr) lane.offer.set_port(through->port());
    lane.client = channel->open_datagrams(lane.offer);
  }

  LaneEnds& connect_lane(const UdpRelay* through = nullptr) {
    LaneEnds& lane = offer_lane();
    dial(lane, through);
    run_until([&] { return lane.connected(); });
    return lane;
  }

  void step() {
    for (UdpRelay& relay : relays) relay.pump();
    port->receive();
    for (LaneEnds& lane : lanes) {
      while (const auto datagram = lane.server_reads ? lane.server->receive() : std::nullopt)
        lane.at_server.emplace_back(*datagram);
      while (const auto datagram = lane.client ? lane.client->receive() : std::nullopt)
        lane.at_client.emplace_back(*datagram);
    }
    port->flush();
    std::this_thread::sleep_for(1ms);
  }

  void run_until(const std::function<bool()>& holds) {
    for (const Micros start = channel->now(); !holds(); step()) {
      if (channel->now() - start > 30s) throw std::runtime_error("the condition never held");
    }
  }

  /// Throws unless a datagram gets through each way.
  void exchange(LaneEnds& lane, const std::string& payload) {
    lane.client->send(payload);
    lane.server->send(payload);
    run_until([&] {
      return std::ranges::count(lane.at_server, payload) == 1 &&
             std::ranges::count(lane.at_client, payload) == 1;
    });
    step();  // For the answer to a hello that was repeated.
  }

  services::DatagramMetrics& counted = services::datagram_metrics();
  std::shared_ptr<services::DtlsPort> port;
  std::uint16_t port_number = 0;
  const std::shared_ptr<client::DatagramBytes> bytes = std::make_shared<client::DatagramBytes>();
  /// It makes no call, so its port is never dialled.
  std::shared_ptr<client::Channel> channel = client::connect("127.0.0.1:1", {.datagram_bytes = bytes});
  std::deque<UdpRelay> relays;
  std::deque<LaneEnds> lanes;
};

}  // namespace packraid::testing
