#pragma once

#include "sim/pack/internal/roster.hpp"

namespace packraid::pack {

/// Each member takes one tick's step along its route or its lunge, if no gate stops it, and turns.
void move_members(Roster& roster, const TickContext& context);

}  // namespace packraid::pack
