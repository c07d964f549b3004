#pragma once

#include <charconv>
#include <cstdint>
#include <string>

#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::services {

struct HostAndPort {
  std::string host;  ///< An IPv6 address has no brackets.
  std::uint16_t port = 0;
};

/// Splits HOST:PORT. Fails with BAD_ADDRESS.
inline Result<HostAndPort> split_address(const std::string& address) {
  if (const std::size_t colon = address.rfind(':'); colon != std::string::npos && colon > 0) {
    const std::size_t bracket = address.front() == '[' && address[colon - 1] == ']' ? 1 : 0;
    HostAndPort parts{address.substr(bracket, colon - 2 * bracket)};
    const char* end = address.data() + address.size();
    const auto [stop, failed] = std::from_chars(address.data() + colon + 1, end, parts.port);
    if (failed == std::errc() && stop == end) return parts;
  }
  return fail("BAD_ADDRESS", "{} is not HOST:PORT, such as 127.0.0.1:7400, with a port up to 65535",
              in_quotes(address));
}

/// HOST:PORT with its host as it was written, and another port.
inline std::string with_port(const std::string& address, int port) {
  return fmt::format("{}:{}", address.substr(0, address.rfind(':')), port);
}

}  // namespace packraid::services
