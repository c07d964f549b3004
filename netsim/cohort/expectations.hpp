#pragma once

#include <optional>

#include "netsim/cohort/session_evidence.hpp"
#include "netsim/report/report.hpp"

namespace packraid::netsim {

/// The verdict on an expectation in one session. Empty if it says nothing of this one: its marks are in
/// another, or were not reached, or it is passed over.
std::optional<Check> judge(const Expectation& expectation, const SessionEvidence& evidence,
                           const Trace& trace);

}  // namespace packraid::netsim
