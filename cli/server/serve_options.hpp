#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/commands.hpp"
#include "cli/server/agones_options.hpp"
#include "cli/server/fleet_options.hpp"
#include "cli/server/ledger_options.hpp"
#include "cli/server/settings.hpp"
#include "cli/server/token_options.hpp"
#include "console/server/console.hpp"
#include "content/files/files.hpp"
#include "services/server/server.hpp"

namespace packraid::cli {

/// What `serve` is told, as it was written. docs/settings.md explains each.
struct ServeOptions {
  bool dev = false;
  std::string only;
  std::string listen = default_address;
  std::string admin;
  std::string admin_origin;
  std::string web;
  std::vector<std::string> web_origins;
  std::string datagram;
  std::string advertise;
  std::string advertise_web;
  std::string advertise_datagram;
  std::string raid_server;
  std::string data = default_data_folder;
  std::string content = content::shipped("content");
  std::string record;
  double time_scale = 1;
  double stop_grace_s = 20;
  double handshake_timeout_s = to_seconds(services::GrpcSettings().handshake_timeout);

  std::string tls_cert;
  std::string tls_key;
  std::string tls_ca;
  bool tls = false;

  std::string log_format = "text";
  std::string log_level = "info";

  LedgerOptions ledger;
  TokenOptions tokens;
  AgonesOptions agones;
  FleetOptions fleet;

  services::GrpcSettings grpc;
  services::ConnectionSettings connections;
  services::HostSettings host;
  services::CallerLimits limits;

  void add_to(Settings& settings);
  /// Reads the keys and certificates, and refuses what is unsafe or makes no sense together.
  Result<services::ServerSettings> server_settings() const;
  /// Empty if there is to be no admin port.
  Result<std::optional<console::ConsoleSettings>> console_settings() const;
};

}  // namespace packraid::cli
