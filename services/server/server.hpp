#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "services/common/grpc_server.hpp"
#include "services/raid/raid_service.hpp"
#include "services/session/session_host.hpp"

namespace packraid::services {

struct SessionSettings {
  std::filesystem::path content;
  std::filesystem::path recordings;  ///< A folder to record every session in; empty for none.
  std::string
      raid_server;  ///< HOST:PORT, for encounters played live. By default this server, if it runs raids.
  HostSettings host;
};

struct ServerSettings {
  GrpcSettings grpc;
  std::optional<RaidSettings> raids;        ///< Empty to leave that service out.
  std::optional<SessionSettings> sessions;  ///< Likewise.
};

/// The services, with health and reflection, on one gRPC port. They run on their own threads until it is
/// destroyed.
class Server {
 public:
  static Result<std::unique_ptr<Server>> start(const ServerSettings& settings);
  virtual ~Server() = default;

  /// HOST:PORT, with the port that was bound.
  virtual const std::string& address() const = 0;
  /// Every call that is served, for other transports. They must stop before the server does.
  virtual const Router& router() const = 0;
  virtual bool healthy() const = 0;
  /// Both are null on a server that runs no sessions.
  virtual SessionHost* sessions() const = 0;
  virtual std::shared_ptr<content::GameLibrary> games() const = 0;
  /// Reads the raid content again, and logs the outcome.
  virtual void reload_content() = 0;
};

}  // namespace packraid::services
