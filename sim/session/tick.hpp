#pragma once

#include "sim/session/game.hpp"

namespace packraid::session {

void run_tick(Game& game);

}  // namespace packraid::session
