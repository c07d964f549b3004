#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "sim/core/entity.hpp"
#include "sim/core/time.hpp"
#include "sim/core/vec.hpp"
#include "sim/pack/rules.hpp"
#include "sim/world/level.hpp"

// How a game asks for enemies.
namespace packraid::pack {

/// At one time. Members who are dead for good do not count, nor do packs that have only those. A pack
/// that was spawned empty counts until some member is dead for good.
constexpr std::size_t max_members = 1024;
constexpr std::size_t max_packs = 256;

struct MemberSpawn {
  std::size_t type = 0;  ///< Index among the enemy types.
  Vec3 position{};       ///< Moved onto the nearest floor, which must be within 2 m.
  Vec2 facing{0, 1};     ///< Any length but zero.
  Ticks scripted{};      ///< It stands for this long at the start of each life.
  world::AreaMask areas = world::all_areas;
};

/// Members who share one target and what they know of it.
struct PackSpawn {
  Orders orders = Orders::hunt;
  std::vector<MemberSpawn> members;
  std::optional<Ticks> respawn;  ///< How long after its death a member is due back. See `respawn_due`.
};

struct SpawnedPack {
  std::size_t pack = 0;           ///< Its number, which a later pack may get once this one is dead for good.
  std::vector<EntityId> members;  ///< In the order asked for.
};

}  // namespace packraid::pack
