#include "services/server/server.hpp"

#include <spdlog/spdlog.h>

#include <atomic>
#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>
#include <future>
#include <mutex>

#include "client/core/raid_client.hpp"
#include "content/sessions/game_library.hpp"
#include "services/common/address.hpp"
#include "services/common/content_reloader.hpp"
#include "services/common/health.hpp"
#include "services/common/metrics.hpp"
#include "services/common/reflection.hpp"
#include "services/placement/host_routes.hpp"
#include "services/placement/placement_service.hpp"
#include "services/server/datagram_address.hpp"
#include "services/server/loop.hpp"
#include "services/server/renewable_channel.hpp"
#include "services/session/host_content.hpp"
#include "services/session/recording_folder.hpp"
#include "services/transport/http/http_port.hpp"
#include "services/transport/web/web_site.hpp"
#include "sim/core/try.hpp"
#include "wire/build_id.hpp"
#include "wire/session_messages.hpp"

namespace packraid::services {
namespace {

namespace asio = boost::asio;
using Clock = Loop::Clock;

constexpr std::chrono::seconds housekeeping_interval{1};

Micros micros_of(Clock::time_point time) { return std::chrono::floor<Micros>(time.time_since_epoch()); }

ConnectionSettings within_descriptors(const ServerSettings& settings) {
  constexpr int own_files = 192;  // The ledger, content, gRPC's own, and connections that are closing.
  const bool records = settings.sessions && !settings.sessions->recordings.empty();
  const int fit = connections_that_fit(own_files + (records ? settings.sessions->host.max_sessions : 0));
  ConnectionSettings connections = settings.connections;
  if (fit < connections.max_connections) {
    spdlog::info("max-connections is {}, since the limit on open files allows no more", fit);
    connections.max_connections = fit;
  }
  return connections;
}

/// Where players find a web port that is bound to `bound`, for a server that was not told. It is on the host
/// that is advertised for gRPC, if one is. Empty if the server cannot know its name.
std::string default_web_address(const std::string& bound, const std::string& advertised) {
  const Result<HostAndPort> web = split_address(bound);
  if (!web) return {};
  if (!advertised.empty()) return with_port(advertised, web->port);
  return is_every_interface(bound) ? "" : bound;
}

Result<CheckedContent> read_session_content(const std::filesystem::path& folder, SessionHost& host) {
  const std::shared_ptr<content::GameLibrary> games = TRY(content::GameLibrary::open(folder));
  TRY(bake_for_serving(*games, host.library().get()));
  CheckedContent checked{.mission_count = static_cast<int>(games->missions().size()),
                         .put_in_force = [&host, games] { host.replace_library(games); }};
  for (const content::Problem& warning : games->warnings()) checked.warnings.push_back(describe(warning));
  return checked;
}

std::optional<client::TlsSettings> tls_to_peers(const ServerSettings& settings) {
  if (settings.placement) return settings.placement->tls;
  return settings.sessions ? settings.sessions->raid_server_tls : std::nullopt;
}

class RunningServer final : public Server {
 public:
  explicit RunningServer(ServerSettings settings) : settings_(std::move(settings)) {}

  Status open() {
    auto web_listener = std::make_unique<TcpListener>(*connections_);
    if (settings_.web) TRY(bind_web_port(*web_listener));  // First, since sessions name its address.
    if (settings_.raids) TRY(open_raids(*settings_.raids));
    if (settings_.sessions) TRY(open_sessions(*settings_.sessions));
    if (settings_.placement) open_placement(*settings_.placement);
    for (const char* reason : cut_off_reasons) connections_cut_off(reason);  // So that a rate starts at 0.
    health_.add_routes(routes_);
    add_reflection(routes_);
    guarded_ = TRY(gate_->guard(routes_));
    housekeeping_.emplace([this](Clock::time_point now) {
      health_.notify_watchers();
      gate_->sweep();
      return now + housekeeping_interval;
    });
    GrpcSettings grpc = settings_.grpc;
    grpc.connections = connections_;
    if (grpc.tls) certificate_expiry_ = grpc.tls->expires_at;
    grpc_ = TRY(GrpcServer::start(guarded_, grpc));
    bound_.set_value(grpc_->own_address());
    if (datagrams_) TRY(open_datagram_port(*settings_.sessions->datagrams));
    if (settings_.sessions && settings_.sessions->fleet) join_fleet(*settings_.sessions->fleet);
    return settings_.web ? open_web_port(std::move(web_listener)) : Status();
  }

