#pragma once

#include "sim/session/internal/state.hpp"

namespace packraid::session {

/// One step's work on the first of these within reach: a downed player, the core, a container or corpse, an
/// entity of the game's own, a door.
void interact(SessionState& state, Player& player);

}  // namespace packraid::session
