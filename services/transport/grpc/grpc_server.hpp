#pragma once

#include <memory>
#include <optional>
#include <string>

#include "services/common/router.hpp"
#include "services/transport/connections/connection_limits.hpp"
#include "services/transport/connections/tls.hpp"
#include "sim/core/time.hpp"

namespace packraid::services {

struct GrpcSettings {
  std::string listen = "127.0.0.1:0";  ///< HOST:PORT. Port 0 takes a free one.
  int max_request_bytes = 256 * 1024;
  int max_calls = 20'000;  ///< Open at once, streams included. Health is not counted.
  /// A silent connection is pinged this often, and dropped when a ping goes unanswered for the timeout.
  Millis keepalive_interval{10'000};
  Millis keepalive_timeout{10'000};
  std::optional<TlsIdentity> tls;  ///< Empty for plain text.
  Millis handshake_timeout{5000};  ///< For TLS and the start of HTTP/2.
  /// To share with the process's other ports. By default it has its own.
  std::shared_ptr<ConnectionLimits> connections;
};

/// Serves a router over gRPC, from one completion queue and one thread. An error reaches the
/// client as its status code, the message "REASON: message" and the trailer `packraid-reason`.
class GrpcServer {
 public:
  /// `router` must outlive the server.
  static Result<std::unique_ptr<GrpcServer>> start(const Router& router, const GrpcSettings& settings);
  /// Ends open calls with UNAVAILABLE (SERVER_STOPPING) and closes their listeners.
  virtual ~GrpcServer() = default;

  /// HOST:PORT, with the port that was bound.
  virtual const std::string& address() const = 0;
  /// Where this process reaches the server with no TLS, since it may not go by the certificate's name, and
  /// outside the limits on connections.
  virtual const std::string& own_address() const = 0;
  /// Whether its thread has stopped taking calls, which no gRPC health check could then say.
  virtual bool is_stuck() const = 0;
  virtual int open_calls() const = 0;
  /// For the connections that come next, on a server that was started with TLS.
  virtual void replace_certificate(TlsIdentity identity) = 0;
};

}  // namespace packraid::services
