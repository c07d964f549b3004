#include "sim/session/whole_hash.hpp"

#include <ranges>
#include <tuple>

/// Unpacks a struct and hashes what it unpacked, so a struct that gains a member stops compiling here until
/// the member is named, and naming it hashes it.
#define ADD_ALL_FIELDS(value, ...)   \
  const auto& [__VA_ARGS__] = value; \
  add(__VA_ARGS__)

namespace packraid::session {
namespace {

class WholeHash {
 public:
  template <class... Values>
  void add(const Values&... values) {
    (add_one(values), ...);
  }

  std::uint64_t result() const { return hash_.value(); }

 private:
  // These three hold things that are not state, which is said of each.
  void add_one(const Game& game) {
    // The rules and the plan never change. `quarry` and `enemies` are views of the players and the horde.
    const auto& [rules, plan, seed, now, epoch, phase, started_at, random, ids, stage_index, stage,
                 core_taken_by, results, players, avatars, leavers, quarry, last_cue, cues, events, audit,
                 enemies] = game;
    add(plan.start_players, seed, now, epoch, phase, started_at, random, ids, stage_index, stage,
        core_taken_by, results, players, avatars, leavers, last_cue, cues, events, audit);
  }
  void add_one(const Stage& stage) {
    // `breeds` follow from the rules, and `unbuilt` is working memory.
    const auto& [terrain, opened_at, player_spawns, breeds, horde, berths, history, stashes, catalog, squads,
                 cover, core, sealed_for, cover_barred_until, sealing_checks, unbuilt] = stage;
    add(terrain.fields(), opened_at, player_spawns, horde, berths, history.fields(), stashes,
        catalog.fields(), squads, cover, core, sealed_for, cover_barred_until, sealing_checks);
  }
  void add_one(const pack::Horde& horde) {
    // `nearest` and `found` are working memory.
    const auto& [packs, members, projectiles, next_to_plan, cover_revision, west_to_east, nearest, found] =
        horde;
    add(packs, members, projectiles, next_to_plan, cover_revision, west_to_east);
  }

  void add_one(const Input& value) {
    ADD_ALL_FIELDS(value, sequence, move, aim, buttons, weapon, viewed_tick, viewed_fraction);
  }
  void add_one(const Score& value) {
    ADD_ALL_FIELDS(value, rewards, items, kills, damage_dealt, damage_taken, downs, revives);
  }
  void add_one(const Player& value) {
    ADD_ALL_FIELDS(value, seat, connected, down, position, aim, shield, health, weapon, revive_progress,
                   last_input, score);
  }
  void add_one(const Avatar& value) {
    ADD_ALL_FIELDS(value, participant, at, waiting, last_submitted, credit, weapon_ready, cover_ready,
                   hurt_at, tended_at, shield_charge, walked, cover, absence, acts_from);
  }
  void add_one(const Absence& value) { ADD_ALL_FIELDS(value, hit, alerted); }
  void add_one(const AlertedPack& value) { ADD_ALL_FIELDS(value, pack_index, distance); }
  void add_one(const Leaver& value) { ADD_ALL_FIELDS(value, player, avatar, unreplaced); }
  void add_one(const Results& value) { ADD_ALL_FIELDS(value, outcome, stages_cleared, duration, players); }
  void add_one(const Cue& value) {
    ADD_ALL_FIELDS(value, number, tick, kind, source, target, amount, position, attack);
  }
  void add_one(const Cover& value) { ADD_ALL_FIELDS(value, id, owner, box); }
  void add_one(const Berth& value) { ADD_ALL_FIELDS(value, plan, at, born, respawn_at); }
  void add_one(const MemberPlan& value) { ADD_ALL_FIELDS(value, type, position, facing, scripted, areas); }

  void add_one(const world::NavPoint& value) { ADD_ALL_FIELDS(value, position, polygon); }
  void add_one(const world::Path& value) { ADD_ALL_FIELDS(value, corners, length_m); }
  void add_one(const world::Cover& value) { ADD_ALL_FIELDS(value, position, size, yaw_rad, fixed); }
  void add_one(const world::PlacedCover& value) { ADD_ALL_FIELDS(value, id, cover, x_axis); }

