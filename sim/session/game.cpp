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
    for (pack::Member& hunter : stage->horde.members_of(stage->horde.packs[squad.pack]))
      hunter.objective.reset();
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

std::uint64_t Game::hash() const {
  StateHash hash;
  hash.add(left_while_down, now, epoch, phase, stage_index, random.state(), last_cue);
  for (const Player& player : players) {
    const Avatar& avatar = avatars[player.seat.value];
    const Score& score = player.score;
    hash.add(player.seat, player.connected, player.down, player.position, player.aim, player.shield,
             player.health);
    hash.add(player.weapon, player.revive_progress, player.last_input);
    hash.add(score.rewards, score.items, score.kills, score.damage_dealt, score.damage_taken, score.revives);
    hash.add(avatar.waiting.size(), avatar.credit, avatar.weapon_ready, avatar.cover_ready, avatar.hurt_at);
  }
  stage->terrain.add_to(hash);
  pack::add_to(hash, stage->horde);
  for (const squad::Stash& stash : stage->stashes) hash.add(stash.id, stash.items);
  for (const squad::Squad& squad : stage->squads) squad::add_to(hash, squad);
  return hash.value();
}

}  // namespace packraid::session
