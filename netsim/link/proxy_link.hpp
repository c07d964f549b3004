#pragma once

#include <memory>
#include <string>

#include "netsim/link/link.hpp"

namespace packraid::netsim {

/// A TCP proxy that delays what it carries by the stall model. Every byte arrives, in order.
/// It also relays UDP between the same two port numbers, and really drops what is lost of that.
class ProxyLink : public Link {
 public:
  /// Both addresses are HOST:PORT. Each peer gets a listener, so with several the port must be 0.
  static Result<std::unique_ptr<ProxyLink>> start(const LinkSettings& settings, const std::string& listen,
                                                  const std::string& to);

  /// What this peer dials, with the port that was bound.
  virtual std::string address(int peer) const = 0;
  /// Sends this peer's UDP to another HOST:PORT, from its next socket on.
  virtual Status relay_datagrams(int peer, const std::string& to) = 0;
};

}  // namespace packraid::netsim
