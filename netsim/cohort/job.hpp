#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "netsim/link/profile.hpp"

namespace packraid::netsim {

/// What one worker process plays: a scenario with one cohort size, for a range of seeds.
struct Job {
  std::string scenario;  ///< Its file.
  std::string name;
  /// If the game turns out to lack a level or a spawn for it, it is skipped instead of stopping the suite.
  bool may_skip = false;
  int peers = 2;
  std::string link;
  std::string lane = "stream";
  Profile profile;
  std::uint64_t first_seed = 1;
  int seeds = 1;             ///< One on the links with sockets, since a process has one network.
  bool draws_first = false;  ///< Whether the first run gets plots and maps even if it passes.
  std::string level;
  std::string server;
  bool tls = false;
  std::string trusted;
  std::string token;  ///< Made as the job starts, so that it has its whole life ahead.
  std::string program;
  std::string content;
  std::string scratch;  ///< The worker's own folder, where it leaves `runs_file`.
  std::string bundles;

  std::filesystem::path runs_file() const { return std::filesystem::path(scratch) / "runs.json"; }
  /// Instead of that: the reason why nothing could be played, and on the next lines the message.
  std::filesystem::path refusal_file() const { return std::filesystem::path(scratch) / "refusal.txt"; }
};

Status write_job(const std::filesystem::path& file, const Job& job);
Result<Job> read_job(const std::filesystem::path& file);

}  // namespace packraid::netsim
