#pragma once

#include "sim/session/game.hpp"

namespace packraid::session {

/// One shot along the player's aim, judged against the enemies where the player saw them.
void fire(Game& game, Player& player, const Input& input);

}  // namespace packraid::session
