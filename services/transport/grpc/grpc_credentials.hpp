#pragma once

#include <grpc/grpc_security.h>
#include <grpcpp/security/server_credentials.h>

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "services/transport/connections/tls.hpp"

// Only grpc_server.cpp includes this.
namespace packraid::services {

/// TLS whose certificate can be replaced for the connections that come next. gRPC offers that only in its C
/// API. It must outlive the server.
class ReplaceableCredentials final : public grpc::ServerCredentials {
 public:
  explicit ReplaceableCredentials(TlsIdentity identity) : next_(std::move(identity)) {}

  void replace(TlsIdentity identity) {
    const std::lock_guard lock(mutex_);
    next_ = std::move(identity);
  }

  void SetAuthMetadataProcessor(const std::shared_ptr<grpc::AuthMetadataProcessor>& /*unused*/) override {}

 private:
  int AddPortToServer(const std::string& address, grpc_server* server) override {
    grpc_server_credentials* credentials = grpc_ssl_server_credentials_create_with_options(
        grpc_ssl_server_credentials_create_options_using_config_fetcher(
            GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE, fetch, this));
    const int port = grpc_server_add_http2_port(server, address.c_str(), credentials);
    grpc_server_credentials_release(credentials);
    return port;
  }

  /// gRPC asks before each handshake.
  static grpc_ssl_certificate_config_reload_status fetch(void* self,
                                                         grpc_ssl_server_certificate_config** config) {
    auto& credentials = *static_cast<ReplaceableCredentials*>(self);
    const std::lock_guard lock(credentials.mutex_);
    const std::optional<TlsIdentity> next = std::exchange(credentials.next_, std::nullopt);
    if (!next) return GRPC_SSL_CERTIFICATE_CONFIG_RELOAD_UNCHANGED;
    const grpc_ssl_pem_key_cert_pair pair{next->key.c_str(), next->chain.c_str()};
    // It aborts without roots for clients' certificates, though it asks for none.
    *config = grpc_ssl_server_certificate_config_create(next->chain.c_str(), &pair, 1);
    return GRPC_SSL_CERTIFICATE_CONFIG_RELOAD_NEW;
  }

  std::mutex mutex_;
  std::optional<TlsIdentity> next_;
};

}  // namespace packraid::services
