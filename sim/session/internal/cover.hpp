#pragma once

#include "sim/session/internal/state.hpp"

namespace packraid::session {

/// Puts cover in front of the player, if there is floor there and nobody stands on it. Past the limit, its
/// oldest piece goes.
bool place_cover(SessionState& state, const Player& player);

/// Removes the nearest piece that is not fixed, if one is within reach.
bool remove_cover(SessionState& state, const Player& player);

/// Checks one pair of a member and a player, in turn, from the tick's path budget. Once the players' cover
/// has kept members from players for too long, the piece in the way falls.
void topple_sealing_cover(SessionState& state);

}  // namespace packraid::session
