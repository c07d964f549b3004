#pragma once

#include <vector>

#include "netsim/cohort/job.hpp"
#include "netsim/cohort/session_evidence.hpp"
#include "netsim/report/report.hpp"

namespace packraid::netsim {

/// Saves the evidence and the inputs of a run that did not pass. Notes in its report where they are, and how
/// to replay it and to play it again.
Status write_bundle(const Job& job, const Scenario& scenario, const std::vector<SessionEvidence>& sessions,
                    RunReport& run);

}  // namespace packraid::netsim
