#include "cli/server/usable_cores.hpp"

#include <sched.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <limits>
#include <string>
#include <thread>

namespace packraid::cli {
namespace {

/// Version 2 of cgroups has one file, and version 1 two. No quota is "max" in the one, and -1 in the other.
double cores_in_quota(const std::filesystem::path& group) {
  double quota = 0;
  double period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu/cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu/cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? std::ceil(quota / period) : std::numeric_limits<double>::infinity();
}

std::filesystem::path own_cgroup() {
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (line.starts_with("0::/")) return line.substr(4);
  }
  return {};
}

}  // namespace

int usable_cores() {
  cpu_set_t mask;
  double cores = sched_getaffinity(0, sizeof mask, &mask) == 0
                     ? CPU_COUNT(&mask)
                     : static_cast<int>(std::thread::hardware_concurrency());
  std::filesystem::path group = "/sys/fs/cgroup";
  cores = std::min(cores, cores_in_quota(group));
  for (const std::filesystem::path& part : own_cgroup())
    cores = std::min(cores, cores_in_quota(group /= part));
  return std::max(1, static_cast<int>(cores));
}

}  // namespace packraid::cli
