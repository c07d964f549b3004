#pragma once

#include "sim/pack/internal/roster.hpp"

// What a route holds besides walks: drops, leaps, ladders and doors.
namespace packraid::pack {

/// Starts the member on the link at whose near end it stands, unless it must wait. Returns whether it did.
bool take_link(Member& member, const world::Crossing& link, const Roster& roster, const TickContext& context);

/// One tick along the link that the member is on. Nothing turns it back, and only a stun on a ladder holds
/// it.
void follow_link(Member& member, const TickContext& context);

/// Puts a member that died on a link on the floor that it falls to.
void fall_off_link(Member& member);

/// Whether a shut door is just ahead of a member that can open it, which it then sets about.
bool stop_at_door(Member& member, Vec2 heading, float distance, const TickContext& context);

/// The floor that the member can get to nearest the point, which may be in the air or on a perch. Floor that
/// is far from the point counts only if there is a way back from it.
std::optional<world::NavPoint> floor_toward(const Member& member, Vec3 point, const TickContext& context);

}  // namespace packraid::pack
