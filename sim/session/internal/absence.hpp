#pragma once

#include "sim/session/internal/state.hpp"

// Enemies leave a player alone while it is away. These rules keep that from being a way to win: its own
// clocks stand still, and it comes back to the fight that it left.
namespace packraid::session {

/// Notes what the player is dropping out of. Enemies must not have forgotten it yet.
void begin_absence(SessionState& state, const Player& player);

/// Once a tick, before inputs: stops the clocks of those who are away, and settles with those who are back.
void track_absences(SessionState& state);

}  // namespace packraid::session
