#pragma once

#include <cstdint>
#include <string>

#include "sim/core/result.hpp"

namespace packraid::services {

struct HostAndPort {
  std::string host;  ///< An IPv6 address has no brackets.
  std::uint16_t port = 0;
};

/// Splits HOST:PORT. Fails with BAD_ADDRESS.
Result<HostAndPort> split_address(const std::string& address);

/// HOST:PORT with its host as it was written, and another port.
std::string with_port(const std::string& address, int port);

}  // namespace packraid::services
