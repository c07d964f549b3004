#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "sim/core/random.hpp"
#include "sim/core/result.hpp"
#include "sim/core/state_hash.hpp"
#include "sim/pack/config.hpp"
#include "sim/pack/events.hpp"
#include "sim/pack/orders.hpp"
#include "sim/pack/rules.hpp"
#include "sim/pack/shapes.hpp"
#include "sim/pack/spawn.hpp"
#include "sim/pack/views.hpp"
#include "sim/squad/views.hpp"
#include "sim/world/terrain.hpp"

// The pack AI. Headers in this folder are its whole interface; those in internal/ are not installed.
namespace packraid::pack {

/// Members look, and squads choose, on every third tick: 1, 4, 7 and so on.
constexpr Ticks decision_interval{3};
constexpr bool is_decision_tick(Ticks now) { return now % decision_interval == Ticks{1}; }

/// Beyond this many corpses with something on them, the oldest goes.
constexpr std::size_t max_corpses = 64;

/// A player that enemies can see, hear and attack.
struct Target {
  Seat seat;
  Cylinder body;
  Vec3 eye{};  ///< The point that enemies look for.
};

/// A member as a game's shots and collisions need it.
struct Body {
  EntityId id;
  Cylinder shape;  ///< A dead member's stays where it fell.
  Ticks born{};    ///< When this life began.
  std::uint16_t type = 0;
  std::uint16_t pack = 0;
  std::uint8_t agent = 0;  ///< The `world::Agent` whose floor it walks on.
  bool alive = false;
  bool enabled = true;

  bool active() const { return alive && enabled; }
};

struct Damage {
  int amount = 0;
  std::optional<Seat> attacker;  ///< Empty for a trap or a fall, which the pack does not react to.
  Vec3 from{};                   ///< Where the attacker stood.
};

struct Wound {
  int health_lost = 0;
  bool killed = false;
};

/// The pieces of state that `Enemies::add_to` hashes.
enum class HashPart : std::uint8_t {
  members,  ///< Packs, members, projectiles and respawns.
  patrols,  ///< Containers, corpses, objectives and squads.
  format1,  ///< What recordings of format 1 took in of both. It never changes.
};

struct EnemiesState;

/// All the enemies on one level. A game calls `set_targets` and `step` 30 times a second, and applies the
/// `events`:
///
///     Enemies enemies = *Enemies::create(config, terrain, ids, random);
///     enemies.spawn({.members = {{.type = 0, .position = {0, 0, 20}}}});
///     enemies.set_targets(players);
///     enemies.step();
///     for (const Event& event : enemies.events()) ...
///
/// The same calls in the same order give the same `hash()`. A call that fails changes nothing, and neither
/// does a const one. A call that names a member fails with NO_SUCH_ENEMY unless it lives, one that names a
/// seat with BAD_SEAT unless it is a target, and any with BAD_ARGUMENT for a number out of range or a point
/// that is not finite or is far outside any level. Spans and pointers hold until the next call that is not
/// const. Once routes have grown to their usual length, a tick allocates nothing: only `spawn`,
/// `hit_under_way`, errors and calls that return a container do.
///
/// Not thread-safe, but separate objects may run on separate threads and share a level.
class Enemies {
 public:
  /// Starts with no members, and with the level's containers. The terrain, ids and generator are the game's,
  /// and must outlive the result; the game may change cover and draw from the other two between calls.
  /// Fails with BAD_ENEMY_TYPE if a type is unusable or the level was not baked for its size, and with
  /// BAD_SETTINGS for the rest of `config`.
  static Result<Enemies> create(Config config, const world::Terrain& terrain, EntityIds& ids, Random& random,
                                Ticks now = {});
  /// An object that was moved from can only be assigned to or destroyed.
  Enemies(Enemies&&) noexcept;
  Enemies& operator=(Enemies&&) noexcept;
  ~Enemies();

  // Who is there.

  /// Adds a pack, at any time. It first clears away members who are dead for good, which changes the `index`
  /// of others. Fails with BAD_ENEMY_TYPE, NO_FLOOR or TOO_MANY_ENEMIES.
  Result<SpawnedPack> spawn(const PackSpawn& pack);
  /// Takes a member out for good, with no corpse. It may be one that waits to respawn. Its shots fly on.
  Status remove(EntityId member);
  /// Gives each dead member whose time has come a new life and id, where and as it was first spawned.
  void respawn_due();
  /// For packs that were spawned ahead of play: their `scripted` time, and the wait for their first guidance,
  /// count from now.
  void start_clocks();

  // What the game reports.

