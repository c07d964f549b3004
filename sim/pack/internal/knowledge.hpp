#pragma once

#include "sim/pack/internal/roster.hpp"

// What packs know of players: sight, sound, damage, memory and guidance.
namespace packraid::pack {

/// Every member looks at every player.
void sample_sight(Roster& roster, const TickContext& context);

/// Members who have a contact look again, so that none attacks on a sighting from before a pause.
void renew_contacts(Roster& roster, const TickContext& context);

/// A player makes a noise that carries for `distance`.
void hear(Roster& roster, const TickContext& context, Seat player, Vec3 position, float distance);

/// A player at `from` hurts one of the pack's members.
void notice_damage(Pack& pack, const TickContext& context, Seat attacker, Vec3 from);

/// Whether the player is the pack's target, memory or guidance, or any member's contact.
bool knows_of(const Roster& roster, const Pack& pack, Seat player);

/// Whether a member would see a player whose eye was at the point. It makes no contact.
bool would_see(const Roster& roster, const Pack& pack, Vec3 point, const world::Terrain& terrain);

/// The pack hears a player at `position`, at any distance.
void notice_alert(Pack& pack, const TickContext& context, Seat player, Vec3 position);

/// The player is down or gone: it stops being contact, target, memory or guidance, and routes to it are
/// dropped.
void withdraw_player(Roster& roster, Seat player);

/// Lets go of a memory that is spent, and keeps a hunting pack that knows nothing supplied with guidance.
void review_knowledge(Roster& roster, Pack& pack, const TickContext& context);

}  // namespace packraid::pack
