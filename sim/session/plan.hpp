#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/core/result.hpp"
#include "sim/pack/shapes.hpp"
#include "sim/session/rules.hpp"
#include "sim/world/level.hpp"

namespace packraid::world {
class Terrain;
}

namespace packraid::session {

constexpr std::size_t max_stages = 16;
constexpr std::size_t max_packs = 256;     ///< In a stage.
constexpr std::size_t max_members = 1024;  ///< In a stage.

struct MemberPlan {
  std::size_t type = 0;          ///< Index among the rules' enemy types.
  std::optional<Vec3> position;  ///< By default, near the pack's spawn.
  std::optional<Vec2> facing;    ///< By default, toward the first player spawn.
  Ticks scripted{};              ///< It stands in a scripted state for this long after it spawns.
  world::AreaMask areas = world::all_areas;
};

struct PackPlan {
  std::string name;
  pack::Orders orders = pack::Orders::hunt;
  std::string spawn;             ///< A pack spawn of the level. By default they are taken in turn.
  std::optional<Vec3> position;  ///< Instead of a named spawn.
  std::optional<Ticks> respawn;  ///< How long after its death a member comes back, if it does.
  std::vector<MemberPlan> members;
};

/// What completes a stage.
enum class Goal : std::uint8_t {
  core,     ///< A player picks up the core.
  cleared,  ///< Every enemy is dead.
  none,     ///< Nothing: it goes on until defeat.
};

struct StagePlan {
  std::string level_name;  ///< As content wrote it: a shipped level's name, or a path.
  std::shared_ptr<const world::Level> level;
  std::vector<Vec3> player_spawns;  ///< By seat. By default, the level's.
  std::vector<PackPlan> packs;
  Goal goal = Goal::core;
  std::optional<Vec3> core;  ///< By default, the level's.
  int reward = 0;            ///< For each player.
};

/// The enemies that a party of one size meets, in percent of their own numbers.
struct PartyScale {
  int enemy_health = 100;
  int enemy_damage = 100;
};

struct RunPlan {
  int start_players = 1;  ///< Play begins once this many are connected.
  std::vector<StagePlan> stages;
  /// For one player, for two, and so on. A larger party meets the last. Empty: no scaling.
  std::vector<PartyScale> party_scaling;
  std::vector<PackPlan> named_packs;  ///< That the game's own rules may spawn.
};

world::AgentSize agent_size(const PlayerRules& player);
world::AgentSize agent_size(const pack::EnemyType& type);
/// The sizes that every level is to be baked for, the players' first.
std::vector<world::AgentSize> agent_sizes(const Rules& rules);

/// Completes a plan whose stages have their levels: afterwards every seat and member has a position on the
/// floor, every member a facing, and a stage has a core exactly if that is its goal.
Result<RunPlan> lay_out(const Rules& rules, RunPlan plan);

/// The same for one more pack, in a stage that is being played. It keeps clear of `bodies`, and takes the
/// pack spawn of number `turn` if it names no place.
Result<PackPlan> lay_out_pack(const Rules& rules, const StagePlan& stage, const world::Terrain& terrain,
                              std::span<const pack::Cylinder> bodies, std::size_t turn, PackPlan pack);

// Names that release 0.1.0 used.
constexpr auto most_stages = max_stages;
constexpr auto most_packs = max_packs;
constexpr auto most_members = max_members;

}  // namespace packraid::session
