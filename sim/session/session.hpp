#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "sim/core/result.hpp"
#include "sim/pack/orders.hpp"
#include "sim/session/input.hpp"
#include "sim/session/plan.hpp"
#include "sim/session/rules.hpp"
#include "sim/session/views.hpp"

namespace packraid::world {
class Terrain;
}

namespace packraid::session {

/// How many of one player's inputs may wait for their step.
constexpr std::size_t max_waiting_inputs = 128;
/// How many players a run keeps a record of, seated or not.
constexpr std::size_t max_participants = 64;

/// One co-op session. The same calls in the same order give the same `hash()` after every tick. A call that
/// fails changes nothing, and neither does a const one. Not thread-safe.
class Session {
 public:
  /// `plan` comes from `lay_out`.
  Session(Rules rules, RunPlan plan, std::uint64_t seed);
  Session(Session&&) noexcept;
  Session& operator=(Session&&) noexcept;
  ~Session();

  /// Takes a free seat, or returns to its own, whose waiting inputs are dropped. A participant who left this
  /// run gets its state back, in any seat. One of unknown identity is whoever has the seat, or else new.
  /// Fails with BAD_SEAT, SEAT_TAKEN, ALREADY_SEATED (in another) or TOO_MANY_PLAYERS.
  Status join(Seat seat, ParticipantId participant = {});
  /// The same with a loadout. Once play has begun, a player whom the run remembers keeps the one that it had.
  Status join(Seat seat, ParticipantId participant, const Loadout& loadout);
  /// While the start is held, play does not begin. It stays so through a reset.
  void hold_start(bool held);
  /// The player keeps its seat, but is no contact, target or guidance until it joins again.
  void disconnect(Seat seat);
  /// Frees the seat. The run keeps the player's record.
  void leave(Seat seat);
  /// A clean run in the next epoch, with the same seats. Ticks count on; inputs and cues count from 1 again.
  void reset();
  void end();

  /// Queues an input for its step. Fails with NOT_JOINED, BAD_INPUT (a number that is not finite, an unknown
  /// weapon), UNDECLARED_BUTTON, STALE_INPUT (its sequence does not rise) or TOO_MANY_INPUTS.
  Status submit(Seat seat, const Input& input);
  void tick();

  /// For set pieces that a game directs. Fails with NO_SUCH_ENEMY, or as the kind of order says.
  Status order(const pack::Order& order);
  // Short for one kind of order each.
  Status script(EntityId member, std::optional<Vec3> walk_to, Ticks duration);
  Status set_enabled(EntityId member, bool enabled);
  Status set_type(EntityId member, std::size_t type);
  Status set_areas(EntityId member, world::AreaMask areas);

  const Rules& rules() const;
  const RunPlan& plan() const;
  /// The last tick that ran; 0 before the first.
  Ticks now() const;
  /// From 1.
  std::uint32_t epoch() const;
  Phase phase() const;
  /// Index among the plan's stages.
  std::size_t stage() const;
  const world::Terrain& terrain() const;

  // Spans hold until the next call that is not const. Each is in the order of seats or ids.
  std::span<const Player> players() const;
  /// Null for a free seat.
  const Player* player(Seat seat) const;
  /// Of a seat that is taken.
  const Loadout& loadout(Seat seat) const;
  int max_health(Seat seat) const;
  int max_shield(Seat seat) const;
  bool start_held() const;
  /// The results that the run would have if it ended now, with the present phase as their outcome.
  Results standings() const;
  /// Whether this run has a record of the participant, seated or not.
  bool remembers(ParticipantId participant) const;
  std::span<const pack::Enemy> enemies() const;
  std::span<const pack::Projectile> projectiles() const;
  /// All that stands, the level's own included.
  std::span<const Cover> cover() const;
  std::span<const Door> doors() const;
  /// Containers and corpses.
  std::span<const squad::Stash> stashes() const;
  std::optional<Vec3> core() const;
  /// Once the run is over.
  const std::optional<Results>& results() const;

  // What the game's own rules have added. All is empty in a game that has none.
  std::span<const GameEntity> game_entities() const;
  /// By entity, and then by field. That includes those for an owner alone.
  std::span<const FieldValue> fields() const;
  std::span<const GameGoal> goals() const;
  /// Changes whenever the goals do.
  std::uint32_t goals_revision() const;
  /// What completes this stage: the plan's goal, unless the rules have set another.
  Goal stage_goal() const;
  /// Of the last tick.
  std::span<const ScriptLine> script_lines() const;
  /// Whether the rules put that player somewhere in the last tick, which is no move of its own.
  bool was_placed(Seat seat) const;
  RulesCost rules_cost() const;
  /// The error that stopped the rules, with its tick. The session can still be ticked, but a host ends it.
  const std::optional<Error>& rules_fault() const;

  /// Of the last tick. Only ticks raise cues. The `reward` cues of a stage say what each player is paid.
  std::span<const Cue> cues() const;
  const pack::Audit& audit() const;
  /// Empty if there is no such living enemy.
  std::optional<pack::Explanation> explain(EntityId member) const;
  squad::Report squads() const;
  /// Of all the state, computed on demand.
  std::uint64_t hash() const;
  /// Of the part of the state that recordings of format 1 were hashed by.
  std::uint64_t format1_hash() const;

  /// What must hold after every tick. Fails with BROKEN_INVARIANT, naming the tick and what broke, or with
  /// the `rules_fault`, and allocates nothing otherwise.
  Status check_invariants() const;
  /// Corrupts the stage, so that a test can see what a host does about it. The session can still be ticked.
  void break_invariant_for_test();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// The name that release 0.1.0 used.
constexpr auto most_waiting_inputs = max_waiting_inputs;

}  // namespace packraid::session
