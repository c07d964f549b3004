#include "cli/server/serve_options.hpp"

#include "cli/connection_options.hpp"
#include "cli/server/usable_cores.hpp"
#include "client/grpc/connect.hpp"
#include "netsim/link/private_network.hpp"
#include "services/common/address.hpp"
#include "services/server/datagram_address.hpp"
#include "services/transport/http/origins.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"

namespace packraid::cli {
namespace {

constexpr const char* dev_admin_address = "127.0.0.1:7480";
constexpr int dev_web_port = 7410;
constexpr int max_session_threads = 64;

Error beyond_loopback(const std::string& address) {
  return fail("DEV_IS_LOOPBACK_ONLY",
              "--dev asks for no token, so it listens only on loopback, such as {}, and not on {}",
              default_address, in_quotes(address));
}

Result<std::optional<services::TlsIdentity>> identity_for(const ServeOptions& options) {
  if (options.tls_cert.empty() != options.tls_key.empty())
    return fail("BAD_TLS", "--tls-cert and --tls-key go together");
  if (!options.tls_cert.empty())
    return std::optional(TRY(services::read_tls_identity(options.tls_cert, options.tls_key)));
  if (!options.tls) return {std::nullopt};
  return fail("BAD_TLS", "--tls needs --tls-cert and --tls-key");
}

/// Where the admin or the web port listens, given its setting. Empty if it is off.
Result<std::string> optional_port(const std::string& setting, bool dev, const std::string& dev_default) {
  if (setting.empty()) return dev ? dev_default : std::string();
  if (lower_case(setting) == "off") return std::string();
  if (dev && !services::is_loopback(setting)) return beyond_loopback(setting);
  return setting;
}

Result<services::Origin> origin_in(const char* setting, const std::string& text) {
  Result<services::Origin> origin = services::parse_origin(trimmed(text));
  if (!origin) return reworded(origin.error(), "{} {}", setting, origin.error().message);
  return origin;
}

Result<std::optional<services::WebSettings>> web_settings(const ServeOptions& options) {
  services::OriginRules rules{"the web port", "--web-origin", options.dev};
  for (const std::string& text : options.web_origins) {
    if (text == "*") {
      rules.any_origin = true;
    } else {
      rules.origins.push_back(TRY(origin_in("web-origin", text)));
    }
  }
  if (options.dev && rules.any_origin)
    return fail("BAD_SETTINGS", "--dev checks no token, so web-origin * would let any site drive the server");
  // The web port is bound first, and by default must not take a port that was asked for.
  const auto has_that_port = [](const std::string& address) {
    return services::with_port(address, dev_web_port) == address;
  };
  const int port = has_that_port(options.listen) || has_that_port(options.admin) ? 0 : dev_web_port;
  const std::string listen = TRY(optional_port(options.web, options.dev, fmt::format("127.0.0.1:{}", port)));
  if (listen.empty()) return {std::nullopt};
  return {services::WebSettings{listen, options.web.empty(), std::move(rules)}};
}

Result<services::SessionSettings> session_settings(const ServeOptions& options) {
  const std::optional<client::TlsSettings> tls = TRY(tls_settings(options.tls, options.tls_ca));
  services::SessionSettings settings{options.content, options.record, options.raid_server, tls, options.host};
  settings.host.dev = options.dev;
  settings.host.address = options.advertise;
  settings.host.web_address = options.advertise_web;
  return settings;
}

/// Call it once it is known whether the server runs sessions.
Status set_up_datagrams(const ServeOptions& options, services::ServerSettings& server) {
  TRY(services::split_advertised_datagram(options.advertise_datagram));
  if (lower_case(options.datagram) == "off") return {};
  const bool is_given = !options.datagram.empty();
  if (!server.sessions && (is_given || !options.advertise_datagram.empty())) {
    return fail("BAD_SETTINGS", "--{} is for a server that runs sessions, and this one {}",
                is_given ? "datagram" : "advertise-datagram",
                server.placement ? "places them on hosts: give it to those" : "has --only raid");
  }
  if (!is_given && !options.dev && !options.advertise_datagram.empty())
    return fail("BAD_SETTINGS", "--advertise-datagram needs --datagram, such as 0.0.0.0:7400");
  if (!server.sessions || (!is_given && !options.dev)) return {};
  if (is_given) {
    if (const auto parts = services::split_address(options.datagram); !parts)
      return reworded(parts.error(), "datagram: {}", parts.error().message);
    if (options.dev && !services::is_loopback(options.datagram) && !netsim::in_private_network())
      return beyond_loopback(options.datagram);
  }
  server.sessions->datagrams = {is_given ? options.datagram : services::with_port(options.listen, 0),
                                options.advertise_datagram};
  return {};
}

void add_limits(ServeOptions& options, Settings& settings) {
  settings.number("max-message-bytes", options.grpc.max_request_bytes, {1024, 16 << 20},
                  "The largest request");
  settings.number("max-calls", options.grpc.max_calls, {1, 1'000'000}, "Calls open at once on each port");
  settings.number("max-connections", options.connections.max_connections, {8, 1'000'000},
                  "Connections on all ports, as far as the limit on open files allows");
  settings.number("address-connections", options.connections.max_idle_per_address, {1, 1'000'000},
                  "Connections from one address that carry no call with a token");
  settings.number("handshake-timeout", options.handshake_timeout_s, {0.1, 120},
                  "Seconds that a connection gets for TLS, and for the start of HTTP/2");
  settings.number("max-sessions", options.host.max_sessions, {1, 10'000}, "Sessions at once");
  options.host.threads = std::min(usable_cores(), max_session_threads);
  settings.number("session-threads", options.host.threads, {1, max_session_threads},
                  "Threads that tick sessions. By default one for each core that the process may use");
  settings.number("max-load", options.host.max_load, {0.01, 1},
                  "Refuse sessions that would keep the session loop busier than this");
  settings.number("player-sessions", options.host.max_sessions_of_a_player, {1, 10'000},
                  "Sessions at once that one player started");
  settings.number("player-streams", options.limits.player_streams, {1, 1'000'000},
                  "Calls that one player has open");
  settings.number("player-rate", options.limits.player_calls_per_second, {1, 1'000'000},
                  "Calls a second by one player");
  settings.number("player-message-rate", options.limits.player_messages_per_second, {1, 1'000'000},
                  "Messages a second on one of a player's streams");
  settings.number("trusted-rate", options.limits.trusted_calls_per_second, {1, 1'000'000},
                  "Calls a second by one backend, service or operator");
}

}  // namespace

void ServeOptions::add_to(Settings& settings) {
  settings.flag("dev", dev, "Listen on loopback only, ask for no tokens, and accept custom session setups");
  settings.choice("only", only, {"raid", "session"}, "Run one service");
  settings.text("listen", listen, "HOST:PORT for gRPC; port 0 takes a free one");
  settings.text("admin", admin,
                "HOST:PORT for the console, /metrics and the probes, or off. By default 127.0.0.1:7480 with "
                "--dev, else off");
  settings.text("admin-origin", admin_origin,
                "Where browsers open the console, such as https://ops.example.com, if a proxy changes Host");
  settings.text("web", web,
                "HOST:PORT for players with no gRPC: calls by POST and WebSocket; or off. By default "
                "127.0.0.1:7410 with --dev, else off");
  settings.texts("web-origin", web_origins,
                 "Where browsers load a web build that may call the web port, such as "
                 "https://game.example.com, or * for anywhere");
  settings.text(
      "datagram", datagram,
      "HOST:PORT of UDP for players' frames and inputs, or off. Port 0 takes gRPC's number if it is "
      "free. By default that, on loopback, with --dev, else off");
  settings.text("advertise", advertise, "HOST:PORT at which clients are told to play their sessions");
  settings.text("advertise-web", advertise_web, "The same for clients of the web port");
  settings.text(
      "advertise-datagram", advertise_datagram,
      "HOST, :PORT or HOST:PORT to which clients are told to send datagrams. By default the host of "
      "--advertise, or else the one that they dialled, and the port of --datagram");
  settings.text(
      "raid-server", raid_server,
      "With --only session: HOST:PORT of the raid service, for rewards, results and live encounters");
  fleet.add_to(settings);
  agones.add_to(settings);
  settings.path("data", data, "The ledger's folder");
  ledger.add_to(settings);
  settings.path("content", content, "The game's folder; SIGHUP reloads it");
  settings.path("record", record, "Record every session in this folder");
  settings.number("time-scale", time_scale, {services::min_time_scale, services::max_time_scale},
                  "How much faster than real time the raid clock runs");
  settings.number("stop-grace", stop_grace_s, {0, 86'400}, "Seconds that games get to finish after SIGTERM");

  tokens.add_to(settings);
  settings.path("tls-cert", tls_cert,
                "Serve gRPC and the web port over TLS, with this PEM certificate chain; SIGHUP reloads it");
  settings.path("tls-key", tls_key, "Its PEM private key");
  settings.flag("tls", tls, "Insist on a certificate, and call --raid-server over TLS");
  settings.path("tls-ca", tls_ca, "Call --raid-server over TLS, and trust these PEM certificates");

  settings.choice("log-format", log_format, {"text", "json"}, "Of the lines on standard error");
  settings.choice("log-level", log_level, {"debug", "info", "warn", "error"},
                  "info logs changes and refusals; debug every call and session");
  add_limits(*this, settings);
}

Result<services::ServerSettings> ServeOptions::server_settings() const {
  services::ServerSettings settings{.grpc = grpc, .gate = {.limits = limits}, .connections = connections};
  if (dev) settings.connections.max_idle_per_address = connections.max_connections;
  settings.grpc.handshake_timeout = from_seconds<Millis>(handshake_timeout_s);
  TRY(tokens.apply(*this, settings));
  if (dev && !services::is_loopback(listen) && !netsim::in_private_network()) return beyond_loopback(listen);
  settings.grpc.listen = listen;
  settings.grpc.tls = TRY(identity_for(*this));
  settings.web = TRY(web_settings(*this));
  for (const std::string& address : {advertise, advertise_web, raid_server}) {
    if (!address.empty()) TRY(services::split_address(address));
  }
  if (only != "session") settings.raids = {data, content, time_scale};
  if (only != "raid") settings.sessions = TRY(session_settings(*this));
  TRY(ledger.apply(*this, settings));
  TRY(agones.apply(*this, settings));
  TRY(fleet.apply(*this, settings));
  TRY(set_up_datagrams(*this, settings));
  return settings;
}

Result<std::optional<console::ConsoleSettings>> ServeOptions::console_settings() const {
  const std::string address = TRY(optional_port(admin, dev, dev_admin_address));
  if (address.empty()) return {std::nullopt};
  console::ConsoleSettings settings{.listen = address,
                                    .or_any_port = admin.empty(),
                                    .dev = dev,
                                    .max_message_bytes = grpc.max_request_bytes,
                                    .max_calls = grpc.max_calls,
                                    .content = content,
                                    .recordings = record};
  if (!admin_origin.empty()) settings.origins.push_back(TRY(origin_in("admin-origin", admin_origin)));
  return {std::move(settings)};
}

}  // namespace packraid::cli
