#pragma once

#include <cstdint>
#include <optional>

#include "sim/movement/controller.hpp"
#include "sim/session/rules.hpp"
#include "sim/session/views.hpp"
#include "sim/world/terrain.hpp"

// What a client needs to predict its own player exactly as the server moves it. Walls, cover and shut doors
// stop a player; enemies and other players do not.
namespace packraid::session {

/// Levels are baked for `agent_sizes(rules)`, where the players come first.
constexpr world::Agent player_agent = 0;

/// One input's movement in a game with no `PlayerRules::movement`, whose players keep to the navmesh.
world::NavPoint step_player(const world::Terrain& terrain, const PlayerRules& rules,
                            const world::NavPoint& from, Vec2 move);

/// One input's movement in any other game. `buttons` are those of `Input`.
movement::State step_player(const world::Terrain& terrain, const movement::Rules& rules,
                            const movement::State& from, Vec2 move, std::uint8_t buttons);

/// The buttons of a player who cannot act, or says nothing. It stays as low as it is, and one who is down
/// lets go of a ladder, so that it can be helped up.
std::uint8_t resting_buttons(const Stance& stance, bool down);

/// The rules in the controller's numbers, if they have `movement`. A step or a crouch that does not suit the
/// body is made to.
std::optional<movement::Rules> controller_rules(const PlayerRules& rules);

/// A player who stands at a point of the navmesh or, if the body has no room there, as near as it has.
movement::State stand_at(const world::Terrain& terrain, const movement::Rules& rules,
                         const world::NavPoint& point);

// The level as the controller has it.
movement::Point to_millimetres(Vec3 point);
Vec3 to_metres(movement::Point point);
movement::Triangle to_millimetres(const world::Triangle& triangle);
/// The same for a box that has come through a frame as for the server's own.
movement::Box controller_box(const world::Cover& cover);

Stance stance_of(const movement::State& state);
/// Above the feet.
float eye_height(const PlayerRules& rules, bool crouched);
float body_height(const PlayerRules& rules, bool crouched);
Vec3 eye_of(const PlayerRules& rules, const Player& player);

}  // namespace packraid::session
