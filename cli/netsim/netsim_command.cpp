#include <fstream>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/netsim/profile_options.hpp"
#include "netsim/link/child.hpp"
#include "netsim/link/packet_link.hpp"
#include "netsim/link/proxy_link.hpp"
#include "netsim/link/signals.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"

namespace packraid::cli {
namespace {

using namespace std::chrono_literals;

struct LinkOptions {
  ProfileOptions profile;
  std::uint64_t seed = 0;
  bool json = false;
  std::string listen;
  std::string to;
  std::string datagram_to;
  std::vector<std::string> command;
};

std::shared_ptr<LinkOptions> add_link_options(const Command& command) {
  auto options = std::make_shared<LinkOptions>();
  options->profile.add_to(command);
  command.option("--seed", options->seed, "For the draws of delay and loss. Default: another each time");
  command.flag("--json", options->json, "Print the measurements as JSON");
  return options;
}

Result<netsim::LinkSettings> settings_from(const LinkOptions& options) {
  const std::uint64_t seed = options.seed != 0 ? options.seed : netsim::steady_now().count();
  return netsim::LinkSettings{.profile = TRY(options.profile.profile()), .seed = seed};
}

void print_measured(std::FILE* out, std::string_view link, const netsim::Measured& measured, bool as_json) {
  if (as_json) {
    fmt::print(out, "{}\n", nlohmann::json{{"link", link}, {"measured", measured}}.dump());
    return;
  }
  fmt::print(out, "{} link, as measured: {}\n", link, describe(measured));
  if (measured.starved()) {
    fmt::print(out, "The machine was too busy: the link's timers ran up to {:.0f} ms late.\n",
               measured.timer_late_max_ms);
  }
}

Result<Exit> run_proxy(const LinkOptions& options) {
  const netsim::LinkSettings settings = TRY(settings_from(options));
  const netsim::HeldSignals signals{SIGINT, SIGTERM};
  const auto link = TRY(netsim::ProxyLink::start(settings, options.listen, options.to));
  if (!options.datagram_to.empty()) TRY(link->relay_datagrams(0, options.datagram_to));
  fmt::print(stderr, "listening on {} for {}: {}\n", link->address(0), options.to,
             describe(settings.profile));
  while (signals.wait(1h) == 0) {
  }
  print_measured(stdout, "proxy", link->measured(), options.json);
  return Exit::fine;
}

/// What follows `--`, untouched: CLI11 would split an argument like "[a,b]" into a list.
Result<std::vector<std::string>> command_as_typed(const LinkOptions& options) {
  std::ifstream arguments("/proc/self/cmdline");
  if (!arguments) return fail("NO_PROC", "`netsim exec` reads its command from /proc, which is not mounted");
  std::vector<std::string> command;
  std::string word;
  while (std::getline(arguments, word, '\0') && word != "--") {
  }
  while (std::getline(arguments, word, '\0')) command.push_back(word);
  return command.empty() ? options.command : command;
}

Result<Exit> run_exec(const LinkOptions& options) {
  const netsim::LinkSettings settings = TRY(settings_from(options));
  const std::vector<std::string> command = TRY(command_as_typed(options));
  const netsim::HeldSignals signals{SIGINT, SIGTERM, SIGHUP, SIGCHLD};
  const auto link = TRY(netsim::start_packet_link(settings));
  const auto child = TRY(netsim::Child::start({
      .command = command,
      .environment = {fmt::format("NETSIM_BIND={}", netsim::near_address),
                      "NETSIM_DIAL=" + netsim::far_address(0)},
  }));
  while (!child->status()) {
    if (const int signal = signals.wait(1s); signal != 0 && signal != SIGCHLD) child->signal(signal);
  }
  print_measured(stderr, "packet", link->measured(), options.json);  // Standard output is the command's.
  return static_cast<Exit>(child->wait());
}

}  // namespace

void add_netsim(const Command& program) {
  const Command netsim = program.subcommand("netsim", "Put any program behind a lossy link");

  const Command proxy =
      netsim.subcommand("proxy", "The proxy link, in front of any TCP or UDP server, until interrupted");
  const auto proxy_options = add_link_options(proxy);
  proxy.option("--listen", proxy_options->listen, "HOST:PORT that clients dial").required();
  proxy.option("--to", proxy_options->to, "HOST:PORT of the server").required();
  proxy.option("--datagram-to", proxy_options->datagram_to,
               "HOST:PORT that UDP goes to. Default: that of --to");
  proxy.on_run([proxy_options] { return run_proxy(*proxy_options); });

  const Command exec = netsim.subcommand(
      "exec", "Run a command on the packet link: servers bind $NETSIM_BIND, clients dial $NETSIM_DIAL");
  const auto exec_options = add_link_options(exec);
  exec.option("command", exec_options->command, "The command and its arguments, after --").required();
  exec.on_run([exec_options] { return run_exec(*exec_options); });
}

}  // namespace packraid::cli
