#pragma once

#include "sim/pack/horde.hpp"

namespace packraid::pack {

/// Sends a bolt or shell to where the player was seen. From then on it owes nothing to its shooter.
void launch(Horde& horde, const Member& shooter, const Contact& contact, const Field& field);

void fly_projectiles(Horde& horde, const Field& field);

/// The damage that the projectile will do to the player, if nobody moves.
int damage_due(Projectile shot, Seat player, const Field& field);

}  // namespace packraid::pack
