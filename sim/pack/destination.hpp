#pragma once

#include "sim/pack/horde.hpp"

namespace packraid::pack {

/// The one writer of destinations: for each member, the first of self, combat, squad and objective to want
/// one.
void choose_destinations(Horde& horde, const Field& field);

}  // namespace packraid::pack
