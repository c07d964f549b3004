#pragma once

#include <functional>
#include <string>
#include <vector>

#include "netsim/cohort/session_evidence.hpp"
#include "netsim/report/report.hpp"
#include "netsim/test_host/test_host.hpp"

namespace packraid::netsim {

struct RunConfig {
  const Scenario& scenario;
  std::vector<std::shared_ptr<const content::Game>> games;  ///< For each of its cases.
  Profile profile;                                          ///< The link's, until a step changes it.
  int peers = 0;
  std::uint64_t seed = 0;
  content::GameLibrary& library;
};

/// What came of playing a script, before its expectations are judged.
struct RunResult {
  std::vector<SessionEvidence> sessions;
  std::vector<Check> checks;  ///< A step that failed, and the raids' events.
  std::vector<std::string> left_behind;
  Status played;  ///< Fails if the run came to no verdict.
};

/// Plays the steps once for each case, stopping at the first that fails, and then clears the host.
RunResult run_scenario(const RunConfig& config, TestHost& test_host);

}  // namespace packraid::netsim
