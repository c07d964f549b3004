#pragma once

#include "sim/session/game.hpp"

namespace packraid::session {

/// Takes as many of each player's waiting inputs as its credit pays for.
void apply_inputs(Game& game);

/// Stands the player at its spawn on this stage, with a full shield.
void place_at_spawn(const Game& game, Player& player, Avatar& avatar);

/// Shield first, then health. With none left, the player is down.
void hurt_player(Game& game, Player& player, const pack::Event& hit);

void recharge_shields(Game& game);

}  // namespace packraid::session
