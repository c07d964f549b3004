#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "client/core/channel.hpp"

namespace packraid::client {

struct TlsSettings {
  std::string trusted;      ///< PEM certificates. Empty for the system's.
  std::string server_name;  ///< That the certificate must have. Empty for the host that is dialled.
  std::string certificate;  ///< The client's own PEM chain, for a server that asks for one.
  std::string private_key;  ///< Its PEM key.
};

/// UDP payload, with what DTLS adds. It is counted on the channel's thread.
struct DatagramBytes {
  std::uint64_t down = 0;
  std::uint64_t up = 0;
};

struct ChannelSettings {
  /// Asked for the bearer token of each call, on the thread that makes it, so a new one takes effect at once.
  std::function<std::string()> token;
  std::optional<TlsSettings> tls;  ///< Empty for plain text.
  /// A silent connection is pinged this often, and given up when a ping goes unanswered for the timeout.
  Millis keepalive_interval{10'000};
  Millis keepalive_timeout{10'000};
  std::shared_ptr<DatagramBytes> datagram_bytes;  ///< If set, counts the traffic of the channel's lanes.
};

/// Stops OpenSSL from freeing its state at exit, when gRPC's threads may still use it, and crash or leak.
/// `connect` does so for TLS. A program that uses OpenSSL before then calls this first.
void keep_openssl_at_exit();

/// A gRPC channel to HOST:PORT with a TCP connection of its own. It connects on the first call.
std::shared_ptr<Channel> connect(const std::string& address, const ChannelSettings& settings = {});

}  // namespace packraid::client
