#pragma once

#include "sim/session/game.hpp"

namespace packraid::session {

/// See `Session::check_invariants`. It makes one pass over the state, and asks nothing of the level.
Status check_invariants_of(const Game& game);

}  // namespace packraid::session
