#pragma once

#include <memory>

#include "client/core/channel.hpp"
#include "netsim/link/path.hpp"
#include "services/common/datagram_port.hpp"

namespace packraid::netsim {

/// Both ends of the datagram lanes on the virtual link. Nothing is encrypted, but a handshake takes the round
/// trips that DTLS takes, and each datagram is as long. Unlike a real port, it is for one thread.
class VirtualDatagrams : public services::DatagramPort {
 public:
  /// `now` is the link's clock, and must outlive it.
  static std::shared_ptr<VirtualDatagrams> make(const Micros& now);

  /// `path` must outlive it.
  virtual std::unique_ptr<client::DatagramSocket> connect(Path& path, const v1::DatagramOffer& offer) = 0;
  /// Delivers what is due in both directions. Returns when there is more, or `Micros::max()`.
  virtual Micros carry() = 0;
};

}  // namespace packraid::netsim
