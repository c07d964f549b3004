#pragma once

#include <chrono>
#include <filesystem>
#include <string>

#include "sim/core/result.hpp"

namespace packraid::services {

/// What a server proves itself with, as PEM.
struct TlsIdentity {
  std::string chain;
  std::string key;
  std::chrono::sys_seconds expires_at;
};

/// Fails with BAD_TLS and the cause, where gRPC would say only that it cannot listen.
Result<TlsIdentity> read_tls_identity(const std::filesystem::path& chain, const std::filesystem::path& key);
/// PEM certificates, of which there is at least one.
Result<std::string> read_certificates(const std::filesystem::path& file);

}  // namespace packraid::services
