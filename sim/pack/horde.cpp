#include "sim/pack/horde.hpp"

#include <algorithm>

namespace packraid::pack {
namespace {

void add_to(StateHash& hash, const Pack& pack) {
  hash.add(pack.target, pack.committed_until, pack.latest_attacker, pack.engaged, pack.last_sighting);
  if (pack.memory) hash.add(pack.memory->seat, pack.memory->position, pack.memory->at, pack.memory->until);
  const Search& search = pack.search;
  hash.add(search.seat, search.refresh_at, search.rotate_at, search.patient_until, search.probe,
           search.point);
}

void add_to(StateHash& hash, const Member& member) {
  hash.add(member.id, member.breed->index, member.enabled, member.health, member.items, member.areas);
  hash.add(member.position(), member.facing, member.sight.seen(), member.intent, member.halt);
  hash.add(member.grace_until, member.stunned_until, member.attack_ready, member.lunge_ready);
  hash.add(member.flank.failures, member.flank.done, member.posted, member.jostle.side, member.jostle.gained);
  hash.add(member.route.valid, member.route.next, member.route.asked, member.route.search_after);
  if (member.script) hash.add(member.script->walk_to, member.script->until);
  if (member.destination) hash.add(member.destination->point, member.destination->purpose);
  if (member.assault) hash.add(member.assault->step, member.assault->due, member.assault->left);
}

}  // namespace

const Quarry* Field::player(Seat seat) const {
  const auto found = std::ranges::find(players, seat, &Quarry::seat);
  return found == players.end() ? nullptr : &*found;
}

void assign_roles(Horde& horde, const Pack& pack) {
  int role = 0;
  for (Member& member : horde.members_of(pack)) {
    if (member.active()) member.role = role++;
  }
}

void add_to(StateHash& hash, const Horde& horde) {
  hash.add(horde.next_to_plan, horde.projectiles.size());
  for (const Pack& pack : horde.packs) add_to(hash, pack);
  for (const Member& member : horde.members) {
    if (member.alive) add_to(hash, member);
  }
  for (const Projectile& shot : horde.projectiles) hash.add(shot.id, shot.position, shot.velocity);
}

}  // namespace packraid::pack
