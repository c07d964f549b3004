#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/core/result.hpp"
#include "sim/core/state_hash.hpp"
#include "sim/pack/orders.hpp"
#include "sim/session/game_views.hpp"
#include "sim/session/plan.hpp"
#include "sim/session/rules.hpp"
#include "sim/session/views.hpp"
#include "sim/world/terrain.hpp"

// All that a game's own rules can read of a session and do to it.
namespace packraid::session {

// Past one of these, a call fails with GAME_LIMIT.
constexpr std::size_t max_game_entities = 1024;
constexpr std::size_t max_game_areas = 64;
constexpr std::size_t max_game_goals = 8;
constexpr int max_game_cues_in_a_tick = 256;
/// Further lines are dropped.
constexpr std::size_t max_script_lines_in_a_tick = 16;
// Past one of these, it fails with BAD_ARGUMENT.
constexpr std::size_t max_game_name_bytes = 64;
constexpr std::size_t max_game_text_bytes = 256;
/// Of one amount of damage or healing, and of a player's bonus for one stage.
constexpr int max_game_points = 1'000'000;

/// A client hears of a change of its movement within this many steps on a link of 75 ms each way.
constexpr Ticks default_movement_notice{10};

/// By their bits in `Input::buttons`.
inline constexpr std::array built_in_buttons{"fire", "interact", "place_cover", "remove_cover",
                                             "jump", "sprint",   "crouch",      "dash"};
/// In `EntityView::buttons`, the bits of `Input::game_buttons` come after those.
constexpr int first_game_button = built_in_buttons.size();

/// A pack of this run, from 1. Unlike a pack's number, it is never used again.
using PackId = Id<struct PackTag, std::uint32_t>;

enum class EntityKind : std::uint8_t { session, player, enemy, door, container, corpse, core, game };

/// Any entity, as the rules see it. What its kind does not have is zero.
struct EntityView {
  EntityId id;
  EntityKind kind{};
  bool exists = true;    ///< Else it went in this tick, and this is how it last was.
  std::size_t type = 0;  ///< An enemy's type, a game entity's kind, or a player's weapon.
  std::string name;      ///< A door's, or the id of a player's loadout.
  Vec3 position{};
  Vec3 eye{};
  Vec3 facing{};  ///< Length 1. A player's aim.
  int health = 0;
  int max_health = 0;
  int items = 0;

  // Of a player.
  ParticipantId participant;
  int shield = 0;
  int max_shield = 0;
  bool down = false;
  bool connected = false;
  std::uint32_t buttons = 0;  ///< That it holds. None while it cannot act.
  Stance stance;
  Score score;

  // Of an enemy.
  PackId pack;
  pack::Intent intent{};
  pack::Action action{};
  EntityId target;             ///< Its pack's.
  std::uint16_t contacts = 0;  ///< A bit for each seat that it sees itself.

  // Of a door.
  bool open = false;
  bool locked = false;

  // Of a game entity.
  EntityId source;
  Vec3 velocity{};
};

/// For rules that keep a view among their state.
void add_to(StateHash& hash, const EntityView& view);
/// "player", "enemy" and so on; for a game entity, its declared kind.
std::string_view kind_name(const EntityView& view, const Declarations& declared);

/// Who gives an order and why, for `Session::explain`.
struct OrderOrigin {
  std::string_view where;   ///< "scripts/main.lua:12"
  std::string_view reason;  ///< May be empty.
};

struct Launch {
  std::size_t kind = 0;
  Vec3 from{};
  Vec3 velocity{};
  float gravity = 0;  ///< Metres a second, gained downward in each second.
  Ticks duration{};   ///< After which it lands where it is.
  /// A player's meets enemies, an enemy's meets players, and nobody's meets both.
  EntityId source;
  EntityId target;  ///< The player at whom an enemy launches it.
};

struct RayHit {
  Vec3 position{};
  float distance = 0;
  EntityId body;  ///< 0 for the level, cover or a door.
};

/// An upright cylinder if it has a radius, and otherwise the whole of its bounds. Feet decide who is in it.
struct GameArea {
  std::string name;
  world::Bounds bounds;
  float radius = 0;  ///< About the middle of the bounds.
};

/// A key of content's `[movement]` that is in `movement_keys`, or "speed", with its value in content's units.
struct MovementNumber {
  std::string_view key;
  double value = 0;
};

struct SessionState;

/// A call that fails changes nothing. One that names an entity or a pack that is gone fails with
/// NO_SUCH_ENTITY. One that names the wrong kind of entity, or has a number or a text out of range, fails
/// with BAD_ARGUMENT. Texts must be UTF-8. Spans and pointers hold until the next call that is not const.
///
/// No call can break what the pack AI promises. An enemy is the source of harm only to a player that it sees
/// itself, paths come out of the enemies' own budget, and orders reach them through their one cascade.
class GameControls {
 public:
  explicit GameControls(SessionState& state) : state_(state) {}

  // The run.

