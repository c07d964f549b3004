#pragma once

#include <cstddef>

#include "sim/core/time.hpp"

namespace packraid::services {

/// docs/security.md explains each. An address is an IPv4 address, or an IPv6 /64.
struct DatagramLimits {
  Millis secret_lifetime{10'000};
  Millis handshake_timeout{5000};  ///< From the cookie to the secret.
  int max_handshakes = 512;
  int max_handshakes_per_address = 128;
  int max_handshakes_a_second = 1000;
  int max_handshakes_a_second_per_address = 250;
  std::size_t max_held_datagrams = 32;  ///< For a lane, until it reads them.
  std::size_t max_held_bytes = std::size_t{16} << 10U;
  /// Asked for in each direction: a tick's datagrams of 500 sessions. The system may give much less.
  int socket_buffer_bytes = 4 << 20;
};

}  // namespace packraid::services
