#pragma once

#include "sim/session/rules.hpp"
#include "sim/world/terrain.hpp"

// What a client needs to predict its own player exactly as the server moves it.
namespace packraid::session {

/// Levels are baked for `agent_sizes(rules)`, where the players come first.
constexpr world::Agent player_agent = 0;

/// One input's movement. Walls and cover stop a player; enemies and other players do not.
world::NavPoint step_player(const world::Terrain& terrain, const PlayerRules& rules,
                            const world::NavPoint& from, Vec2 move);

}  // namespace packraid::session
