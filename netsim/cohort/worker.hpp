#pragma once

#include <filesystem>
#include <vector>

#include "netsim/cohort/job.hpp"
#include "netsim/report/report.hpp"

namespace packraid::netsim {

/// Plays and judges a job's runs. On the packet link, the process must have no other thread yet. Fails only
/// for input that no run could be played with, such as a level that does not bake.
Result<std::vector<RunReport>> play_job(const Job& job);

/// The whole life of a worker process: reads its job, and leaves the runs or the error in its folder.
Status run_worker(const std::filesystem::path& job_file);

}  // namespace packraid::netsim
