#include "sim/session/internal/whole_hash.hpp"

#include <array>
#include <bit>

#include "sim/core/internal/field_hash.hpp"

namespace packraid::session {
namespace {

class WholeHash : public FieldHash<WholeHash> {
 public:
  explicit WholeHash(StateHash& hash) : FieldHash(hash) {}
  using FieldHash::add_one;

  // These two hold things that are not state, which is said of each.
  void add_one(const SessionState& state) {
    // The rules and the plan never change. `targets` and `enemies` are views of the players and the stage.
    const auto& [rules, controller, plan, seed, now, epoch, phase, start_held, started_at, random, ids,
                 stage_index, stage, core_taken_by, results, players, avatars, leavers, targets, last_cue,
                 cues, events, audit, enemies, game] = state;
    add(plan.start_players, seed, now, epoch, phase, started_at, random, ids, stage_index, stage,
        core_taken_by, results, players, avatars, leavers, last_cue, cues, events, audit);
    // Here and in an avatar, state at its default adds nothing, so recordings made without it still verify.
    if (start_held) add(start_held);
    const auto [health, damage] = state.party_scale();
    if (health != PartyScale{}.enemy_health || damage != PartyScale{}.enemy_damage)
      add(state.stage->party_size, health, damage);
    if (!game) return;
    add(*game);
    for (const Avatar& avatar : avatars) add(avatar.loadout.id, avatar.game);
    for (const Leaver& leaver : leavers) add(leaver.avatar.loadout.id, leaver.avatar.game);
  }
  void add_one(const Stage& stage) {
    // `unbuilt` is working memory, and `party_size` goes with the scale that it chooses.
    const auto& [terrain, opened_at, player_spawns, enemies, history, cover, doors, core, party_size,
                 sealed_for, cover_barred_until, sealing_checks, unbuilt] = stage;
    add(terrain.fields(), opened_at, player_spawns);
    enemies.add_to(hash_, pack::HashPart::members);
    add(history.fields());
    enemies.add_to(hash_, pack::HashPart::patrols);
    add(cover, core, sealed_for, cover_barred_until, sealing_checks);
    if (!doors.empty()) add(doors);
  }

  void add_one(const Input& value) {
    const auto& [sequence, move, aim, buttons, weapon, viewed_tick, viewed_fraction, game_buttons] = value;
    add(sequence, move, aim, buttons, weapon, viewed_tick, viewed_fraction);
    if (game_buttons != 0) add(game_buttons);
  }
  void add_one(const Score& value) {
    ADD_ALL_FIELDS(value, rewards, items, kills, damage_dealt, damage_taken, downs, revives);
  }
  void add_one(const Player& value) {
    // The stance follows from the motion.
    const auto& [seat, connected, down, position, aim, shield, health, weapon, revive_progress, last_input,
                 score, stance, motion, own_movement] = value;
    add(seat, connected, down, position, aim, shield, health, weapon, revive_progress, last_input, score);
    if (motion) add(*motion);
    if (own_movement) add(*own_movement);
  }
  void add_one(const OwnMovement& value) { ADD_ALL_FIELDS(value, rules, next, next_from); }
  void add_one(const movement::Rules& rules) {
    add(std::bit_cast<std::array<std::int32_t, sizeof(rules) / sizeof(std::int32_t)>>(rules));
  }
  void add_one(const movement::Point& value) { ADD_ALL_FIELDS(value, x, y, z); }
  void add_one(const movement::State& value) {
    ADD_ALL_FIELDS(value, position, rise_speed, airborne, crouched, sprinting, climbing, stamina_spent,
                   recovery_wait, dash_left, dash_wait, dash_x, dash_z);
  }
  void add_one(const Avatar& value) {
    // `game` is hashed with the game's own rules.
    const auto& [participant, at, waiting, last_submitted, credit, weapon_ready, cover_ready, hurt_at,
                 tended_at, shield_charge, walked, cover, absence, acts_from, loadout, damage_owed,
                 steps_owed, interacting, game] = value;
    add(participant, at, waiting, last_submitted, credit, weapon_ready, cover_ready, hurt_at, tended_at,
        shield_charge, walked, cover, absence, acts_from);
    if (loadout != Loadout{.id = loadout.id} || damage_owed != 0) add(loadout, damage_owed);
    if (steps_owed != Ticks{} || interacting) add(steps_owed, interacting);
  }
  void add_one(const Loadout& value) {
    // The id is state only to a game's own rules, and is hashed with them.
    const auto& [weapons, health_percent, shield_percent, damage_percent, id] = value;
    add(weapons, health_percent, shield_percent, damage_percent);
  }
  void add_one(const Absence& value) { ADD_ALL_FIELDS(value, hit, alerted); }
  void add_one(const AlertedPack& value) { ADD_ALL_FIELDS(value, pack_index, distance); }
  void add_one(const Leaver& value) { ADD_ALL_FIELDS(value, player, avatar, unreplaced); }
  void add_one(const Results& value) { ADD_ALL_FIELDS(value, outcome, stages_cleared, duration, players); }
  void add_one(const Cue& value) {
    ADD_ALL_FIELDS(value, number, tick, kind, source, target, amount, position, attack);
  }
  void add_one(const Cover& value) { ADD_ALL_FIELDS(value, id, owner, box); }
  void add_one(const Door& value) {
    const auto& [id, index, box, open, locked] = value;
    add(id, index, box, open);
    if (locked) add(locked);
  }

