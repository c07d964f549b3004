#include "sim/session/format1_hash.hpp"

#include <algorithm>

namespace packraid::session {
namespace {

void add_player(StateHash& hash, const Player& player, const Avatar& avatar) {
  const Score& score = player.score;
  hash.add(player.seat, player.connected, player.down, player.position, player.aim, player.shield,
           player.health);
  hash.add(player.weapon, player.revive_progress, player.last_input);
  hash.add(score.rewards, score.items, score.kills, score.damage_dealt, score.damage_taken, score.revives);
  hash.add(avatar.waiting.size(), avatar.credit, avatar.weapon_ready, avatar.cover_ready, avatar.hurt_at);
}

void add_pack(StateHash& hash, const pack::Pack& pack) {
  hash.add(pack.target, pack.committed_until, pack.latest_attacker, pack.engaged, pack.last_sighting);
  if (pack.memory) hash.add(pack.memory->seat, pack.memory->position, pack.memory->at, pack.memory->until);
  const pack::Search& search = pack.search;
  hash.add(search.seat, search.refresh_at, search.rotate_at, search.patient_until, search.probe,
           search.point);
}

void add_member(StateHash& hash, const pack::Member& member) {
  hash.add(member.id, member.breed->index, member.enabled, member.health, member.items, member.areas);
  hash.add(member.position(), member.facing, member.sight.seen(), member.intent, member.halt);
  hash.add(member.grace_until, member.stunned_until, member.attack_ready, member.lunge_ready);
  hash.add(member.flank.failures, member.flank.done, member.posted, member.jostle.side, member.jostle.gained);
  hash.add(member.route.valid, member.route.next, member.route.asked, member.route.search_after);
  if (member.script) hash.add(member.script->walk_to, member.script->until);
  if (member.destination) hash.add(member.destination->point, member.destination->purpose);
  if (member.assault) hash.add(member.assault->step, member.assault->due, member.assault->left);
}

void add_horde(StateHash& hash, const pack::Horde& horde) {
  hash.add(horde.next_to_plan, horde.projectiles.size());
  for (const pack::Pack& pack : horde.packs) add_pack(hash, pack);
  for (const pack::Member& member : horde.members) {
    if (member.alive) add_member(hash, member);
  }
  for (const pack::Projectile& shot : horde.projectiles) hash.add(shot.id, shot.position, shot.velocity);
}

void add_squad(StateHash& hash, const squad::Squad& squad) {
  hash.add(squad.random.state(), squad.placed_for, squad.holding_since);
  for (const int count : squad.endings) hash.add(count);
  for (const squad::Trooper& trooper : squad.troopers) hash.add(trooper.place, trooper.rally);
}

}  // namespace

std::uint64_t format1_hash_of(const Game& game) {
  const auto left_while_down = std::ranges::count_if(
      game.leavers, [](const Leaver& leaver) { return leaver.unreplaced && leaver.player.down; });
  StateHash hash;
  hash.add(left_while_down, game.now, game.epoch, game.phase, game.stage_index, game.random.state(),
           game.last_cue);
  for (const Player& player : game.players) add_player(hash, player, game.avatar(player));
  game.stage->terrain.add_to(hash);
  add_horde(hash, game.stage->horde);
  for (const squad::Stash& stash : game.stage->stashes) hash.add(stash.id, stash.items);
  for (const squad::Squad& squad : game.stage->squads) add_squad(hash, squad);
  return hash.value();
}

}  // namespace packraid::session
