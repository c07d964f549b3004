#pragma once

#include <span>

#include "sim/session/rules.hpp"
#include "sim/session/views.hpp"
#include "sim/world/terrain.hpp"

// What a player's INTERACT can get at. A client asks the same, to predict the doors that its player moves.
namespace packraid::session {

/// Near enough, and not through a wall.
bool can_touch(const world::Terrain& terrain, const PlayerRules& rules, const Player& player, Vec3 point);

/// The nearest that it can touch, or null.
const Door* door_in_reach(const world::Terrain& terrain, const PlayerRules& rules, const Player& player,
                          std::span<const Door> doors);

}  // namespace packraid::session