  const Rules& rules() const;
  const RunPlan& plan() const;
  Ticks now() const;
  /// Since play began.
  Ticks played() const;
  std::size_t stage() const;
  const world::Terrain& terrain() const;
  /// Adds it, or replaces the one with its id. Goals last until the stage ends.
  Status set_goal(GameGoal goal);
  void clear_goal(std::string_view id);
  /// Replaces what completes this stage. A core is at that point, or else the level's.
  Status set_stage_goal(Goal goal, std::optional<Vec3> core);
  /// These two take effect at the end of the tick. The first outcome counts, and a victory clears this stage.
  void complete_stage();
  void end_run(bool victory);
  /// Adds to what the player is paid when this stage is cleared.
  Status reward(EntityId player, int amount);
  /// Raises the declared cue of that index.
  Status cue(std::size_t cue, EntityId source, EntityId target, int amount, Vec3 position);
  void log(ScriptLine line);

  // Any entity.

  /// Id 0 is the core. Empty if there is no such entity, and there was none earlier in this tick.
  std::optional<EntityView> view(EntityId id) const;
  /// Replaces `ids` with all that exist of a kind, by id.
  void list(EntityKind kind, std::vector<EntityId>& ids) const;
  /// The same with the players, enemies and game entities whose positions are that near, nearest first.
  void list_near(Vec3 point, float radius, std::vector<EntityId>& ids) const;
  /// 0 unless it has been set. An entity that went in this tick still has its fields.
  std::int32_t field(EntityId id, std::size_t field) const;
  /// The field must be declared for the entity's kind, and a flag or a choice be in range.
  Status set_field(EntityId id, std::size_t field, std::int32_t value);
  /// Puts a player on the floor nearest to a point, or a game entity at it. Fails with NO_FLOOR.
  Status place(EntityId id, Vec3 position);
  /// Takes away a game entity, or an enemy with no death and no corpse.
  Status remove(EntityId id);

  // Players and enemies.

  /// Passes through `GameRules::adjust_damage`, and returns the health and shield lost. A game entity as the
  /// source stands for its own. Fails with NO_CONTACT if the source is an enemy that cannot attack the
  /// player.
  Result<int> damage(EntityId target, int amount, EntityId source, std::string_view cause);
  /// Up to its maximum. Each returns what was gained, which is nothing for a player who is down.
  Result<int> heal(EntityId target, int amount);
  Result<int> add_shield(EntityId player, int amount);
  /// False unless it was down.
  Result<bool> revive(EntityId player, int health, EntityId by);
  /// A stunned player can only aim.
  Status stun(EntityId target, Ticks duration);
  /// From `notice` steps on, the player moves by the mission's numbers with these in their place. A client is
  /// told at once, so with enough notice it never mispredicts. A change waits for one that has been
  /// announced. The mission must have `PlayerRules::movement`.
  Status set_movement(EntityId player, std::span<const MovementNumber> numbers, Ticks notice);

  // Packs.

  /// Members with no position are spread round the pack's. Fails with BAD_STAGE or TOO_MANY_ENEMIES.
  Result<PackId> spawn_pack(PackPlan pack);
  /// Those that have a living member, or wait for a respawn.
  std::vector<PackId> packs() const;
  /// Empty once the pack is gone.
  std::string_view pack_name(PackId pack) const;
  void list_members(PackId pack, std::vector<EntityId>& ids) const;
  /// What it does when it knows of nobody. With `post`, a guarding pack goes there first.
  Status order_pack(PackId pack, pack::Orders orders, std::optional<Vec3> post, OrderOrigin origin);
  /// The pack hears a standing player at a point, however far that is. It gains no contact.
  Status alert(PackId pack, EntityId player, Vec3 position, OrderOrigin origin);
  /// Also fails as the kind of order says.
  Status order(const pack::Order& order, OrderOrigin origin);
  /// Packs that hear it take it for `player`'s, or if that is 0 or not standing, for the nearest player's.
  Status noise(Vec3 position, float range, EntityId player);

  // The world.

  /// `owner` is a player, or 0.
  Result<EntityId> spawn(std::size_t kind, Vec3 position, EntityId owner);
  /// Fails with NO_CONTACT if the source is an enemy that cannot attack the target.
  Result<EntityId> launch(const Launch& launch);
  /// The first thing met, among the level and the bodies of standing players and enemies but `ignored`.
  Result<std::optional<RayHit>> cast_ray(Vec3 from, Vec3 direction, float range, EntityId ignored) const;
  /// A complete path for an enemy of that type, or else a player. Fails with NO_PATH, or with
  /// PATH_BUDGET_SPENT once the rules have had half of this tick's queries or none is left.
  Result<const world::Path*> find_path(Vec3 from, Vec3 to, std::optional<std::size_t> enemy_type);
  /// Whether it is so afterwards: a door does not shut on anyone. A lock does not stop this call.
  Result<bool> set_door_open(EntityId door, bool open);
  /// Neither players nor enemies move a locked door, and enemies' paths go round it while it is shut.
  Status set_door_locked(EntityId door, bool locked);
  /// Adds it, or moves the one with its name. Areas last until the stage ends.
  Status set_area(GameArea area);
  void remove_area(std::string_view name);
  /// The players and enemies that the rules have been told are in it, by id. Fails if there is no such area.
  Result<std::span<const EntityId>> in_area(std::string_view name) const;

 private:
  SessionState& state_;
};

}  // namespace packraid::session
