#pragma once

#include <vector>

#include "sim/session/internal/game/game_state.hpp"

// The values of a game's declared fields.
namespace packraid::session {

void store_field(GameState& game, FieldValue field);
/// Removes and returns all of an entity's.
std::vector<FieldValue> take_fields(GameState& game, EntityId entity);

}  // namespace packraid::session
