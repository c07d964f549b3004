#pragma once

#include <string>

#include "sim/core/result.hpp"
#include "wire/dtls/dtls_connection.hpp"

namespace packraid::services {

/// A key that never leaves the process, and its certificate, self-signed for the name "packraid".
struct ServerIdentity {
  wire::DtlsContext context;
  std::string certificate;  ///< PEM.
};

Result<ServerIdentity> new_server_identity();

/// For secrets. Throws if the system has no randomness.
std::string secure_random_bytes(std::size_t count);

}  // namespace packraid::services
