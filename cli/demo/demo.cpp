#include <spdlog/spdlog.h>

#include <cstdio>

#include "cli/commands.hpp"
#include "cli/demo/raid_story.hpp"
#include "client/grpc/connect.hpp"
#include "content/files/files.hpp"
#include "content/files/scratch.hpp"
#include "netsim/cohort/suite.hpp"
#include "services/server/server.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"

namespace packraid::cli {
namespace {

constexpr double time_scale = 30;

Status show_a_raid() {
  const content::Scratch data;
  const std::filesystem::path game = content::shipped("content");
  const auto server =
      TRY(services::Server::start({.raids = services::RaidSettings{data.path(), game, time_scale},
                                   .sessions = services::SessionSettings{game}}));
  fmt::print("A raid, as the event streams of {} tell it, at {} times real time:\n\n", server->address(),
             time_scale);
  return tell_raid_story(client::connect(server->address()));
}

Result<bool> show_cohorts() {
  fmt::print("\nCohorts of two and four peers, at 75 ms delay, 15 ms jitter and 1% loss each way:\n\n");
  std::fflush(stdout);
  const netsim::SuiteReport report = TRY(netsim::run_suite({.scenarios = {"cover-loss", "personal-fire"}}));
  fmt::print("{}", as_text(report));
  return report.passed();
}

Result<Exit> demo() {
  spdlog::set_level(spdlog::level::err);
  TRY(show_a_raid());
  return TRY(show_cohorts()) ? Exit::fine : Exit::check_failed;
}

}  // namespace

void add_demo(const Command& program) {
  program.subcommand("demo", "Play a raid, then a two- and a four-peer cohort over a lossy link")
      .on_run(demo);
}

}  // namespace packraid::cli
