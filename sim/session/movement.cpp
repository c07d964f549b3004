#include "sim/session/movement.hpp"

#include <algorithm>

namespace packraid::session {

world::NavPoint step_player(const world::Terrain& terrain, const PlayerRules& rules,
                            const world::NavPoint& from, Vec2 move) {
  if (move == Vec2{}) return from;
  const glm::dvec2 wide = move;  // The square of a large float is not one.
  const Vec2 clipped = wide / std::max(1.0, glm::length(wide));
  return terrain.move(player_agent, from, clipped * (rules.speed * seconds_per_tick));
}

}  // namespace packraid::session
