#pragma once

#include "sim/pack/horde.hpp"

namespace packraid::pack {

/// Each member takes one tick's step along its route or its lunge, if no gate stops it, and turns.
void move_members(Horde& horde, const Field& field);

}  // namespace packraid::pack
