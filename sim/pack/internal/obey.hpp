#pragma once

#include "sim/pack/internal/state.hpp"

namespace packraid::pack {

/// Applies the order to the living member at `index`, which then plans anew.
Status obey(EnemiesState& state, std::size_t index, const Order& order);

/// See `Enemies::set_orders`. The pack has members.
void change_orders(EnemiesState& state, std::size_t number, Orders orders, std::optional<Vec3> post);

}  // namespace packraid::pack
