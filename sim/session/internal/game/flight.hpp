#pragma once

#include "sim/session/internal/state.hpp"

// Rays, and the flight of what a game's rules launch.
namespace packraid::session {

/// Moves each launched entity on by one tick, or lands it.
void fly_game_entities(SessionState& state);

}  // namespace packraid::session