  void add_one(const pack::Pack& value) {
    ADD_ALL_FIELDS(value, orders, first, count, target, committed_until, latest_attacker, engaged,
                   last_sighting, memory, search);
  }
  void add_one(const pack::Memory& value) { ADD_ALL_FIELDS(value, seat, position, source, at, until); }
  void add_one(const pack::Search& value) {
    ADD_ALL_FIELDS(value, guidance, seat, refresh_at, rotate_at, swept, patient_until, probe, point);
  }
  void add_one(const pack::Guidance& value) { ADD_ALL_FIELDS(value, seat, centre); }
  void add_one(const pack::Member& value) {
    ADD_ALL_FIELDS(value, id, breed, pack_index, alive, enabled, health, items, role, areas, at, facing,
                   last_step, intent, knowledge, grace_until, stunned_until, script, retreat, flank, posted,
                   spot, rally, objective, destination, route, halt, jostle, assault, attack_ready,
                   lunge_ready, sight);
  }
  void add_one(const pack::ActiveScript& value) { ADD_ALL_FIELDS(value, walk_to, until); }
  void add_one(const pack::Flank& value) { ADD_ALL_FIELDS(value, slot, done, failures, counted_for); }
  void add_one(const pack::Slot& value) { ADD_ALL_FIELDS(value, point, around, offset); }
  void add_one(const pack::FlankCase& value) { ADD_ALL_FIELDS(value, life, target, type, areas, knowledge); }
  void add_one(const pack::Spot& value) { ADD_ALL_FIELDS(value, anchor, role, point); }
  void add_one(const pack::Destination& value) { ADD_ALL_FIELDS(value, point, layer, purpose); }
  void add_one(const pack::Route& value) {
    ADD_ALL_FIELDS(value, path, next, ahead, beyond_next, valid, finished, in_doubt, unreachable, purpose,
                   asked, goal, search_after);
  }
  void add_one(const pack::Jostle& value) {
    ADD_ALL_FIELDS(value, neighbours, neighbour_count, side, side_until, steps, wanted, covered, gained,
                   circling, squeeze_until, wait_until);
  }
  void add_one(const pack::Assault& value) { ADD_ALL_FIELDS(value, step, kind, victim, due, left, heading); }
  void add_one(const pack::Sight::Glimpse& value) { ADD_ALL_FIELDS(value, feet, eye_y); }
  void add_one(const pack::Standing& value) { ADD_ALL_FIELDS(value, position, radius, member, alive); }
  void add_one(const pack::Projectile& value) {
    ADD_ALL_FIELDS(value, id, source, kind, position, velocity, damage, splash, expires);
  }
  void add_one(const pack::Event& value) {
    ADD_ALL_FIELDS(value, kind, source, player, amount, position, attack);
  }
  void add_one(const pack::Audit& value) {
    ADD_ALL_FIELDS(value, path_queries, most_queries_in_a_call, attacks);
  }
  void add_one(const pack::AttackStart& value) {
    ADD_ALL_FIELDS(value, member, victim, kind, seen_at, eye, seen);
  }

  void add_one(const squad::Squad& value) {
    ADD_ALL_FIELDS(value, pack_index, first, random, troopers, busy, objective, chosen_at, holding_since,
                   placed_for, shunned, endings);
  }
  void add_one(const squad::Trooper& value) {
    ADD_ALL_FIELDS(value, id, present, agent, areas, at, trip, role, place, rally);
  }
  void add_one(const squad::Objective& value) { ADD_ALL_FIELDS(value, id, kind, position, entity, priority); }
  void add_one(const squad::Shunned& value) { ADD_ALL_FIELDS(value, id, until); }
  void add_one(const squad::Stash& value) { ADD_ALL_FIELDS(value, id, position, items, corpse); }

  // It unpacks as two of its members, so its size stands guard instead.
  void add_one(const PlayerResult& result) {
    static_assert(sizeof(result) == 40);
    add(result.seat, result.score, result.participant, result.left);
  }
  void add_one(const Random& random) {
    static_assert(sizeof(random) == sizeof(random.state()));
    add(random.state());
  }
  void add_one(const EntityIds& ids) {
    static_assert(sizeof(ids) == sizeof(ids.last()));
    add(ids.last());
  }
  void add_one(const pack::Sight& sight) { add(sight.fields()); }
  void add_one(const pack::Breed* breed) { add(breed->index); }
  void add_one(const world::Level& level) { add(level.hash()); }

  template <class T>
  void add_one(const std::optional<T>& value) {
    add(value.has_value());
    if (value) add(*value);
  }
  template <class... Values>
  void add_one(const std::tuple<Values...>& values) {
    std::apply([this](const auto&... each) { add(each...); }, values);
  }
  template <class T>
  void add_one(const T& value) {
    if constexpr (std::ranges::range<T>) {
      add(value.size());
      for (const auto& element : value) add(element);
    } else {
      hash_.add(value);
    }
  }

  StateHash hash_;
};

}  // namespace

std::uint64_t whole_hash_of(const Game& game) {
  WholeHash hash;
  hash.add(game);
  return hash.result();
}

}  // namespace packraid::session

#undef ADD_ALL_FIELDS
