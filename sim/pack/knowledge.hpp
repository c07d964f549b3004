#pragma once

#include "sim/pack/horde.hpp"

// What packs know of players: sight, sound, damage, memory and guidance.
namespace packraid::pack {

/// Every member looks at every player.
void sample_sight(Horde& horde, const Field& field);

/// A player makes a noise that carries for `distance`.
void hear(Horde& horde, const Field& field, Seat player, Vec3 position, float distance);

/// A player at `from` hurts one of the pack's members.
void notice_damage(Pack& pack, const Field& field, Seat attacker, Vec3 from);

/// Whether the player is the pack's target, memory or guidance, or any member's contact.
bool is_aware_of(const Horde& horde, const Pack& pack, Seat player);

/// Whether a member would see a player whose eye was at the point. It makes no contact.
bool could_see(const Horde& horde, const Pack& pack, Vec3 point, const world::Terrain& terrain);

/// A player who was gone is back at `position`, and the pack hears that at any distance.
void notice_return(Pack& pack, const Field& field, Seat player, Vec3 position);

/// The player is down or gone: it stops being contact, target, memory or guidance, and routes to it are
/// dropped.
void withdraw_player(Horde& horde, Seat player);

/// Lets go of a memory that is spent, and keeps a hunting pack that knows nothing supplied with guidance.
void review_knowledge(Horde& horde, Pack& pack, const Field& field);

}  // namespace packraid::pack
