#pragma once

#include "sim/session/game.hpp"

// The go-between of packs and squads, which know nothing of each other.
namespace packraid::session {

/// Tells each squad how its members fare, and passes its wishes to the cascade.
void direct_squads(Game& game);

squad::Report report_squads(const Game& game);

}  // namespace packraid::session
