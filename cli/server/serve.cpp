#include <malloc.h>
#include <spdlog/spdlog.h>

#include <csignal>
#include <cstdio>
#include <utility>

#include "cli/server/serve_options.hpp"
#include "persistence/sqlite/ledger_files.hpp"
#include "services/agones/agones_host.hpp"
#include "services/common/descriptor_limit.hpp"
#include "services/common/logging.hpp"
#include "services/transport/http/origins.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"
#include "wire/build_id.hpp"

namespace packraid::cli {
namespace {

/// Call before any thread starts, so that none of them is handed these signals.
sigset_t block_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&signals, signal);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return signals;
}

/// Assimp reads a mesh through a buffer of 16 MiB. Once glibc has seen one freed, it keeps blocks of that
/// size on the heap, where one or two stay for good. With its thresholds fixed, they go back to the system.
void return_large_blocks_when_freed() {
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, 8 << 20);
}

Status renew_certificate(services::Server& server, const ServeOptions& options) {
  services::TlsIdentity identity = TRY(services::read_tls_identity(options.tls_cert, options.tls_key));
  if (identity.expires_at > std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()))
    return server.replace_certificate(std::move(identity));
  return fail("BAD_TLS", "{} has expired", in_quotes(options.tls_cert));
}

void reload_certificate(services::Server& server, const ServeOptions& options) {
  if (const Status renewed = renew_certificate(server, options); !renewed)
    return spdlog::error("certificate refused; the old one stays in force: {}", renewed.error().message);
  spdlog::info("certificate reloaded");
}

void reload_trusted_certificates(services::Server& server, const ServeOptions& options) {
  Result<std::string> trusted = services::read_certificates(options.tls_ca);
  if (trusted) return server.replace_raid_server_tls({*std::move(trusted)});
  spdlog::error("trusted certificates refused; the old ones stay in force: {}", trusted.error().message);
}

void reload(services::Server& server, const ServeOptions& options) {
  server.reload_content();
  if (!options.tls_cert.empty()) reload_certificate(server, options);
  if (!options.tls_ca.empty()) reload_trusted_certificates(server, options);
}

/// The next of these signals, or -1 if none comes in time.
int next_signal(const sigset_t& signals, Millis patience) {
  const timespec pause{.tv_sec = patience.count() / 1000, .tv_nsec = patience.count() % 1000 * 1'000'000};
  return sigtimedwait(&signals, nullptr, &pause);
}

bool is_stop_signal(int signal) { return signal == SIGINT || signal == SIGTERM; }

enum class StopCause : std::uint8_t { interrupt, terminate, agones };

StopCause serve_until_stopped(services::Server& server, const services::AgonesHost* agones,
                              const ServeOptions& options, const sigset_t& signals) {
  const Millis patience = agones != nullptr ? Millis(100) : std::chrono::hours(1);
  while (agones == nullptr || !agones->should_stop()) {
    const int signal = next_signal(signals, patience);
    if (signal == SIGHUP) reload(server, options);
    if (is_stop_signal(signal)) return signal == SIGINT ? StopCause::interrupt : StopCause::terminate;
  }
  return StopCause::agones;
}

/// A second SIGTERM cuts them short. The first may be yet to come: Kubernetes sends it to a GameServer that
/// is being deleted.
void let_games_finish(services::Server& server, const ServeOptions& options, const sigset_t& signals,
                      bool had_sigterm) {
  const double grace_s = options.stop_grace_s;
  using Clock = std::chrono::steady_clock;
  server.drain();
  spdlog::info("draining: no new sessions, and up to {} s for those being played", grace_s);
  for (const auto deadline = Clock::now() + from_seconds<Millis>(grace_s); !server.drained();) {
    const int signal = next_signal(signals, Millis(20));
    if (signal == SIGHUP) reload(server, options);
    if (signal == SIGINT || (signal == SIGTERM && std::exchange(had_sigterm, true)) ||
        Clock::now() >= deadline)
      return spdlog::warn("the games still being played are cut short");
  }
}

Result<Exit> serve(const ServeOptions& options) {
  const sigset_t signals = block_signals();
  return_large_blocks_when_freed();
  const services::ServerLog log(
      options.log_format == "json" ? services::LogFormat::json : services::LogFormat::text,
      options.log_level);
  const std::optional<services::AgonesHostSettings> on_agones = TRY(options.agones.host_settings(options));
  services::ServerSettings settings = TRY(options.server_settings());
  const std::optional<console::ConsoleSettings> admin = TRY(options.console_settings());
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on file size then fails a write, as a full disk does.
  std::signal(SIGPIPE, SIG_IGN);  // Whoever reads the log may go away.
  services::raise_descriptor_limit();
  persistence::keep_new_files_private();
  const auto pause = [&signals](Millis time) { return !is_stop_signal(next_signal(signals, time)); };
  if (on_agones && !TRY(services::learn_addresses(*on_agones, settings, pause))) return Exit::fine;
  const std::unique_ptr<services::Server> server = TRY(services::Server::start(settings));
  const std::unique_ptr<console::Console> console =
      admin ? TRY(console::Console::start(*admin, *server)) : nullptr;
  fmt::print("listening on {}\n", server->address());
  if (console) fmt::print("console at {}\n", console->url());
  if (settings.web)
    fmt::print("web port at {}://{}\n", settings.grpc.tls ? "https" : "http", server->web_address());
  std::fflush(stdout);
  spdlog::info("packraid {} is serving {}", wire::build_id(),
               options.only.empty() ? "raids and sessions" : options.only + "s");
  if (!server->datagram_address().empty()) spdlog::info("datagrams on UDP {}", server->datagram_address());
  const bool is_exposed = !services::is_loopback(options.listen) ||
                          (settings.web && !services::is_loopback(settings.web->listen));
  if (!options.dev && !settings.grpc.tls && is_exposed)
    spdlog::warn("without --tls-cert, tokens cross the network in plain text");

  const auto agones = on_agones ? std::make_unique<services::AgonesHost>(*on_agones, *server) : nullptr;
  const StopCause cause = serve_until_stopped(*server, agones.get(), options, signals);
  if (cause != StopCause::interrupt)
    let_games_finish(*server, options, signals, cause == StopCause::terminate);
  spdlog::info("stopping");
  return Exit::fine;
}

}  // namespace

void add_serve(const Command& program) {
  const Command command = program.subcommand("serve", "Run the raid and session services");
  const auto options = std::make_shared<ServeOptions>();
  const auto settings = std::make_shared<Settings>(command);
  options->add_to(*settings);
  command.on_run([options, settings]() -> Result<Exit> {
    TRY(settings->read_file());
    return serve(*options);
  });
}

}  // namespace packraid::cli