  /// Replaces the targets, which are in rising order of seats below `max_seats`. A seat that is left out is
  /// forgotten at once: as contact, target, memory, guidance and objective.
  Status set_targets(std::span<const Target> targets);
  /// A member that is left with no health dies, and leaves a corpse if it carried items.
  Result<Wound> damage(EntityId member, const Damage& damage);
  /// Up to its type's health. Returns what it gained.
  Result<int> heal(EntityId member, int amount);
  /// Packs with a member within `range_m`, times its hearing, remember the place.
  Status noise(Seat seat, Vec3 position, float range_m);
  /// The member neither walks nor attacks for `duration` from the next step. A longer stun stays.
  Status stun(EntityId member, Ticks duration);
  /// Each kind of order says how else it can fail.
  Status order(const Order& order);
  /// What a pack does from now on when it knows of nobody. One that guards may have a post to do it at. Fails
  /// with BAD_ARGUMENT if there is no such pack, or a post goes with other orders.
  Status set_orders(std::size_t pack, Orders orders, std::optional<Vec3> post = {});
  /// Takes one query from the path budget of this tick, for a search of the game's own. False if none is
  /// left.
  bool spend_path_query();
  /// Empties a container or clears away a corpse, and returns how many items it held. Fails with BAD_ARGUMENT
  /// if there is none with that id.
  Result<int> take_items(EntityId stash);

  // Time.

  /// Plays one tick: members look, choose, plan, move and attack, and projectiles fly.
  void step();
  /// Moves the clock on ahead of `step`, which otherwise does so itself. Reports that follow then belong to
  /// the coming step's tick. A tick that is begun and not stepped passes with the enemies frozen.
  void begin_tick();
  /// The tick that was last begun or played.
  Ticks now() const;

  // What the last step did. `begin_tick` empties these.

  std::span<const Event> events() const;
  std::span<const Looting> lootings() const;
  const Audit& audit() const;

  // The present state.

  /// The living, in the order of their ids.
  std::vector<Enemy> living() const;
  /// The same, reusing the memory of `out`.
  void list_living(std::vector<Enemy>& out) const;
  /// Empty unless it lives.
  std::optional<Enemy> find(EntityId member) const;
  /// By `Enemy::index`, with the dead that have not been cleared away.
  std::span<const Body> bodies() const;
  /// Empty if there is no such pack.
  std::span<const Body> bodies_of(std::size_t pack) const;
  /// Whether the pack has a living member, or one that waits to respawn.
  bool has_members(std::size_t pack) const;
  /// Every pack's number is below this.
  std::size_t pack_count() const;
  std::span<const Target> targets() const;
  std::span<const Projectile> projectiles() const;
  /// Containers and corpses.
  std::span<const squad::Stash> stashes() const;
  /// Why a member does what it does. Empty unless it lives.
  std::optional<Explanation> explain(EntityId member) const;
  squad::Report squads() const;

  // For rules that keep players from gaining by dropping out or by walling themselves in. The questions have
  // "no" for an answer if there is no such pack, member or target.

  /// Whether the seat is the pack's target, memory or guidance, or any member's contact.
  bool is_aware_of(std::size_t pack, Seat seat) const;
  /// Whether a squad of the pack has the hunt for that seat as its objective.
  bool is_hunting(std::size_t pack, Seat seat) const;
  /// Whether a member of the pack would see an eye at that point. It makes no contact.
  bool could_see(std::size_t pack, Vec3 eye) const;
  /// One hit for all that is under way against the seat: every strike and shot not yet let go, and the
  /// projectiles that will reach it where it stands.
  std::optional<Event> hit_under_way(Seat seat) const;
  /// The pack hears the seat at `position`, however far that is.
  Status alert(std::size_t pack, Seat seat, Vec3 position);
  /// Members give up what they have not yet let go at the seat. The next step has the `cancel` events.
  void cancel_attacks_on(Seat seat);
  /// A path to where the member would have the seat in reach and in sight, or null. `terrain` is of the same
  /// level, and may have other cover. The search comes out of the path budget of a tick that is begun.
  const world::Path* find_way_to_attack(EntityId member, Seat seat, const world::Terrain& terrain);

  // Checks.

  /// Of all the state that the object owns, computed on demand.
  std::uint64_t hash() const;
  /// For a game that hashes the enemies among its own state.
  void add_to(StateHash& hash, HashPart part) const;
  /// What must hold between any two calls. Fails with BROKEN_INVARIANT, naming the tick and what broke, and
  /// allocates nothing otherwise.
  Status check_invariants() const;

 private:
  explicit Enemies(std::unique_ptr<EnemiesState> state);
  friend EnemiesState& state_of(Enemies& enemies);  // For the library's own tests.

  std::unique_ptr<EnemiesState> state_;
};

// For a game that keeps events or an audit among its own state.
void add_to(StateHash& hash, const Event& event);
void add_to(StateHash& hash, const Audit& audit);
/// Keeps its memory.
void clear(Audit& audit);

}  // namespace packraid::pack
