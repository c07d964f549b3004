#pragma once

#include "sim/pack/internal/roster.hpp"

namespace packraid::pack {

/// Whether nothing stands between this member and an attack on that player but range and cooldown.
bool may_attack(const Member& member, Ticks now, Seat victim);

/// Gives up whatever is not launched yet. Cooldowns stay paid.
void cancel_attack(Member& member, const TickContext& context);

/// One hit for all that is under way against the player, if anything is: every strike and shot not yet let
/// go, and the projectiles that will reach it where it stands.
std::optional<Event> sum_attacks_on(const Roster& roster, const TickContext& context, Seat player);

/// Floor that is joined to the member's, from which it would have the player in reach and in sight.
std::optional<world::NavPoint> place_to_attack_from(const Member& member, const Target& player,
                                                    const world::Terrain& terrain, const Tactics& tactics);

/// Starts attacks, and carries on those that are under way.
void run_attacks(Roster& roster, const TickContext& context);

}  // namespace packraid::pack
