#pragma once

#include <filesystem>

#include "netsim/cohort/job.hpp"
#include "netsim/scenario/scenario.hpp"

namespace packraid::netsim {

/// Copies all that a job's scenario was played with into `bundle`, as scenario.toml, profile.toml and game/.
/// They name no file outside it, so it can be moved.
Status copy_inputs(const Job& job, const Scenario& scenario, const std::filesystem::path& bundle);

}  // namespace packraid::netsim
