#pragma once

#include "sim/pack/internal/aim.hpp"
#include "sim/pack/internal/roster.hpp"

// Notices that a member's attacks get nowhere, or that its target is on a perch, and starts the remedy.
namespace packraid::pack {

/// On a decision: weighs each member's evidence, and starts, renews or ends its remedy.
void review_stalls(Roster& roster, const TickContext& context);

/// How the member aims its next shot.
Aim aim_of(const Member& member, const Tactics& tactics);

/// The member's blow has landed, or its shot is on course.
void note_success(Member& member);

/// The member has let go a shot that something will stop.
void note_blocked_shot(Member& member, const TickContext& context);

}  // namespace packraid::pack
