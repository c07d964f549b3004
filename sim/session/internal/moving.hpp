#pragma once

#include <cstdint>

#include "sim/session/internal/state.hpp"

// How a session moves its players.
namespace packraid::session {

/// Takes one step of a player's own. With `can_act` false it only falls, if there is anywhere to fall.
void move_player(SessionState& state, Player& player, const Input& input, bool can_act);

/// Call once a tick, after the player's own steps. It takes a step for one who has kept back too many, so
/// that nobody hangs in the air by sending nothing.
void step_for_silent_player(SessionState& state, Player& player);

/// Stands the player at its spawn on this stage.
void move_to_spawn(const SessionState& state, Player& player, Avatar& avatar);
void stand_player_at(const SessionState& state, Player& player, Avatar& avatar, const world::NavPoint& floor);

/// Where the player stands on the navmesh, if it does.
std::optional<world::NavPoint> footing_of(const SessionState& state, const Player& player);

/// How far the player's steps are heard.
float step_noise_of(const PlayerRules& rules, const Player& player);

/// Whether a box placed so would overlap a living member, or any player but the one that is excepted.
bool would_hit_someone(const SessionState& state, const world::Cover& box, std::optional<Seat> except = {});

}  // namespace packraid::session
