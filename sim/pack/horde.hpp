#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sim/pack/member.hpp"

namespace packraid::pack {

/// Where a player is believed to be. It steers; it is never contact.
struct Memory {
  Seat seat;
  Vec3 position{};
  Knowledge source{};  ///< A sound, damage or a sighting.
  Ticks at{};
  Ticks until{};
};

/// A hunting pack's sweep of its guidance cell.
struct Search {
  std::optional<Guidance> guidance;
  std::optional<Seat> seat;  ///< Whose turn it is, or was last.
  Ticks refresh_at{};
  Ticks rotate_at{};
  std::optional<Guidance> swept;  ///< The guidance, or an earlier one that the pack is seeing through.
  Ticks patient_until{};
  std::size_t probe = 0;
  std::optional<Vec3> point;  ///< Of that probe, on the floor.
};

struct Pack {
  Orders orders{};
  std::size_t first = 0;  ///< Among the horde's members.
  std::size_t count = 0;

  std::optional<Seat> target;
  Ticks committed_until{};
  std::optional<Seat> latest_attacker;
  bool engaged = false;
  Vec3 last_sighting{};
  std::optional<Memory> memory;
  Search search;
};

/// Where a member stood at a decision. Finding neighbours reads these many times, so they are kept small.
struct Standing {
  Vec3 position{};
  float radius = 0;
  std::uint16_t member = 0;
  bool alive = false;
};

/// All the enemies of a stage.
struct Horde {
  std::vector<Pack> packs;
  std::vector<Member> members;  ///< Pack by pack. The dead keep their place.
  std::vector<Projectile> projectiles;
  std::size_t next_to_plan = 0;
  std::uint32_t cover_revision = 0;
  std::vector<Standing> west_to_east;                               ///< Members, as of the last decision.
  std::vector<std::array<double, Jostle::max_neighbours>> nearest;  ///< Working memory, beside that.
  world::Path found;  ///< Working memory, so that a failed search spoils no route.

  std::span<Member> members_of(const Pack& pack) { return {members.data() + pack.first, pack.count}; }
  std::span<const Member> members_of(const Pack& pack) const {
    return {members.data() + pack.first, pack.count};
  }
};

enum class EventKind : std::uint8_t { windup, cancel, launch, strike, impact, hit, lost_sight };

/// What enemies did, for the session to carry out and announce.
struct Event {
  EventKind kind{};
  EntityId source;
  std::optional<Seat> player;
  int amount = 0;
  Vec3 position{};
  AttackKind attack{};
};

/// Everything around the horde during one tick.
struct Field {
  const world::Terrain& terrain;
  const Tactics& tactics;
  std::span<const Quarry> players;  ///< By seat.
  Ticks now;
  EntityIds& ids;
  std::vector<Event>& events;
  Audit& audit;

  /// Null if that player is down or gone.
  const Quarry* player(Seat seat) const;
};

constexpr Ticks decision_interval{3};
constexpr bool is_decision_tick(Ticks now) { return now % decision_interval == Ticks{1}; }

/// Numbers the pack's active members from 0.
void assign_roles(Horde& horde, const Pack& pack);

}  // namespace packraid::pack
