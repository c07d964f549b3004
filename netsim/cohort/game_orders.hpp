#pragma once

#include "netsim/bots/player_bot.hpp"

namespace packraid::netsim {

/// What a step has a peer press, in a game and on the level that is being played. Fails with BAD_SCENARIO if
/// they lack the button or the marker.
Result<Press> press_of(const ScenarioStep& step, const content::Game& game, const world::Level& level);

/// The `while` of a standing order, for one peer. `game` must outlive it.
Condition condition_of(const ScenarioStep& step, int peer, const content::Game& game);

}  // namespace packraid::netsim
