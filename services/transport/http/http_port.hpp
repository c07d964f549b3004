#pragma once

#include <memory>
#include <optional>

#include "services/transport/connections/tcp_listener.hpp"
#include "services/transport/connections/tls.hpp"
#include "services/transport/http/site.hpp"

namespace packraid::services {

struct HttpSettings {
  int max_message_bytes = 256 * 1024;
  int max_calls = 20'000;          ///< Open at once on this port. Health is not counted.
  std::optional<TlsIdentity> tls;  ///< Empty for plain text.
  Millis handshake_timeout{5000};  ///< For TLS.
};

/// Serves a site over HTTP/1.1 and WebSocket, from one thread.
class HttpPort {
 public:
  /// `listener` is bound, and not yet started. The routers that `site` names must outlive the port.
  static Result<std::unique_ptr<HttpPort>> start(std::unique_ptr<TcpListener> listener,
                                                 const HttpSettings& settings, Site site);
  /// Ends open calls with SERVER_STOPPING, and gives their clients a second to hear it.
  virtual ~HttpPort() = default;

  virtual int open_calls() const = 0;
  /// For the connections that come next, on a port that was started with TLS.
  virtual Status replace_certificate(const TlsIdentity& identity) = 0;
};

}  // namespace packraid::services
