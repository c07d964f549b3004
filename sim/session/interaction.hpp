#pragma once

#include "sim/session/game.hpp"

namespace packraid::session {

/// One step's work on the first of these within reach: a downed player, the core, a container or corpse.
void interact(Game& game, Player& player);

}  // namespace packraid::session