  void add_one(const GameState& game) {
    const auto& [rules, fault, victory, last_pack, fields, remains, stage, tick, untold, lines,
                 goals_revision, earlier_cost, found_ids, found_path] = game;
    add(rules != nullptr, fault.has_value(), victory, last_pack, fields, remains, stage);
    if (rules) rules->add_to(hash_);
  }
  void add_one(const GameStage& value) {
    ADD_ALL_FIELDS(value, goal, completed, entities, goals, areas, packs, enemies, newest_enemy);
  }
  void add_one(const GameAvatar& value) {
    ADD_ALL_FIELDS(value, announced, has_left, buttons, bonus, interaction, queued_movement, kept_fields);
  }
  void add_one(const EntityView& value) {
    ADD_ALL_FIELDS(value, id, kind, exists, type, name, position, eye, facing, health, max_health, items,
                   participant, shield, max_shield, down, connected, buttons, stance, score, pack_id, intent,
                   action, target, contacts, open, locked, source, velocity);
  }
  void add_one(const GameEntity& value) {
    ADD_ALL_FIELDS(value, id, kind, position, facing, source, velocity, gravity, flies_until);
  }
  void add_one(const Stance& value) {
    ADD_ALL_FIELDS(value, crouched, airborne, sprinting, dashing, climbing);
  }
  void add_one(const FieldValue& value) { ADD_ALL_FIELDS(value, entity, field, number); }
  void add_one(const Remains& value) { ADD_ALL_FIELDS(value, view, fields); }
  void add_one(const GameGoal& value) { ADD_ALL_FIELDS(value, id, text, position, radius, ends_at); }
  void add_one(const TrackedArea& value) { ADD_ALL_FIELDS(value, area, inside); }
  void add_one(const GameArea& value) { ADD_ALL_FIELDS(value, name, bounds, radius); }
  void add_one(const PackRecord& value) {
    // Here and below, the notes are only wording, which a later build may change.
    const auto& [id, name, contacts, note, alert] = value;
    add(id, name, contacts);
  }
  void add_one(const EnemyRecord& value) {
    const auto& [id, intent, notes] = value;
    add(id, intent);
  }
  void add_one(const InteractionVerdict& value) { ADD_ALL_FIELDS(value, target, allowed); }
  void add_one(const MovementChange& value) { ADD_ALL_FIELDS(value, rules, notice); }

  void add_one(const world::Bounds& value) { ADD_ALL_FIELDS(value, min, max); }
  void add_one(const world::NavPoint& value) { ADD_ALL_FIELDS(value, position, polygon); }
  void add_one(const world::Cover& value) { ADD_ALL_FIELDS(value, position, size, yaw_rad, fixed); }
  void add_one(const world::PlacedCover& value) { ADD_ALL_FIELDS(value, id, cover, x_axis); }

  void add_one(const pack::Event& event) { pack::add_to(hash_, event); }
  void add_one(const pack::Audit& audit) { pack::add_to(hash_, audit); }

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
  void add_one(const world::Level& level) { add(level.hash()); }
};

}  // namespace

void add_to(StateHash& hash, const EntityView& view) { WholeHash(hash).add(view); }

std::uint64_t whole_hash_of(const SessionState& state) {
  StateHash hash;
  WholeHash(hash).add(state);
  return hash.value();
}

}  // namespace packraid::session
