#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/core/entity.hpp"
#include "sim/core/time.hpp"
#include "sim/core/vec.hpp"
#include "sim/pack/rules.hpp"

// What can be read of enemies from outside.
namespace packraid::pack {

enum class Intent : std::uint8_t { advance, engage, cover_grace };
enum class Action : std::uint8_t {
  none,
  windup,
  burst,
  lunge,
  stunned,
  scripted,
  disabled,
  dropping,
  leaping,
  climbing
};
/// The layers of the cascade that picks destinations, strongest first.
enum class Layer : std::uint8_t { none, self, combat, squad, objective };
/// The outcome of one look at one player.
enum class Look : std::uint8_t { absent, seen, out_of_range, out_of_view, blocked };
/// The freshest thing that a member has to go on.
enum class Knowledge : std::uint8_t { none, guidance, sound, damage, sighting, report, contact };
/// Why a member is not walking.
enum class Halt : std::uint8_t {
  none,
  no_destination,
  arrived,
  grace,
  attacking,
  stunned,
  no_route,
  unreachable,
  crowded,
  player,
  door,    ///< It is opening one.
  hiding,  ///< It waits out of sight of a target that it cannot get at.
};

std::string_view name_of(Intent intent);
std::string_view name_of(Action action);
std::string_view name_of(Layer layer);
std::string_view name_of(Look look);
std::string_view name_of(Knowledge knowledge);
std::string_view name_of(Halt halt);
std::string_view name_of(AttackKind kind);

/// A living enemy.
struct Enemy {
  EntityId id;
  std::uint16_t type = 0;   ///< Index among the rules' enemy types.
  std::uint16_t pack = 0;   ///< Index among the stage's packs.
  std::uint16_t index = 0;  ///< Among the stage's members, counted through its packs as written.
  Vec3 position{};          ///< Of the feet.
  Vec2 facing{};            ///< Unit length.
  int health = 0;
  Intent intent{};
  Action action{};
  std::optional<Seat> target;  ///< The pack's.
  std::uint16_t contacts = 0;  ///< A bit for each seat that this member sees itself.
};

struct Projectile {
  EntityId id;
  EntityId source;
  AttackKind kind{};
  Vec3 position{};
  Vec3 velocity{};
  int damage = 0;
  float splash = 0;
  Ticks expires{};
};

/// The cell that a hunting pack is sent to.
struct Guidance {
  Seat seat;
  Vec3 centre{};
};

struct PlayerLook {
  Seat seat;
  Look look{};
  float distance = 0;
};

/// Why one member does what it does.
struct Explanation {
  Enemy enemy;
  std::string type;
  std::vector<PlayerLook> looks;  ///< At every living, connected player.
  std::string why;                ///< The reason for the intent, as a sentence.
  Knowledge knowledge{};
  Ticks grace_left{};
  Ticks commitment_left{};
  Ticks cooldown_left{};
  int role = 0;  ///< 0 approaches directly.
  std::optional<Vec3> destination;
  Layer layer{};
  Halt halt{};
  std::optional<Vec3> slot;  ///< The flank position that it has reserved.
  int flank_failures = 0;
  std::optional<Vec3> memory;
  std::optional<Guidance> guidance;
  std::vector<Vec3> path;  ///< The corners still ahead.
  int items = 0;
};

/// An attack as it started, with the two ends of the sight line that allowed it.
struct AttackStart {
  EntityId member;
  Seat victim;
  AttackKind kind{};
  Ticks seen_at{};
  Vec3 eye{};
  Vec3 seen{};
};

/// What the last tick spent and started, so that the rules can be checked from outside.
struct Audit {
  int path_queries = 0;
  int most_queries_in_a_call = 0;
  std::vector<AttackStart> attacks;
};

}  // namespace packraid::pack
