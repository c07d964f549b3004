#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "sim/core/entity.hpp"
#include "sim/core/time.hpp"
#include "sim/core/vec.hpp"

// What can be read of squads from outside.
namespace packraid::squad {

enum class Kind : std::uint8_t { reposition, loot, poi, hold, hunt };
enum class Role : std::uint8_t { converge, cover, stagger };
enum class ObjectiveEnd : std::uint8_t { reached, timed_out, invalidated };
using Ending = ObjectiveEnd;  ///< The name that release 0.1.0 used.

std::string_view name_of(Kind kind);
std::string_view name_of(Role role);
std::string_view name_of(ObjectiveEnd ending);

using ObjectiveId = Id<struct ObjectiveTag, std::uint32_t>;

struct Objective {
  ObjectiveId id;
  Kind kind{};
  Vec3 position{};
  std::optional<EntityId> entity;  ///< The container or corpse, or the player hunted.
  double priority = 0;
};

/// A container or a corpse.
struct Stash {
  EntityId id;
  Vec3 position{};
  int items = 0;
  bool corpse = false;
};

struct MemberStatus {
  EntityId id;
  Role role{};
  Vec3 position{};
  std::optional<Vec3> destination;  ///< Empty also while it fights or follows a script.
  bool returning = false;           ///< To the leader, from beyond the leash.
  int items = 0;
};

struct SquadStatus {
  std::uint16_t pack = 0;
  EntityId leader;
  std::optional<Objective> objective;
  bool corpse = false;     ///< The objective is a corpse.
  bool reachable = false;  ///< The leader has a complete path to it.
  Ticks age{};
  int reached = 0;  ///< How many objectives have ended in each way.
  int timed_out = 0;
  int invalidated = 0;
  std::vector<MemberStatus> members;
};

struct Report {
  std::vector<Objective> catalog;
  std::vector<SquadStatus> squads;  ///< The patrolling packs with a living member.
  float splinter = 0;
  float leash = 0;
};

}  // namespace packraid::squad
