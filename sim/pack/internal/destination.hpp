#pragma once

#include "sim/pack/internal/roster.hpp"

namespace packraid::pack {

/// The one writer of destinations: for each member, the first of self, combat, squad and objective to want
/// one.
void choose_destinations(Roster& roster, const TickContext& context);

}  // namespace packraid::pack
