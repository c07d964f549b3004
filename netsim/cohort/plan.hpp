#pragma once

#include <deque>
#include <filesystem>

#include "netsim/cohort/job.hpp"
#include "netsim/cohort/suite.hpp"

namespace packraid::netsim {

/// Checks the options and the scenarios, and settles the link. Fills in the report's heading and what is
/// skipped, and returns the jobs for the rest, without their folders.
Result<std::deque<Job>> plan_suite(const SuiteOptions& options, const std::filesystem::path& scratch,
                                   SuiteReport& report);

/// Why a shipped scenario is skipped, from the error that it gave in the user's own game.
std::string skip_reason_for(const Error& error);

void note_skipped(const std::string& scenario, int peers, const std::string& reason, SuiteReport& report);

}  // namespace packraid::netsim
