#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sim/core/random.hpp"
#include "sim/squad/internal/catalog.hpp"
#include "sim/squad/rules.hpp"
#include "sim/world/terrain.hpp"

namespace packraid::squad {

/// How a member's walk to its place at the objective is going.
enum class Trip : std::uint8_t { none, under_way, arrived, unreachable };

struct SquadMember {
  // What the squad is told before each decision.
  EntityId id;
  bool present = false;
  world::Agent agent = 0;
  world::AreaMask areas = world::all_areas;
  world::NavPoint at;
  Trip trip{};

  // What it asks of the member. These are wishes: combat and the member's own needs come first.
  Role role{};
  std::optional<Vec3> place;
  std::optional<Vec3> rally;
};

/// How many ended objectives a squad remembers.
constexpr std::size_t max_shunned = 8;

/// An objective that is not to be picked again for a while.
struct RecentObjective {
  ObjectiveId id;
  Ticks until{};
};

/// A patrolling pack, or one member of it if members choose alone.
struct Squad {
  std::uint16_t pack = 0;
  std::size_t first = 0;  ///< Among all members.
  Random random;
  std::vector<SquadMember> members;
  bool busy = false;  ///< It fights, or follows a memory.

  std::optional<Objective> objective;
  Ticks chosen_at{};
  std::optional<Ticks> holding_since;
  std::uint64_t placed_for = 0;  ///< A fingerprint of who was there when places were given out.
  std::array<RecentObjective, max_shunned> shunned{};
  std::array<int, 3> endings{};  ///< By `ObjectiveEnd`.

  /// The first member who is present, or null.
  const SquadMember* leader() const;
};

/// A leader stands at a container or corpse, and takes what it holds.
struct Looting {
  EntityId member;
  EntityId stash;
};

/// What squads decide on.
struct SquadContext {
  const world::Terrain& terrain;
  const Settings& settings;
  Catalog& catalog;
  std::span<const Squad> squads;
  Ticks now;
  bool tells_storeys_apart = false;  ///< Off for games whose players keep to the floor.
};

/// Whether the leader is within `reach` of the objective, and not on a storey above or below it.
bool is_near(const SquadMember& leader, const Objective& objective, const SquadContext& context);

/// Ends the squad's objective if it is over, picks the next, and gives each member its place.
std::optional<Looting> decide(Squad& squad, const SquadContext& context);

}  // namespace packraid::squad
