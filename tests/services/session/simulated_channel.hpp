#pragma once

#include <list>
#include <memory>
#include <optional>

#include "client/core/channel.hpp"
#include "services/common/router.hpp"
#include "tests/services/session/simulated_datagrams.hpp"

namespace packraid::testing {

/// Carries calls to a router with no socket, on a clock that the test moves. What a cut holds up arrives
/// when it heals, as over TCP, even if its caller has given up by then.
class SimulatedChannel final : public client::Channel {
 public:
  struct Faults {
    bool requests_cut = false;
    bool replies_cut = false;
    std::optional<Error> refusal;  ///< Ends every new call before the router sees it.
    bool writes_throw = false;     ///< The server's next write throws.
  };

  SimulatedChannel(const services::Router& router, const Micros& clock, services::Caller caller = {})
      : router_(router), clock_(clock), caller_(std::move(caller)) {}
  ~SimulatedChannel() override;

  std::unique_ptr<client::Call> open(const std::string& method, std::optional<Millis> timeout) override;
  void wait(Micros /*most*/) override {}
  Micros now() const override { return clock_; }
  bool carries_datagrams() const override { return datagrams != nullptr; }
  std::unique_ptr<client::DatagramSocket> open_datagrams(const v1::DatagramOffer& offer) override {
    return datagrams->connect(offer, clock_);
  }

  /// Hands the server what the client has sent.
  void deliver();
  /// As a lost connection does: what the client has not read is gone.
  void cut_calls();

  Faults faults;
  std::shared_ptr<SimulatedDatagrams> datagrams;
  int replies_received = 0;

 private:
  class ServerEnd;
  class ClientEnd;

  const services::Router& router_;
  const Micros& clock_;
  services::Caller caller_;
  std::list<std::shared_ptr<ServerEnd>> calls_;
};

}  // namespace packraid::testing
