#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "client/core/channel.hpp"
#include "client/grpc/connect.hpp"
#include "content/files/files.hpp"
#include "netsim/link/profile.hpp"
#include "netsim/report/report.hpp"
#include "sim/core/vec.hpp"

namespace packraid::netsim {

struct SuiteOptions {
  std::vector<std::string> scenarios;  ///< Shipped names, or files. Empty for all that are shipped.
  std::vector<int> peers{2, 4};
  std::string link;  ///< "packet", "proxy" or "virtual". Empty: packet where it is allowed, else proxy.
  std::string lane = "stream";  ///< Or "datagram".
  Profile profile;
  std::filesystem::path level;    ///< For the scenarios that play on any.
  std::optional<Vec3> start;      ///< Where play starts in that level.
  std::filesystem::path content;  ///< Empty for the shipped game.
  std::uint64_t seed = 1;
  int seeds = 1;
  int jobs = 0;             ///< How many cohorts play side by side. 0 goes by the cores.
  std::string server;       ///< HOST:PORT of a deployed session service, instead of hosts of the suite's own.
  std::string raid_server;  ///< Of the deployed raid service, if it is elsewhere.
  client::ChannelSettings connection;  ///< To those two. Its token must be a backend's or an operator's.
  std::filesystem::path out;  ///< For reports and bundles. Empty: only bundles, in a new temporary folder.
  std::filesystem::path program =
      content::program_path();  ///< packraid, which runs the workers and the hosts.
};

struct Progress {
  std::size_t finished = 0;
  std::size_t total = 0;
  double elapsed_s = 0;
  std::vector<std::string> playing;
  const RunReport* just_finished = nullptr;
  bool will_retry = false;  ///< That run was invalid.
};

/// Plays each scenario with each cohort size and seed, every cohort in a process of its own. Fails before or
/// instead of a verdict only for wrong options or input. `on_progress` may be empty.
Result<SuiteReport> run_suite(const SuiteOptions& options,
                              const std::function<void(const Progress&)>& on_progress = {});

}  // namespace packraid::netsim
