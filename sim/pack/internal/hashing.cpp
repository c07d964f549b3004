#include "sim/pack/internal/hashing.hpp"

#include "sim/core/internal/field_hash.hpp"
#include "sim/pack/internal/format1_hash.hpp"

namespace packraid::pack {
namespace {

class EnemiesHash : public FieldHash<EnemiesHash> {
 public:
  explicit EnemiesHash(StateHash& hash) : FieldHash(hash) {}
  using FieldHash::add_one;

  void add_one(const EnemiesState& state) {
    // The first three are the game's, the next three never change, and `target_seats` and `bodies` are views.
    const auto& [terrain, ids, random, types, tactics, squad_settings, now, tick_begun, decision_missed,
                 attacks_settled, targets, target_seats, roster, spawn_slots, bodies, free_packs, stashes,
                 catalog, squads, events, events_stepped, lootings, audit] = state;
    add(now, tick_begun, decision_missed, attacks_settled, targets, roster, spawn_slots, free_packs, stashes,
        catalog.fields(), squads, events, events_stepped, lootings, audit);
    for (const SpawnSlot& slot : spawn_slots) add(slot.respawn_delay);
  }
  void add_one(const Roster& roster) {
    // `nearest` and `found` are working memory.
    const auto& [packs, members, projectiles, next_to_plan, cover_revision, west_to_east, nearest, found] =
        roster;
    add(packs, members, projectiles, next_to_plan, cover_revision, west_to_east);
  }
  void add_one(const SpawnSlot& slot) {
    // The parts leave out `respawn_delay`, which in a session follows from the plan.
    const auto& [spawn, at, born, respawn_at, respawn_delay] = slot;
    add(spawn, at, born, respawn_at);
  }
  void add_one(const MemberSpawn& spawn) {
    // Recordings hold hashes in which the position and the facing were optional.
    const auto& [type, position, facing, scripted, areas] = spawn;
    add(type, std::optional(position), std::optional(facing), scripted, areas);
  }
  void add_one(const Route& route) {
    // Recordings hold hashes in which the state was four flags. They tell all its values apart.
    const auto& [path, next, ahead, beyond_next, state, purpose, asked, goal, search_after] = route;
    add(path, next, ahead, beyond_next, route.has_path(), route.finished(), route.in_doubt(),
        route.unreachable(), purpose, asked, goal, search_after);
  }

  void add_one(const Target& value) { ADD_ALL_FIELDS(value, seat, body, eye); }
  void add_one(const Cylinder& value) { ADD_ALL_FIELDS(value, feet, radius, height); }
  void add_one(const Looting& value) { ADD_ALL_FIELDS(value, member, stash, items, position); }
  void add_one(const world::NavPoint& value) { ADD_ALL_FIELDS(value, position, polygon); }
  void add_one(const world::Path& value) {
    const auto& [corners, length_m, crossings] = value;
    add(corners, length_m);
    if (!crossings.empty()) add(crossings);  // Recordings of games with no links were hashed without them.
  }
  void add_one(const world::Crossing& value) { ADD_ALL_FIELDS(value, corner, kind, landing); }

