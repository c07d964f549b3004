#pragma once

#include "sim/pack/internal/budget.hpp"
#include "sim/pack/internal/roster.hpp"

// The search for a place to attack from, or to hide in. It goes by what the member knows of the target.
namespace packraid::pack {

/// Starts the search for a place to attack from, unless it is under way. The member keeps its place
/// meanwhile.
void seek_vantage(Remedy& remedy, const TickContext& context);

/// On a decision: starts the search for another hiding place if the member's own can be seen into.
void review_place(Member& member, const TickContext& context);

inline bool wants_place(const Member& member, Ticks now) {
  return member.remedy && member.remedy->seeking && now >= member.remedy->seek_at;
}

/// Tries a few more candidates, for at least one query of the budget. A place that has a path becomes the
/// remedy's, and is returned; `call` then holds the path.
std::optional<world::NavPoint> search_for_place(Member& member, Roster& roster, const TickContext& context,
                                                PathCall& call);

}  // namespace packraid::pack
