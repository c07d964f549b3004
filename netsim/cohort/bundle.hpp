#pragma once

#include <vector>

#include "netsim/cohort/job.hpp"
#include "netsim/cohort/take.hpp"
#include "netsim/report/report.hpp"

namespace packraid::netsim {

/// Saves the evidence of a run that did not pass, and notes in its report where it is and how to replay it.
Status leave_bundle(const Job& job, const std::vector<Take>& takes, RunReport& run);

}  // namespace packraid::netsim
