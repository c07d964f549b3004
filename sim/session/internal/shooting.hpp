#pragma once

#include "sim/session/internal/state.hpp"

namespace packraid::session {

/// One shot along the player's aim, judged against the enemies where the player saw them.
void fire(SessionState& state, Player& player, const Input& input);

}  // namespace packraid::session
