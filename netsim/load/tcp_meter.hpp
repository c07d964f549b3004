#pragma once

#include <cstdint>
#include <map>

#include "sim/core/result.hpp"

namespace packraid::netsim {

/// What TCP carried: messages with their gRPC, HTTP/2 and TLS framing, without the headers of TCP and IP.
struct TcpBytes {
  std::uint64_t down = 0;
  std::uint64_t up = 0;
};

/// Adds up the kernel's counters for all TCP connections of this process.
class TcpMeter {
 public:
  /// A connection that has closed counts as it was last read, so read just before closing one. Fails with
  /// NO_PROC.
  Result<TcpBytes> read();

 private:
  TcpBytes total_;
  std::map<std::uint64_t, TcpBytes> open_;  ///< By the socket's cookie, which is never used again.
};

}  // namespace packraid::netsim
