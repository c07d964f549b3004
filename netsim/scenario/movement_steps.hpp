#pragma once

#include "netsim/scenario/read_claim.hpp"
#include "netsim/scenario/scenario.hpp"

namespace packraid::netsim {

/// Reads the keys of the steps that jump, dash, climb, swing doors or tour a level, after the step's other
/// keys. A step whose move the game does not have is an error.
void read_movement_step(const content::Table& table, const session::Rules& rules, ScenarioStep& step);

}  // namespace packraid::netsim
