#pragma once

#include <cstddef>

#include "sim/session/internal/state.hpp"

namespace packraid::session {

/// Opens or shuts a door, unless it is so already or someone stands in its way.
void set_door(SessionState& state, std::size_t door, bool open, EntityId by);

/// Opens or shuts the nearest door that the player can touch.
void use_door(SessionState& state, const Player& player);

}  // namespace packraid::session
