#pragma once

#include "sim/pack/internal/crowd.hpp"

// How members keep apart from each other and from players.
namespace packraid::pack {

/// What came between a member and its step.
struct Obstacle {
  const Member* member = nullptr;
  bool player = false;
};

/// `heading`, turned as far as it takes to pass whoever stands in the next `distance`, or shortened to give
/// way.
Vec2 steer_round(Member& member, Vec2 heading, float distance, const Crowd& crowd, const TickContext& context,
                 Obstacle& obstacle);

/// Takes as much of the step as leads into no wall, member or player.
void step_apart(Member& member, Vec2 step, const Crowd& crowd, const TickContext& context,
                Obstacle& obstacle);

/// The nearest free place at the member's stopping distance from the end of its route.
std::optional<Vec3> find_opening(const Member& member, const Roster& roster, const TickContext& context);

/// A standing member shuffles clear of any that it overlaps.
void make_room(Member& member, const Roster& roster, const TickContext& context);

}  // namespace packraid::pack