  void add_one(const Pack& value) {
    const auto& [orders, first, count, target, committed_until, latest_attacker, engaged, last_sighting,
                 memory, search, post] = value;
    add(orders, first, count, target, committed_until, latest_attacker, engaged, last_sighting, memory,
        search);
    if (post) add(post);  // Older recordings hold none.
  }
  void add_one(const Memory& value) { ADD_ALL_FIELDS(value, seat, position, source, at, until); }
  void add_one(const Search& value) {
    const auto& [guidance, seat, refresh_at, rotate_at, swept, patient_until, probe, point, visited, visits] =
        value;
    add(guidance, seat, refresh_at, rotate_at, swept, patient_until, probe, point);
    if (visits > 0) add(visited, visits);  // Older recordings hold no wider search.
  }
  void add_one(const Guidance& value) { ADD_ALL_FIELDS(value, seat, centre); }
  void add_one(const Member& value) {
    const auto& [id, type, pack_index, alive, enabled, health, items, role, areas, at, transit, facing,
                 last_step, intent, knowledge, grace_until, stunned_until, script, retreat, flank, posted,
                 formation_place, rally, objective, destination, route, halt, avoidance, door_opens_at,
                 landed_until, active_attack, attack_ready, lunge_ready, sight, stall, remedy] = value;
    add(id, type, pack_index, alive, enabled, health, items, role, areas, at, facing, last_step, intent,
        knowledge, grace_until, stunned_until, script, retreat, flank, posted, formation_place, rally,
        objective, destination, route, halt, avoidance, active_attack, attack_ready, lunge_ready, sight);
    // Recordings of games with no links or doors were hashed without these.
    if (transit || door_opens_at || landed_until != Ticks{}) add(transit, door_opens_at, landed_until);
    // Evidence of a stall grows in every fight, and changes nothing until it starts a remedy. It is hashed
    // only from then on, so that a game without stalls ends on the hash that its recordings hold.
    if (remedy) add(stall, remedy);
  }
  void add_one(const StallEvidence& value) {
    ADD_ALL_FIELDS(value, target, anchor, stuck, fruitless, blocked_shots, lost_track, perch_checks,
                   checked_height);
  }
  void add_one(const Remedy& value) {
    ADD_ALL_FIELDS(value, place, seeking, seek_at, perched, shut_out, has_attacked, hidden_at, searches,
                   failed_searches, sought_for, cover_revision, candidate, failed_paths, met_others);
  }
  void add_one(const Transit& value) {
    ADD_ALL_FIELDS(value, kind, agent, from, to, offset, speed, covered, position);
  }
  void add_one(const ActiveScript& value) { ADD_ALL_FIELDS(value, walk_to, until); }
  void add_one(const Flank& value) { ADD_ALL_FIELDS(value, slot, done, failures, counted_for); }
  void add_one(const FlankSlot& value) { ADD_ALL_FIELDS(value, point, around, offset); }
  void add_one(const FlankCase& value) { ADD_ALL_FIELDS(value, life, target, type, areas, knowledge); }
  void add_one(const FormationPlace& value) {
    const auto& [anchor, role, point, falls_short] = value;
    add(anchor, role, point);
    if (falls_short) add(falls_short);  // Never so in the games that older recordings hold.
  }
  void add_one(const Destination& value) { ADD_ALL_FIELDS(value, point, layer, purpose); }
  void add_one(const AvoidanceState& value) {
    ADD_ALL_FIELDS(value, neighbours, neighbour_count, side, side_until, steps, wanted, covered, gained,
                   circling, squeeze_until, wait_until);
  }
  void add_one(const ActiveAttack& value) { ADD_ALL_FIELDS(value, step, kind, victim, due, left, heading); }
  void add_one(const Sight::Glimpse& value) { ADD_ALL_FIELDS(value, feet, eye_y); }
  void add_one(const SweepEntry& value) { ADD_ALL_FIELDS(value, position, radius, member, alive); }
  void add_one(const Projectile& value) {
    ADD_ALL_FIELDS(value, id, source, kind, position, velocity, damage, splash, expires);
  }
  void add_one(const Event& value) { ADD_ALL_FIELDS(value, kind, source, player, amount, position, attack); }
  void add_one(const Audit& value) { ADD_ALL_FIELDS(value, path_queries, most_queries_in_a_call, attacks); }
  void add_one(const AttackStart& value) { ADD_ALL_FIELDS(value, member, victim, kind, seen_at, eye, seen); }

  void add_one(const squad::Squad& value) {
    ADD_ALL_FIELDS(value, pack_index, first, random, members, busy, objective, chosen_at, holding_since,
                   placed_for, shunned, endings);
  }
  void add_one(const squad::SquadMember& value) {
    ADD_ALL_FIELDS(value, id, present, agent, areas, at, trip, role, place, rally);
  }
  void add_one(const squad::Objective& value) { ADD_ALL_FIELDS(value, id, kind, position, entity, priority); }
  void add_one(const squad::RecentObjective& value) { ADD_ALL_FIELDS(value, id, until); }
  void add_one(const squad::Stash& value) { ADD_ALL_FIELDS(value, id, position, items, corpse); }

  void add_one(const Random& random) {
    static_assert(sizeof(random) == sizeof(random.state()));
    add(random.state());
  }
  void add_one(const Sight& sight) { add(sight.fields()); }
  void add_one(const BakedType* type) { add(type->index); }
};

}  // namespace

void add_part(StateHash& hash, const EnemiesState& state, HashPart part) {
  switch (part) {
    case HashPart::members:
      return EnemiesHash(hash).add(state.roster, state.spawn_slots);
    case HashPart::patrols:
      return EnemiesHash(hash).add(state.stashes, state.catalog.fields(), state.squads);
    case HashPart::format1:
      return add_format1(hash, state);
  }
}

std::uint64_t hash_of(const EnemiesState& state) {
  StateHash hash;
  EnemiesHash(hash).add(state);
  return hash.value();
}

void add_to(StateHash& hash, const Event& event) { EnemiesHash(hash).add(event); }
void add_to(StateHash& hash, const Audit& audit) { EnemiesHash(hash).add(audit); }

}  // namespace packraid::pack
