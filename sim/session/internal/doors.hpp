#pragma once

#include <cstddef>

#include "sim/session/internal/state.hpp"

namespace packraid::session {

/// Opens or shuts a door, unless it is so already or someone stands in its way.
void move_door(SessionState& state, std::size_t door, bool open, EntityId by);

/// The same for a player or an enemy, whom a lock also stops.
void use_door(SessionState& state, std::size_t door, bool open, EntityId by);

}  // namespace packraid::session