  const std::string& address() const override { return grpc_->address(); }
  const std::string& web_address() const override { return web_address_; }
  const std::string& datagram_address() const override { return datagram_address_; }
  const Router& router() const override { return guarded_; }
  Gate& gate() const override { return *gate_; }
  ConnectionLimits& connections() const override { return *connections_; }
  bool healthy() const override { return health_.serving("") == true && !grpc_->is_stuck(); }
  bool alive() const override {
    return (!raids_ || raids_->alive()) && (!sessions_ || is_ticking()) &&
           (!placement_ || placement_->alive()) && !grpc_->is_stuck() && connections_->is_accepting();
  }
  SessionHost* sessions() const override { return sessions_.get(); }
  std::shared_ptr<content::GameLibrary> games() const override {
    return sessions_ ? sessions_->library() : nullptr;
  }

  const Router& console_routes() const override { return console_routes_; }

  std::shared_ptr<client::Channel> connect_as(Role role, const std::string& subject) const override {
    return client::connect(own_address_.get(), {.token = gate_->own_tokens(role, subject)});
  }

  std::string scrape() const override {
    set_gauge("packraid_build_info", "Always 1", 1, {{"build", wire::build_id()}});
    set_gauge("packraid_healthy", "0 if the ledger, the session loop, gRPC or a listener is stuck",
              (!raids_ || raids_->healthy()) && (!sessions_ || is_ticking()) && !grpc_->is_stuck() &&
                  connections_->is_accepting());
    set_gauge("packraid_draining", "1 once the server has been asked to stop", draining_);
    set_gauge("packraid_open_calls", "Calls that are open on the gRPC and web ports, streams included",
              grpc_->open_calls() + (web_ ? web_->open_calls() : 0));
    const ConnectionLimits::Tally connections = connections_->tally();
    set_gauge("packraid_connections", "Connections on all ports", connections.open);
    set_gauge("packraid_busy_connections", "Those that carry a call with a token", connections.busy);
    set_gauge("packraid_max_busy_connections", "How many may", connections.max_busy);
    if (settings_.grpc.tls) {
      set_gauge("packraid_certificate_expiry_timestamp_seconds", "When the certificate in use expires",
                to_seconds(certificate_expiry_.load().time_since_epoch()));
    }
    if (raids_) raids_->set_gauges();
    if (datagrams_) datagrams_->update_metrics();
    if (sessions_) {
      const HostTally tally = sessions_->tally();
      set_gauge("packraid_sessions", "Sessions that exist", tally.sessions);
      set_gauge("packraid_seats", "Seats that are taken or held", tally.seats);
      set_gauge("packraid_session_load", "The share of their time that the session threads work", tally.load);
    }
    return metrics_text();
  }

  void reload_content() override {
    const Result<v1::ReloadContentReply> reloaded = reloader_.reload();
    if (!reloaded) return;  // The reloader has logged why.
    for (const std::string& warning : reloaded->warnings()) spdlog::warn("{}", warning);
  }

  Status replace_certificate(TlsIdentity identity) override {
    if (web_) TRY(web_->replace_certificate(identity));
    const std::chrono::sys_seconds expiry = identity.expires_at;
    grpc_->replace_certificate(std::move(identity));
    certificate_expiry_ = expiry;
    return {};
  }

