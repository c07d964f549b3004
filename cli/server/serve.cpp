#include <spdlog/spdlog.h>

#include <boost/algorithm/string/trim.hpp>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "cli/commands.hpp"
#include "console/server/console.hpp"
#include "console/server/guard.hpp"
#include "content/files/files.hpp"
#include "netsim/link/private_network.hpp"
#include "services/server/server.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "wire/build_id.hpp"

namespace packraid::cli {
namespace {

constexpr const char* dev_admin_address = "127.0.0.1:7480";
constexpr std::size_t most_token_file_bytes = 4096;

struct ServeOptions {
  bool dev = false;
  bool verbose = false;
  std::string only;
  std::string listen = default_address;
  std::string advertise;
  std::string admin;
  std::string admin_token_file;
  std::string data = "packraid-data";
  std::string content = content::shipped("content");
  std::string record;
  std::string raid_server;
  double time_scale = 1;
  int most_sessions = services::HostSettings().most_sessions;
};

Result<services::ServerSettings> settings_from(const ServeOptions& options) {
  if (options.dev && !console::is_loopback(options.listen) && !netsim::in_private_network()) {
    return fail(
        Code::invalid_argument, "DEV_IS_LOOPBACK_ONLY",
        "--dev lets callers read level files, so it listens only on loopback, such as {}, and not on {}",
        default_address, in_quotes(options.listen));
  }
  services::ServerSettings settings{.grpc = {.listen = options.listen}};
  if (options.only != "session") settings.raids = {options.data, options.content, options.time_scale};
  if (options.only != "raid") {
    settings.sessions = {
        options.content,
        options.record,
        options.raid_server,
        {.dev = options.dev, .address = options.advertise, .most_sessions = options.most_sessions}};
  }
  return settings;
}

/// There is no flag for the token itself, since every user of a machine can read its command lines.
Result<std::string> admin_token(const ServeOptions& options) {
  const char* variable = std::getenv("PACKRAID_ADMIN_TOKEN");
  std::string token = variable != nullptr ? variable : "";
  if (!options.admin_token_file.empty())
    token = TRY(content::read_file(options.admin_token_file, most_token_file_bytes));
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  return boost::trim_copy(token.substr(token.starts_with(byte_order_mark) ? byte_order_mark.size() : 0));
}

/// Empty if there is to be no admin port.
Result<std::optional<console::ConsoleSettings>> console_settings_from(const ServeOptions& options) {
  const bool asked_for = !options.admin.empty();
  if (asked_for ? lower_case(options.admin) == "off" : !options.dev) return {std::nullopt};
  console::ConsoleSettings settings{.listen = asked_for ? options.admin : dev_admin_address,
                                    .or_any_port = !asked_for,
                                    .dev = options.dev,
                                    .content = options.content,
                                    .recordings = options.record};
  if (!options.dev) settings.token = TRY(admin_token(options));
  TRY(console::check_access(settings));
  return {std::move(settings)};
}

/// Call before any thread starts, so that none of them is handed these signals.
sigset_t block_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&signals, signal);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return signals;
}

Result<Exit> serve(const ServeOptions& options) {
  if (options.verbose) spdlog::set_level(spdlog::level::debug);
  const services::ServerSettings settings = TRY(settings_from(options));
  const std::optional<console::ConsoleSettings> admin = TRY(console_settings_from(options));
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on file size then fails a write, as a full disk does.
  const sigset_t signals = block_signals();
  const std::unique_ptr<services::Server> server = TRY(services::Server::start(settings));
  const std::unique_ptr<console::Console> console =
      admin ? TRY(console::Console::start(*admin, *server)) : nullptr;
  fmt::print("listening on {}\n", server->address());
  if (console) fmt::print("console at {}\n", console->url());
  std::fflush(stdout);
  spdlog::info("packraid {} is serving {}", wire::build_id(),
               options.only.empty() ? "raids and sessions" : options.only + "s");

  for (int signal = 0; sigwait(&signals, &signal) == 0 && signal == SIGHUP;) server->reload_content();
  spdlog::info("stopping");
  return Exit::fine;
}

}  // namespace

void add_serve(const Command& program) {
  const Command command = program.subcommand("serve", "Run the raid and session services");
  const auto options = std::make_shared<ServeOptions>();
  command.flag("--dev", options->dev, "Listen on loopback only, and accept custom session setups");
  command.option("--only", options->only, "Run one service").one_of({"raid", "session"});
  command.option("--listen", options->listen, "HOST:PORT for gRPC; port 0 takes a free one");
  command.option(
      "--admin", options->admin,
      "HOST:PORT for the console and /healthz, or off. By default 127.0.0.1:7480 with --dev, else off");
  command.option(
      "--admin-token-file", options->admin_token_file,
      "Holds the operator's token, which --admin needs outside --dev; or set PACKRAID_ADMIN_TOKEN");
  command.option("--advertise", options->advertise,
                 "HOST:PORT at which clients are told to play their sessions");
  command.option("--raid-server", options->raid_server,
                 "With --only session: HOST:PORT of the raid service, for encounters played live");
  command.option("--data", options->data, "The ledger's folder");
  command.option("--content", options->content, "The game's folder; SIGHUP reloads its raid content");
  command.option("--record", options->record, "Record every session in this folder");
  command.option("--time-scale", options->time_scale, "How much faster than real time the raid clock runs")
      .range(services::least_time_scale, services::most_time_scale);
  command.option("--max-sessions", options->most_sessions, "Refuse sessions beyond this many")
      .range(1, 10'000);
  command.flag("--verbose", options->verbose, "Log each session, and gRPC's own messages");
  command.on_run([options] { return serve(*options); });
}

}  // namespace packraid::cli
