#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/connection_options.hpp"
#include "cli/levels/level_commands.hpp"
#include "cli/netsim/profile_options.hpp"
#include "netsim/cohort/suite.hpp"
#include "netsim/cohort/worker.hpp"
#include "netsim/scenario/peers.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"

namespace packraid::cli {
namespace {

constexpr int max_seeds = 10'000;
constexpr std::size_t max_announced_runs = 100;

struct CohortOptions {
  netsim::SuiteOptions suite;
  ProfileOptions profile;
  ConnectionOptions connection;
  std::string level;
  std::string start;
  std::string content;
  std::string out;
  std::string worker;
  bool json = false;
};

/// A line for each finished run and, at a terminal, one below them that is kept up to date.
void show_progress(const netsim::Progress& progress) {
  winsize terminal{};
  const bool is_live = ioctl(STDERR_FILENO, TIOCGWINSZ, &terminal) == 0;
  if (is_live) fmt::print(stderr, "\r\033[K");
  const netsim::RunReport* run = progress.just_finished;
  if (run != nullptr && (progress.total <= max_announced_runs || !run->as_intended() ||
                         progress.finished % max_announced_runs == 0)) {
    fmt::print(stderr, "[{}/{}] {} {}{}\n", progress.finished, progress.total, title_of(*run),
               name_of(run->outcome),
               progress.will_retry                    ? "; it will be tried again"
               : run->must_fail && run->as_intended() ? ", as it must"
                                                      : "");
  }
  if (!is_live || progress.playing.empty()) return;
  std::string line =
      fmt::format("{} of {} done, {:.0f} s; playing", progress.finished, progress.total, progress.elapsed_s);
  for (const std::string& one : progress.playing) line += " " + one;
  std::ranges::replace_if(line, [](unsigned char c) { return c < ' '; }, '?');
  fmt::print(stderr, "{}", line.substr(0, std::max<int>(terminal.ws_col, 40) - 1));
}

Result<Exit> run_cohort(CohortOptions& options) {
  if (!options.worker.empty()) {
    TRY(netsim::run_worker(options.worker));
    return Exit::fine;
  }
  if (!options.suite.raid_server.empty() && options.suite.server.empty()) {
    return fail("BAD_CALL", "--raid-server needs --server");
  }
  options.suite.profile = TRY(options.profile.profile());
  if (!options.suite.server.empty()) options.suite.connection = TRY(options.connection.settings());
  if (!options.start.empty() && options.level.empty()) return fail("BAD_CALL", "--start needs --level");
  if (!options.start.empty()) options.suite.start = TRY(parse_point(options.start));
  options.suite.level = options.level;
  options.suite.content = options.content;
  options.suite.out = options.out;
  const netsim::SuiteReport report = TRY(netsim::run_suite(options.suite, show_progress));
  for (const std::string& warning : report.warnings) fmt::print(stderr, "{}\n", warning);
  fmt::print("{}", options.json ? as_json(report) : as_text(report));
  std::fflush(stdout);
  if (!options.out.empty()) fmt::print(stderr, "Reports: {}\n", (options.suite.out / "report.html").string());
  return report.passed() ? Exit::fine : Exit::check_failed;
}

}  // namespace

void add_cohort(const Command& program) {
  const Command command =
      program.subcommand("cohort", "Play scenarios with bots over a lossy link, and judge them");
  const auto options = std::make_shared<CohortOptions>();
  netsim::SuiteOptions& suite = options->suite;
  command.option("--peers", suite.peers, "Cohort sizes").comma_separated().range(1, netsim::max_peers);
  command.option("--link", suite.link, "Default: packet where it is allowed, else proxy")
      .one_of({"packet", "proxy", "virtual"});
  add_lane_option(command, suite.lane);
  command.option("--scenario", suite.scenarios,
                 "A shipped name or a file; may be repeated. Default: all shipped");
  command.option("--level", options->level,
                 "A mesh or level file, for the scenarios that play on any, such as hunt");
  command.option("--start", options->start, "X,Y,Z in that level: play starts on the floor there");
  command.option("--seed", suite.seed, "For the link, the bots and the session");
  command.option("--seeds", suite.seeds, "How many seeds, counting up from --seed").range(1, max_seeds);
  command.option("--out", options->out, "A folder for report.html, report.json, junit.xml and bundles");
  command.flag("--json", options->json, "Print the report as JSON");
  options->profile.add_to(command);
  command.option("--content", options->content, "The game's content folder. Default: the shipped one");
  command.option("--server", suite.server,
                 "HOST:PORT of a deployed stack to play against, through the proxy link");
  command.option("--raid-server", suite.raid_server, "HOST:PORT of its raid service, if that is elsewhere");
  options->connection.add_to(command);
  command.option("--jobs", suite.jobs, "Cohorts side by side. Default: by the number of cores").range(1, 256);
  command.option("--worker", options->worker, "Used by this command to start its own workers");
  command.on_run([options] { return run_cohort(*options); });
}

}  // namespace packraid::cli
