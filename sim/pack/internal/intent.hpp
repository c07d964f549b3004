#pragma once

#include "sim/pack/internal/roster.hpp"

namespace packraid::pack {

/// Settles each pack's target and each member's intent, and cancels the attacks that no longer have a right
/// to go on.
void resolve_intents(Roster& roster, const TickContext& context);

}  // namespace packraid::pack
