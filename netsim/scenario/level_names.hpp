#pragma once

#include "netsim/scenario/scenario.hpp"

namespace packraid::netsim {

/// Whether each marker that a step names, and each door that a claim names, is on a level that the scenario
/// plays. If it names any, this bakes those levels, which loading it must not. Fails with BAD_SCENARIO.
Status check_names_in_levels(const Scenario& scenario, content::GameLibrary& library);

}  // namespace packraid::netsim
