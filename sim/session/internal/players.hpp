#pragma once

#include "sim/session/internal/state.hpp"

namespace packraid::session {

/// Takes as many of each player's waiting inputs as its credit pays for.
void apply_inputs(SessionState& state);

/// Stands the player at its spawn on this stage, with a full shield.
void place_at_spawn(const SessionState& state, Player& player, Avatar& avatar);

/// Gives the player that loadout's full health and shield, and a weapon that it carries.
void equip(SessionState& state, Player& player, const Loadout& loadout);

void recharge_shields(SessionState& state);

}  // namespace packraid::session
