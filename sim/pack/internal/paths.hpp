#pragma once

#include "sim/pack/internal/roster.hpp"

namespace packraid::pack {

/// Finds routes for the members that need one. They take turns, so those that the budget leaves out come
/// first in the next tick.
void plan_paths(Roster& roster, const TickContext& context);

}  // namespace packraid::pack
