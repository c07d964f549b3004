#include "sim/session/game.hpp"

#include <algorithm>

#include "sim/pack/explain.hpp"
#include "sim/pack/knowledge.hpp"

namespace packraid::session {

Player* Game::find_player(Seat seat) {
  const auto found = std::ranges::find(players, seat, &Player::seat);
  return found == players.end() ? nullptr : &*found;
}

void Game::cue(CueKind kind, EntityId source, EntityId target, int amount, Vec3 position,
               pack::AttackKind attack) {
  cues.push_back({++last_cue, now, kind, source, target, amount, position, attack});
}

void Game::muster_quarry() {
  quarry.clear();
  for (const Player& player : players) {
    if (!player.connected || player.down) continue;
    quarry.push_back({player.seat,
                      {player.position, rules.player.radius, rules.player.height},
                      pack::raised(player.position, rules.player.eye_height)});
  }
}

void Game::withdraw(Seat seat) {
  muster_quarry();
  pack::withdraw_player(stage->horde, seat);
  stage->catalog.remove(entity_of(seat));
  for (const squad::Squad& squad : stage->squads) {
    if (!squad.objective || squad.objective->entity != entity_of(seat)) continue;
    for (pack::Member& hunter : stage->members_of(squad)) hunter.objective.reset();
  }
}

void Game::publish_enemies() {
  enemies.clear();
  const pack::Horde& horde = stage->horde;
  for (std::size_t i = 0; i < horde.members.size(); ++i) {
    if (horde.members[i].alive) enemies.push_back(pack::view_of(horde, i, now));
  }
  if (!std::ranges::is_sorted(enemies, {}, &pack::Enemy::id))
    std::ranges::sort(enemies, {}, &pack::Enemy::id);
}

}  // namespace packraid::session
