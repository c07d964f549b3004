#pragma once

#include "netsim/cohort/cohort.hpp"
#include "netsim/cohort/session_evidence.hpp"
#include "netsim/report/report.hpp"

// A cohort's raids, before and after its script.
namespace packraid::netsim {

/// Gives each peer a new hideout, and has it follow the three streams of them all. Returns how many times
/// slower the host's raid clock runs than that of a host of the cohort's own.
Result<double> begin_raids(Cohort& cohort);

/// Compares the events that each peer got with the host's log, read beside the link, and the outcome of each
/// encounter that was played with the ledger's. Then drops the streams.
Result<std::vector<Check>> end_raids(Cohort& cohort, const std::vector<SessionEvidence>& sessions);

}  // namespace packraid::netsim
