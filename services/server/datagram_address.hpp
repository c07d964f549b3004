#pragma once

#include <string>

#include "services/common/address.hpp"
#include "services/transport/datagram/dtls_port.hpp"

namespace packraid::services {

/// Splits HOST, :PORT or HOST:PORT. What is left out is empty, or 0. Fails with BAD_ADDRESS.
Result<HostAndPort> split_advertised_datagram(const std::string& text);

/// One of a server's ports.
struct PortAddresses {
  std::string bound;       ///< HOST:PORT.
  std::string advertised;  ///< Empty if players are told nothing else.
};

/// What players are told of the datagram port.
Result<OfferedAddress> offered_address(const PortAddresses& datagram, const PortAddresses& grpc);

/// Port 0 takes the number of the gRPC port if that is free, or else any. Returns IP:PORT.
Result<std::string> bind_beside_grpc(DtlsPort& port, const std::string& listen,
                                     const std::string& grpc_bound);

}  // namespace packraid::services