  void replace_raid_server_tls(client::TlsSettings tls) override {
    const std::lock_guard lock(peer_tls_mutex_);
    if (!peer_tls_ || peer_tls_->trusted == tls.trusted) return;
    peer_tls_->trusted = std::move(tls.trusted);
    ++peer_tls_version_;
    spdlog::info("trusted certificates reloaded");
  }

  void drain() override {
    if (sessions_) sessions_->drain();
    draining_ = true;
  }

  bool drained() const override { return !sessions_ || sessions_->tally().drained; }

 private:
  Status bind_web_port(TcpListener& listener) {
    const WebSettings& web = *settings_.web;
    Result<std::string> bound = listener.bind_address(web.listen);
    if (!bound && web.or_any_port) bound = listener.bind_address(with_port(web.listen, 0));
    web_address_ = TRY(bound);
    return {};
  }

  Status open_web_port(std::unique_ptr<TcpListener> listener) {
    const GrpcSettings& grpc = settings_.grpc;
    web_ = TRY(HttpPort::start(std::move(listener),
                               {grpc.max_request_bytes, grpc.max_calls, grpc.tls, grpc.handshake_timeout},
                               web_site(guarded_, settings_.web->origins, probes())));
    return {};
  }

  Status open_datagram_port(const DatagramSettings& settings) {
    datagram_address_ = TRY(bind_beside_grpc(*datagrams_, settings.listen, address()));
    datagrams_->start(TRY(offered_address({datagram_address_, settings.advertise},
                                          {address(), settings_.sessions->host.address})));
    return {};
  }

  Status open_raids(const RaidSettings& settings) {
    raids_ = TRY(RaidService::open(settings));
    raids_->add_routes(routes_);
    reloader_.add_reader([this] { return raids_->read_content(); });
    reloader_.add_route(routes_, client::raid_method("ReloadContent"));
    health_.add_service("packraid.v1.RaidService",
                        [this] { return raids_->healthy() && connections_->is_accepting(); });
    return {};
  }

  Status open_sessions(SessionSettings settings) {
    if (!settings.recordings.empty()) settings.host.record = TRY(record_in_folder(settings.recordings));
    if (settings.host.web_address.empty())
      settings.host.web_address = default_web_address(web_address_, settings.host.address);
    if (settings.datagrams) settings.host.datagrams = datagrams_ = TRY(DtlsPort::make());
    settings.host.in_background = [this](std::function<void()> job) { asio::post(baker_, std::move(job)); };
    settings.host.real_time = [] { return micros_of(Clock::now()); };
    if (raids_ || !settings.raid_server.empty()) {
      settings.host.connect_to_raids = [this] { return connect_to_raids(); };
    } else if (!settings.host.dev) {
      spdlog::warn("there is no raid-server, so no run will be recorded and no reward paid");
    }
    if (settings.fleet) {
      settings.host.fleet = {
          [this] { return listening_ ? fleet_address_ : ""; },
          [] { return std::chrono::floor<Micros>(std::chrono::system_clock::now().time_since_epoch()); },
          [this] { return listening_ ? play_address_ : ""; }};
    }
    const auto games = TRY(content::GameLibrary::open(settings.content));
    for (const content::Problem& warning : games->warnings()) spdlog::warn("{}", describe(warning));
    sessions_ = TRY(SessionHost::open(games, settings.host));
    sessions_->add_routes(routes_);
    if (settings.fleet) add_fleet_host_routes(*settings.fleet);
    reloader_.add_reader([this] { return read_session_content(settings_.sessions->content, *sessions_); });
    reloader_.add_route(routes_, wire::session_method("ReloadSessionContent"));
    session_loop_.emplace(
        [this](Clock::time_point now) { return Clock::time_point(sessions_->advance(micros_of(now))); });
    health_.add_service("packraid.v1.SessionService",
                        [this] { return is_ticking() && !draining_ && connections_->is_accepting(); });
    return {};
  }

