#pragma once

#include <functional>
#include <memory>

#include "client/core/channel.hpp"
#include "netsim/link/link.hpp"
#include "services/common/datagram_port.hpp"
#include "services/common/router.hpp"

namespace packraid::netsim {

/// Carries calls between clients and a router through the stall model, on a simulated clock and one thread.
/// It carries their datagrams too. The same settings and calls give the same arrivals.
class VirtualLink : public Link {
 public:
  static std::unique_ptr<VirtualLink> make(const LinkSettings& settings);

  /// Puts a server at the far end: its router, and what runs it up to a time and says when to again. With a
  /// null router, the server is gone as if killed: its calls are cut.
  virtual void serve(const services::Router* router, std::function<Micros(Micros)> advance) = 0;
  /// For the server. Null, and channels carry no datagrams, unless the settings name that lane.
  virtual std::shared_ptr<services::DatagramPort> datagram_port() = 0;
  /// The link must outlive its channels. Waiting on one moves the clock.
  virtual std::shared_ptr<client::Channel> connect(int peer) = 0;
  /// A channel with no impairment, which is not measured.
  virtual std::shared_ptr<client::Channel> connect_directly() = 0;

  virtual Micros now() const = 0;
  virtual void run_for(Micros span) = 0;
  virtual int open_calls() const = 0;
};

}  // namespace packraid::netsim
