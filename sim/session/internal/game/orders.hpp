#pragma once

#include "sim/session/internal/state.hpp"

// The orders that a game's rules give to enemies, and the account that is given of them.
namespace packraid::session {

/// Begins the explanation's `why` with the rules' orders that still bear on the enemy.
void add_orders_to_why(const SessionState& state, pack::Explanation& explanation);
/// For an enemy that has had an order from elsewhere.
void forget_order(SessionState& state, EntityId enemy);

}  // namespace packraid::session
