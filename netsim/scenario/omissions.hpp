#pragma once

#include "netsim/scenario/scenario.hpp"

namespace packraid::netsim {

/// Fills in the `omission` of every step and expectation, for a cohort of this size.
void find_omissions(Scenario& scenario, int peers);

/// Whether a step holds the game to anything. A wait for `seconds` alone is only a pause.
bool is_a_check(const ScenarioStep& step, int peers);

}  // namespace packraid::netsim
