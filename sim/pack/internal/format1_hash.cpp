#include "sim/pack/internal/format1_hash.hpp"

namespace packraid::pack {
namespace {

void add_pack(StateHash& hash, const Pack& pack) {
  hash.add(pack.target, pack.committed_until, pack.latest_attacker, pack.engaged, pack.last_sighting);
  if (pack.memory) hash.add(pack.memory->seat, pack.memory->position, pack.memory->at, pack.memory->until);
  const Search& search = pack.search;
  hash.add(search.seat, search.refresh_at, search.rotate_at, search.patient_until, search.probe,
           search.point);
}

void add_member(StateHash& hash, const Member& member) {
  hash.add(member.id, member.type->index, member.enabled, member.health, member.items, member.areas);
  hash.add(member.position(), member.facing, member.sight.seen(), member.intent, member.halt);
  hash.add(member.grace_until, member.stunned_until, member.attack_ready, member.lunge_ready);
  hash.add(member.flank.failures, member.flank.done, member.posted, member.avoidance.side,
           member.avoidance.gained);
  hash.add(member.route.has_path(), member.route.next, member.route.asked, member.route.search_after);
  if (member.script) hash.add(member.script->walk_to, member.script->until);
  if (member.destination) hash.add(member.destination->point, member.destination->purpose);
  if (member.active_attack)
    hash.add(member.active_attack->step, member.active_attack->due, member.active_attack->left);
}

void add_roster(StateHash& hash, const Roster& roster) {
  hash.add(roster.next_to_plan, roster.projectiles.size());
  for (const Pack& pack : roster.packs) add_pack(hash, pack);
  for (const Member& member : roster.members) {
    if (member.alive) add_member(hash, member);
  }
  for (const Projectile& shot : roster.projectiles) hash.add(shot.id, shot.position, shot.velocity);
}

void add_squad(StateHash& hash, const squad::Squad& squad) {
  hash.add(squad.random.state(), squad.placed_for, squad.holding_since);
  for (const int count : squad.endings) hash.add(count);
  for (const squad::SquadMember& member : squad.members) hash.add(member.place, member.rally);
}

}  // namespace

void add_format1(StateHash& hash, const EnemiesState& state) {
  add_roster(hash, state.roster);
  for (const squad::Stash& stash : state.stashes) hash.add(stash.id, stash.items);
  for (const squad::Squad& squad : state.squads) add_squad(hash, squad);
}

}  // namespace packraid::pack