  void add_fleet_host_routes(const FleetHostSettings& settings) {
    sessions_->add_fleet_routes(fleet_routes_);
    if (settings.add_console_routes) console_threads_ = settings.add_console_routes(console_routes_, *this);
    add_host_routes(routes_, fleet_routes_, {&routes_, &console_routes_});
  }

  void join_fleet(const FleetHostSettings& settings) {
    fleet_address_ = settings.address.empty() ? address_for_replicas(address()) : settings.address;
    if (!is_every_interface(address())) play_address_ = address();
    listening_ = true;
  }

  void open_placement(const PlacementSettings& settings) {
    const auto connect = [this](const HostAddress& host) { return connect_to_peer(host, placement_subject); };
    placement_ = PlacementService::start(settings, connect,
                                         settings_.raids ? settings_.raids->postgres : std::nullopt);
    placement_->add_routes(routes_);
    placement_->add_console_routes(console_routes_);
    health_.add_service("packraid.v1.SessionService", [this] {
      return placement_->alive() && (!raids_ || raids_->healthy()) && !draining_ &&
             connections_->is_accepting();
    });
  }

  bool is_ticking() const {
    const Millis stuck_after = settings_.sessions->stuck_after;
    return session_loop_->since_last_run() < stuck_after && sessions_->tally().longest_turn < stuck_after;
  }

  std::shared_ptr<client::Channel> connect_to_raids() const {
    const SessionSettings& settings = *settings_.sessions;
    if (settings.raid_server.empty()) return connect_as(Role::service, "sessions");
    return connect_to_peer({settings.raid_server}, "sessions");
  }

  /// From a host to its raid server, or from a replica to a host.
  std::shared_ptr<client::Channel> connect_to_peer(const HostAddress& peer, const char* subject) const {
    const auto connect = [this, peer, subject] {
      const std::lock_guard lock(peer_tls_mutex_);
      std::optional<client::TlsSettings> tls = peer_tls_;
      if (tls && tls->server_name.empty()) tls->server_name = peer.name;
      return client::connect(peer.address, {.token = gate_->service_tokens(subject), .tls = tls});
    };
    return renewable_channel(connect, peer_tls_version_);
  }

  // Each member uses only those above it, and they stop from the bottom up.
  const ServerSettings settings_;
  std::atomic<bool> draining_ = false;
  mutable std::mutex peer_tls_mutex_;
  std::optional<client::TlsSettings> peer_tls_ = tls_to_peers(settings_);
  std::atomic<int> peer_tls_version_ = 0;
  std::atomic<std::chrono::sys_seconds> certificate_expiry_;
  const std::shared_ptr<ConnectionLimits> connections_ =
      std::make_shared<ConnectionLimits>(within_descriptors(settings_));
  const std::unique_ptr<Gate> gate_ = Gate::open(settings_.gate);
  Router routes_;
  Router fleet_routes_;
  Router console_routes_;
  Router guarded_;
  Health health_;
  std::promise<std::string> bound_;
  const std::shared_future<std::string> own_address_ = bound_.get_future();
  std::atomic<bool> listening_ = false;  ///< From then on, the next two are set.
  std::string fleet_address_;
  std::string play_address_;
  std::shared_ptr<DtlsPort> datagrams_;
  std::string datagram_address_;
  std::unique_ptr<RaidService> raids_;
  std::unique_ptr<SessionHost> sessions_;
  std::unique_ptr<PlacementService> placement_;
  ContentReloader reloader_;
  asio::thread_pool baker_{1};
  std::optional<Loop> session_loop_;
  std::optional<Loop> housekeeping_;
  std::unique_ptr<GrpcServer> grpc_;
  std::string web_address_;
  std::unique_ptr<HttpPort> web_;
  std::shared_ptr<void> console_threads_;
};

}  // namespace

Result<std::unique_ptr<Server>> Server::start(const ServerSettings& settings) {
  auto server = std::make_unique<RunningServer>(settings);
  TRY(server->open());
  return {std::move(server)};
}

}  // namespace packraid::services
