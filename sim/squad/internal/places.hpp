#pragma once

#include "sim/squad/internal/squad.hpp"

namespace packraid::squad {

/// Gives each member a role, and by that role its own place within splinter of the objective.
void give_places(Squad& squad, const SquadContext& context);

/// Calls back to the leader those who are beyond the leash, until they are well within it.
void apply_leash(Squad& squad, const Settings& settings);

}  // namespace packraid::squad
