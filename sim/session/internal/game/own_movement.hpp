#pragma once

#include <cstdint>

#include "sim/session/internal/state.hpp"

// Changes that a game's rules make to one player's movement. Each is tied to an input's sequence rather than
// to a tick, since that is what a client predicts by.
namespace packraid::session {

/// Puts a change into effect if the player's last input is the one that it was announced for.
void advance_own_movement(SessionState& state, Player& player);
/// Puts every change into effect, for a player whose inputs are about to count from 1 again.
void settle_own_movement(SessionState& state, Player& player);

}  // namespace packraid::session
