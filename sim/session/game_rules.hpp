#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "sim/core/state_hash.hpp"
#include "sim/session/game_controls.hpp"

// The one interface through which a game's own rules take part in a session. docs/scripting.md has the order
// in which they are called.
namespace packraid::session {

namespace event {

struct RunStarted {};
struct RunEnded {
  bool victory = false;
};
struct StageStarted {
  std::size_t stage = 0;
};
/// Before its rewards are paid.
struct StageCleared {
  std::size_t stage = 0;
};
/// Once play has begun, for each player who has a seat or takes one. A disconnect changes nothing.
struct Joined {
  EntityId player;
  bool returning = false;  ///< It left this run earlier, and has its fields back.
};
struct Left {
  EntityId player;
};
struct Ticked {};
struct ButtonChanged {
  EntityId player;
  int button = 0;  ///< The number of its bit in `EntityView::buttons`.
  bool pressed = false;
};
/// By the stage, by the rules, or by a respawn.
struct EnemySpawned {
  EntityId enemy;
};
struct EnemyDied {
  EntityId enemy;
  EntityId killer;  ///< Here and below, 0 is nobody.
};
struct PlayerDowned {
  EntityId player;
  EntityId by;
};
struct PlayerRevived {
  EntityId player;
  EntityId by;
};
struct Looted {
  EntityId taker;  ///< A player or an enemy.
  EntityId stash;
  int items = 0;
};
struct DoorMoved {
  EntityId door;
  EntityId by;
  bool open = false;
};
/// Whoever dies or leaves inside an area also crosses out of it.
struct AreaCrossed {
  std::string area;
  EntityId who;  ///< A player or an enemy.
  bool entered = false;
};
/// The first member of a pack sees a player, or the last no longer does.
struct ContactChanged {
  PackId pack;
  EntityId player;
  EntityId spotter;  ///< 0 if contact was lost.
};
struct IntentChanged {
  EntityId enemy;
  pack::Intent intent{};
  pack::Intent before{};
};
/// A launched entity has met a body or the level, or its time is up. It is gone.
struct Landed {
  EntityId projectile;
  EntityId struck;
};
/// Comes after all else that concerns the entity, and is the last moment at which it has a view.
struct Gone {
  EntityId entity;
};

}  // namespace event

using GameEvent =
    std::variant<event::RunStarted, event::RunEnded, event::StageStarted, event::StageCleared, event::Joined,
                 event::Left, event::Ticked, event::ButtonChanged, event::EnemySpawned, event::EnemyDied,
                 event::PlayerDowned, event::PlayerRevived, event::Looted, event::DoorMoved,
                 event::AreaCrossed, event::ContactChanged, event::IntentChanged, event::Landed, event::Gone>;

/// Damage that is about to be done.
struct Hit {
  EntityId target;
  EntityId source;  ///< A player, an enemy or 0. It may have gone since it fired.
  int amount = 0;
  std::string_view
      cause;  ///< A weapon's name, the name of an enemy's kind of attack, or the rules' own word.
};

/// The rules of one run. They must be deterministic: no clock, no I/O, and random numbers only from their
/// seed. They are called only within a tick, while the run is being played, and `game` is good only for that
/// call. The first error that they return is the session's fault, after which they are never called.
class GameRules {
 public:
  virtual ~GameRules() = default;

  /// Before any other call of a tick.
  virtual void begin_tick() = 0;
  /// Never within another call. What the rules cause is told afterwards, in the same tick.
  virtual Status notify(GameControls& game, const GameEvent& event) = 0;
  /// Whether a player whose weapon is ready may fire it. It is asked in each step until it may.
  virtual Result<bool> allows_shot(GameControls& game, EntityId player) = 0;
  /// Whether a player may do what it usually does with the thing in its reach, if there is one. It is asked
  /// once for each thing in one press. Here 0 is the core.
  virtual Result<bool> allows_interaction(GameControls& game, EntityId player,
                                          std::optional<EntityId> target) = 0;
  /// The amount to do instead: none at 0 or less. It may be called within any other call but itself.
  virtual Result<int> adjust_damage(GameControls& game, const Hit& hit) = 0;

  /// All state that any later call could depend on.
  virtual void add_to(StateHash& hash) const = 0;
  /// Since they were started.
  virtual RulesCost cost() const = 0;
};

/// Makes the rules of each run. Sessions on any threads share one.
class GameRulesFactory {
 public:
  virtual ~GameRulesFactory() = default;
  /// `rules` and `plan` outlive the result.
  virtual Result<std::unique_ptr<GameRules>> start(const Rules& rules, const RunPlan& plan,
                                                   std::uint64_t seed) const = 0;
};

}  // namespace packraid::session
