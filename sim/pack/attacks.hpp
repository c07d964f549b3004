#pragma once

#include "sim/pack/horde.hpp"

namespace packraid::pack {

/// Whether nothing stands between this member and an attack on that player but range and cooldown.
bool may_attack(const Member& member, Ticks now, Seat victim);

/// Gives up whatever is not launched yet. Cooldowns stay paid.
void cancel_attack(Member& member, const Field& field);

/// One hit for all that is under way against the player, if anything is: every strike and shot not yet let
/// go, and the projectiles that will reach it where it stands.
std::optional<Event> hit_under_way(const Horde& horde, const Field& field, Seat player);

/// Starts attacks, and carries on those that are under way.
void attack(Horde& horde, const Field& field);

}  // namespace packraid::pack
