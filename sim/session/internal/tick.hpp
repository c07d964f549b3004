#pragma once

#include "sim/session/internal/state.hpp"

namespace packraid::session {

void run_tick(SessionState& state);

}  // namespace packraid::session
