#pragma once

#include "netsim/scenario/scenario.hpp"

namespace packraid::netsim {

/// Fills in the `omission` of every step and expectation, for a cohort of this size.
void find_omissions(Scenario& scenario, int peers);

}  // namespace packraid::netsim
