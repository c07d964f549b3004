#pragma once

#include <optional>

#include "sim/squad/internal/squad.hpp"

namespace packraid::squad {

/// The leader's pick, weighted by priority, among the objectives that no other squad has while there are any.
std::optional<Objective> choose_objective(Squad& squad, const SquadContext& context);

/// Whether the member would have no way back from the place, and no two lasting objectives to go between.
bool would_strand(const SquadMember& member, const world::NavPoint& place, const SquadContext& context);

}  // namespace packraid::squad
