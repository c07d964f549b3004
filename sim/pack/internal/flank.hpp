#pragma once

#include "sim/pack/internal/budget.hpp"
#include "sim/pack/internal/roster.hpp"

namespace packraid::pack {

/// Ends the flank of an engaged member that has come round, and gives up a slot that the target has left
/// behind.
void review_flank(Member& member, const Pack& pack, const TickContext& context);

/// Whether the member is to look for a slot before it takes a direct path.
bool wants_slot(const Member& member, const TickContext& context);

/// Tries candidates until one has a path, which `call` then holds with `goal` at its end, or the budget says
/// no. It fails once the member has used up its failures, and from then on after one candidate.
Answer find_slot(Member& member, const Roster& roster, const TickContext& context, PathCall& call,
                 world::NavPoint& goal);

}  // namespace packraid::pack
