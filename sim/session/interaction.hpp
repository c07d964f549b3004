#pragma once

#include "sim/session/game.hpp"

namespace packraid::session {

/// One step's work on the first of these within reach: a downed player, the core, a container or corpse.
void interact(Game& game, Player& player);

/// Puts cover in front of the player, if there is floor there. Past the limit, its oldest piece goes.
bool place_cover(Game& game, const Player& player);

/// Removes the nearest piece, if one is within reach.
bool remove_cover(Game& game, const Player& player);

}  // namespace packraid::session
