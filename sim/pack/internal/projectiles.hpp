#pragma once

#include "sim/pack/internal/roster.hpp"

namespace packraid::pack {

/// Sends a bolt or shell to where the player was seen. From then on it owes nothing to its shooter.
void launch(Roster& roster, const Member& shooter, const Contact& contact, const TickContext& context);

void fly_projectiles(Roster& roster, const TickContext& context);

/// The damage that the projectile will do to the player, if nobody moves.
int damage_due(Projectile shot, Seat player, const TickContext& context);

}  // namespace packraid::pack
