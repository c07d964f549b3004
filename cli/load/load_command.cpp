#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/connection_options.hpp"
#include "cli/netsim/profile_options.hpp"
#include "cli/raids/table.hpp"
#include "netsim/load/raids.hpp"
#include "netsim/load/sessions.hpp"
#include "netsim/load/watchers.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"

namespace packraid::cli {
namespace {

constexpr double max_load_seconds = 86'400;

template <class Load>
struct LoadOptions {
  std::string server = default_address;
  ConnectionOptions connection;
  bool json = false;
  Load load;
};

/// A count is written without a fraction, and anything else to two places.
nlohmann::ordered_json rounded_figure(double value) {
  if (value == std::floor(value)) return std::llround(value);
  return std::round(value * 100) / 100;
}

void print_load(const netsim::LoadReport& report, bool json) {
  if (json) {
    nlohmann::ordered_json all{{"valid", report.valid()}, {"problems", report.problems}};
    if (!report.lane.empty()) all["lane"] = report.lane;
    for (const auto& [key, value] : report.figures) all[key] = rounded_figure(value);
    fmt::print("{}\n", all.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
    return;
  }
  std::vector<Row> rows{{"Figure", "Value"}};
  if (!report.lane.empty()) rows.push_back({"lane", report.lane});
  for (const auto& [key, value] : report.figures) rows.push_back({key, rounded_figure(value).dump()});
  fmt::print("{}{}\n", as_table(rows), report.valid() ? "valid" : "INVALID: the load was not delivered");
  for (const std::string& problem : report.problems) fmt::print("  {}\n", problem);
}

/// Adds what every load has, and returns the load for its own options to write to.
template <class Load>
Load& add_load_options(const Command& command,
                       Result<netsim::LoadReport> (*run)(const netsim::LoadTarget&, const Load&)) {
  const auto options = std::make_shared<LoadOptions<Load>>();
  command.option("--server", options->server, "HOST:PORT of the server").environment("PACKRAID_SERVER");
  options->connection.add_to(command);
  command.option("--seconds", options->load.seconds, "How long to measure").range(1, max_load_seconds);
  command.flag("--json", options->json, "Print JSON");
  command.on_run([options, run]() -> Result<Exit> {
    const netsim::LoadTarget target{options->server, TRY(options->connection.settings()),
                                    [](const std::string& line) { fmt::print(stderr, "{}\n", line); }};
    const netsim::LoadReport report = TRY(run(target, options->load));
    print_load(report, options->json);
    return report.valid() ? Exit::fine : Exit::check_failed;
  });
  return options->load;
}

void add_session_load(const Command& command) {
  netsim::SessionLoad& load = add_load_options(command, netsim::load_sessions);
  command.option("--sessions", load.sessions, "Sessions at once").range(1, 10'000);
  command.option("--peers", load.peers, "Bots in each, every one on its own connection").range(1, 4);
  command.option("--enemies", load.enemies, "Enemies in each").range(1, 1024);
  add_lane_option(command, load.lane);
  command
      .option("--batch", load.batch,
              "Inputs in a message, of each bot's 30 a second. Default: 2 on the stream, 1 on the lane")
      .range(1, 3);
  command.option("--ramp", load.opened_per_second, "The most sessions to open in a second").range(0.1, 250);
  command.option("--warm-up", load.warm_up_seconds, "Seconds of play before measuring").range(0, 600);
  command
      .option("--churn", load.churn_seconds, "Replace each session, and its connections, after these seconds")
      .range(1, max_load_seconds);
  command.flag("--expect-refusals", load.expect_refusals,
               "Judge only the sessions that the host takes, and count those that it refuses");
  command.option("--seed", load.seed, "Of the sessions and the bots");
}

void add_raid_load(const Command& command) {
  netsim::RaidLoad& load = add_load_options(command, netsim::load_raids);
  command.option("--clients", load.clients, "Callers, each with one call at a time").range(1, 4096);
  command.option("--count", load.count, "Stop after this many dispatches, and not after --seconds")
      .range(1, 100'000'000);
  command.flag("--scatter", load.scatter, "Use random hideout ids, and a random hideout for each dispatch");
  command.flag("--read", load.read, "Read random hideouts, and dispatch nothing");
  command.option("--replica", load.replicas,
                 "HOST:PORT of another replica, to share the clients with --server; may be repeated");
}

void add_watcher_load(const Command& command) {
  netsim::WatcherLoad& load = add_load_options(command, netsim::load_watchers);
  command.option("--watchers", load.watchers, "Streams, each with its own hideout and connection")
      .range(1, 10'000);
  command.option("--idle-watchers", load.idle_watchers, "More streams, which get no events").range(0, 10'000);
  command.option("--rate", load.events_per_second, "Events a second, for all watchers together")
      .range(4, 100'000);
  command.option("--watch-server", load.watch_server, "HOST:PORT of another replica, for the watchers");
  command.flag("--retry", load.retry, "Retry calls and resume streams, as a game does, to time an outage");
}

}  // namespace

void add_load(const Command& program) {
  const Command load = program.subcommand("load", "Load a server, to size a host. Not for a ledger in use");
  add_session_load(load.subcommand("sessions", "Moving, firing bots against packs that stay alive and busy"));
  add_raid_load(load.subcommand("raids", "Durable dispatches, as fast as they are answered"));
  add_watcher_load(load.subcommand("watchers", "Event streams, timed from each deadline to its watcher"));
}

}  // namespace packraid::cli
