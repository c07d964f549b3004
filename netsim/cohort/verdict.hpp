#pragma once

#include <span>
#include <string>
#include <vector>

#include "netsim/cohort/session_evidence.hpp"
#include "netsim/report/report.hpp"

namespace packraid::netsim {

/// Adds the verdicts on the expectations and the rules to `run`, and lists what was passed over. `played`
/// says whether the run got as far as a verdict. Returns each session's trace.
std::vector<Trace> judge_run(const Scenario& scenario, std::span<const SessionEvidence> sessions,
                             content::GameLibrary& library, bool played, RunReport& run);

/// Sets the outcome and its reason. `starvation` is empty if the machine kept time.
void set_outcome(const Status& played, const std::string& starvation, RunReport& run);

}  // namespace packraid::netsim
