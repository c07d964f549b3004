#pragma once

#include "sim/session/internal/state.hpp"

namespace packraid::session {

/// See `Session::check_invariants`. It makes one pass over the state, and asks nothing of the level.
Status check_invariants_of(const SessionState& state);

}  // namespace packraid::session
