#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "client/core/channel.hpp"
#include "client/grpc/connect.hpp"
#include "services/access/gate.hpp"
#include "services/placement/placement_settings.hpp"
#include "services/raid/raid_service.hpp"
#include "services/session/session_host.hpp"
#include "services/transport/grpc/grpc_server.hpp"
#include "services/transport/http/origins.hpp"
#include "services/transport/http/site.hpp"

namespace packraid::services {

class Server;

/// For a host that replicas may place sessions on.
struct FleetHostSettings {
  std::string address;  ///< HOST:PORT at which they reach it. By default that of its gRPC port.
  /// Adds the console's calls, for replicas to relay. Their threads run until the result is destroyed.
  std::function<std::shared_ptr<void>(Router&, const Server&)> add_console_routes;
};

/// The UDP port of the datagram lane.
struct DatagramSettings {
  std::string listen;     ///< HOST:PORT. Port 0 takes the gRPC port's number if that is free, or else any.
  std::string advertise;  ///< HOST, :PORT or HOST:PORT that players are told, if not what they would assume.
};

struct SessionSettings {
  std::filesystem::path content;
  std::filesystem::path recordings;  ///< A folder to record every session in; empty for none.
  /// HOST:PORT, for encounters played live. By default this server, if it runs raids.
  std::string raid_server;
  std::optional<client::TlsSettings> raid_server_tls;
  HostSettings host;
  Millis stuck_after{5000};                   ///< Health fails when no tick has begun for this long.
  std::optional<FleetHostSettings> fleet;     ///< It needs `raid_server`.
  std::optional<DatagramSettings> datagrams;  ///< Empty for no datagram lane.
};

/// The players' port. It has the certificate and the limits of gRPC's.
struct WebSettings {
  std::string listen;        ///< HOST:PORT. Port 0 takes a free one.
  bool or_any_port = false;  ///< Takes a free port if that one is busy.
  OriginRules origins;
};

struct ServerSettings {
  GrpcSettings grpc;
  GateSettings gate;
  std::optional<RaidSettings> raids;           ///< Empty to leave that service out.
  std::optional<SessionSettings> sessions;     ///< Likewise.
  ConnectionSettings connections;              ///< The total is lowered to what the descriptors allow.
  std::optional<WebSettings> web;              ///< Empty for no web port.
  std::optional<PlacementSettings> placement;  ///< Instead of `sessions`: they are played on other hosts.
};

/// The services, with health and reflection, on a gRPC port and a web port. They run on their own threads
/// until it is destroyed.
class Server {
 public:
  static Result<std::unique_ptr<Server>> start(const ServerSettings& settings);
  virtual ~Server() = default;

  /// HOST:PORT, with the port that was bound.
  virtual const std::string& address() const = 0;
  /// The same for the web port. Empty if there is none.
  virtual const std::string& web_address() const = 0;
  /// IP:PORT of the datagram lane's UDP port. Empty if there is none.
  virtual const std::string& datagram_address() const = 0;
  /// Every call that is served, behind the gate, for other transports. They must stop before the server does.
  virtual const Router& router() const = 0;
  virtual Gate& gate() const = 0;
  /// For the other transports to share, since they share the descriptors.
  virtual ConnectionLimits& connections() const = 0;
  /// A connection to itself, for a part of this process that calls as a client does.
  virtual std::shared_ptr<client::Channel> connect_as(Role role, const std::string& subject) const = 0;
  /// Readiness: false unless it is alive and its ledger commits, and while it drains.
  virtual bool healthy() const = 0;
  /// False only if a restart would help: a loop is stuck, or connections cannot be accepted.
  virtual bool alive() const = 0;
  Probes probes() const {
    return {[this] { return healthy(); }, [this] { return alive(); }};
  }
  /// In Prometheus's text format.
  virtual std::string scrape() const = 0;
  /// Both are null on a server that runs no sessions. After a reload, `games` gives another library.
  virtual SessionHost* sessions() const = 0;
  virtual std::shared_ptr<content::GameLibrary> games() const = 0;
  /// On a replica or host of a fleet: the console's calls about sessions, with no gate. Otherwise empty.
  virtual const Router& console_routes() const = 0;
  /// Reloads the content as ReloadContent does, and logs the outcome.
  virtual void reload_content() = 0;
  /// On a server with TLS: new connections get this certificate, and the others go on.
  virtual Status replace_certificate(TlsIdentity identity) = 0;
  /// What new calls to `raid_server`, or from a replica to its hosts, trust.
  virtual void replace_raid_server_tls(client::TlsSettings tls) = 0;

  /// Refuses new sessions from now on. Everything else is served as before.
  virtual void drain() = 0;
  /// After `drain`: whether stopping would cut no game short.
  virtual bool drained() const = 0;
};

}  // namespace packraid::services
