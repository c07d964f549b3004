#pragma once

#include <span>

#include "packraid/v1/recording.pb.h"
#include "sim/core/result.hpp"
#include "sim/pack/orders.hpp"
#include "sim/pack/rules.hpp"

namespace packraid::wire {

/// Looks a type's name up in `types`. Fails with BAD_REQUEST or BAD_ENEMY_TYPE; the simulation checks the
/// rest.
Result<pack::Order> read_order(const v1::EnemyOrder& order, std::span<const pack::EnemyType> types);

}  // namespace packraid::wire
