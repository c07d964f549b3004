#pragma once

#include "sim/session/internal/state.hpp"

// The areas that a game's rules watch.
namespace packraid::session {

/// Posts each player and enemy that has gone into or out of an area.
void announce_crossings(SessionState& state);
/// Posts that an entity which has gone is out of every area.
void leave_areas(SessionState& state, EntityId entity);

}  // namespace packraid::session
