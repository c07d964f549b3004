#pragma once

#include "sim/pack/internal/roster.hpp"

namespace packraid::pack {

constexpr float shell_gravity_m_per_s2 = 9.8F;

/// Whether a projectile that leaves in this tick would hurt the player, if it stood still and alone.
bool would_hurt(Projectile shot, const Target& player, const TickContext& context);

void fly_projectiles(Roster& roster, const TickContext& context);

/// The damage that the projectile will do to the player, if nobody moves.
int damage_due(Projectile shot, Seat player, const TickContext& context);

}  // namespace packraid::pack
