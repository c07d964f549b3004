#pragma once

#include "sim/session/internal/state.hpp"

// The orders that a game's rules give to enemies, and the account that is given of them.
namespace packraid::session {

/// Begins the explanation's `why` with the rules' orders that still bear on the enemy.
void add_orders_to_why(const SessionState& state, pack::Explanation& explanation);
/// For an order from elsewhere, which takes the place of the rules' last of its kind.
void forget_replaced_order(SessionState& state, const pack::Order& order);

}  // namespace packraid::session
