#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace packraid::client {

struct GrpcTarget {
  std::string host;  ///< An IPv6 address has no brackets.
  std::uint16_t port = 0;
};

/// Where an address leads that gRPC takes or gives: HOST:PORT, dns:///HOST:PORT, ipv4:… or ipv6:…. Of a
/// list, the first. Empty if it does not lead to an IP address, as unix:PATH does not.
std::optional<GrpcTarget> parse_grpc_target(std::string_view address);

}  // namespace packraid::client
