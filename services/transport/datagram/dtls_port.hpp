#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "services/common/datagram_port.hpp"
#include "services/transport/datagram/datagram_limits.hpp"
#include "sim/core/result.hpp"

namespace packraid::services {

/// Where players are told to send their datagrams: the fields of a `DatagramOffer`.
struct OfferedAddress {
  std::string host;
  std::uint16_t port = 0;
  bool same_port_as_grpc = false;
};

/// The datagram lane's port: DTLS 1.2 on one UDP socket, with a certificate of its own making. Handshakes run
/// on its own thread. It is opened in steps, since sessions need it before the gRPC port has a number.
class DtlsPort : public DatagramPort {
 public:
  /// Fails with BAD_TLS if OpenSSL is set up to refuse what the lane needs.
  static Result<std::shared_ptr<DtlsPort>> make(const DatagramLimits& limits = {});

  /// Takes HOST:PORT, where either wildcard stands for both, and returns IP:PORT as it was bound. Fails with
  /// BAD_ADDRESS or CANNOT_LISTEN, and may then be tried again.
  virtual Result<std::string> bind(const std::string& address) = 0;
  /// Once, after `bind`. Until then nothing is read, and offers name no port.
  virtual void start(OfferedAddress offered) = 0;

  /// Before a scrape.
  virtual void update_metrics() = 0;
};

}  // namespace packraid::services
