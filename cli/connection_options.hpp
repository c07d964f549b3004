#pragma once

#include <string>

#include "cli/command.hpp"
#include "client/core/channel.hpp"
#include "client/grpc/connect.hpp"

namespace packraid::cli {

/// The token and TLS options of every command that calls a server.
class ConnectionOptions {
 public:
  /// This must live until the command has run.
  void add_to(const Command& command);
  void add_tls_to(const Command& command);
  Result<client::ChannelSettings> settings() const;

 private:
  Result<std::function<std::string()>> token() const;

  std::string token_file_;
  std::string keys_;
  bool tls_ = false;
  std::string tls_ca_;
};

/// Empty for plain text. Naming certificates to trust is asking for TLS.
Result<std::optional<client::TlsSettings>> tls_settings(bool asked_for, const std::string& trusted_file);

}  // namespace packraid::cli
