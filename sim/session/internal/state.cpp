#include "sim/session/internal/state.hpp"

#include <algorithm>

#include "sim/session/internal/expect.hpp"
#include "sim/session/movement.hpp"

namespace packraid::session {

Player* SessionState::find_player(Seat seat) {
  const auto found = std::ranges::find(players, seat, &Player::seat);
  return found == players.end() ? nullptr : &*found;
}

void SessionState::cue(CueKind kind, EntityId source, EntityId target, int amount, Vec3 position,
                       pack::AttackKind attack) {
  cues.push_back({++last_cue, now, kind, source, target, amount, position, attack});
}

void SessionState::update_targets() {
  targets.clear();
  for (const Player& player : players) {
    if (!is_standing(player)) continue;
    targets.push_back(
        {player.seat,
         {player.position, rules.player.radius, body_height(rules.player, player.stance.crouched)},
         eye_of(rules.player, player)});
  }
  expect(stage->enemies.set_targets(targets));
}

void SessionState::publish_enemies() { stage->enemies.list_living(enemies); }

}  // namespace packraid::session
