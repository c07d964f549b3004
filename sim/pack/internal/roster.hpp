#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sim/pack/internal/member.hpp"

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
  std::optional<Vec3> point;       ///< Of that probe, on the floor.
  std::array<Vec3, 12> visited{};  ///< The latest points of the wider search, in a ring.
  std::size_t visits = 0;
};

struct Pack {
  Orders orders{};
  std::size_t first = 0;  ///< Among the roster's members.
  std::size_t count = 0;

  std::optional<Seat> target;
  Ticks committed_until{};
  std::optional<Seat> latest_attacker;
  bool engaged = false;
  Vec3 last_sighting{};
  std::optional<Memory> memory;
  Search search;
  std::optional<Vec3> post;  ///< Of one that guards.
};

/// Where a member stood at a decision. Finding neighbours reads these many times, so they are kept small.
struct SweepEntry {
  Vec3 position{};
  float radius = 0;
  std::uint16_t member = 0;
  bool alive = false;
};

/// The packs, their members and their projectiles.
struct Roster {
  std::vector<Pack> packs;
  std::vector<Member> members;  ///< Pack by pack. The dead keep their place until a spawn.
  std::vector<Projectile> projectiles;
  std::size_t next_to_plan = 0;
  std::uint32_t cover_revision = 0;
  std::vector<SweepEntry> west_to_east;  ///< Members, as of the last decision.
  std::vector<std::array<double, AvoidanceState::max_neighbours>> nearest;  ///< Working memory, beside that.
  world::Path found;  ///< Working memory, so that a failed search spoils no route.

  std::span<Member> members_of(const Pack& pack) { return {members.data() + pack.first, pack.count}; }
  std::span<const Member> members_of(const Pack& pack) const {
    return {members.data() + pack.first, pack.count};
  }
};

/// What the steps of one tick read and write, besides the roster.
struct TickContext {
  const world::Terrain& terrain;
  const Tactics& tactics;
  std::span<const Target> players;  ///< By seat.
  Ticks now;
  EntityIds& ids;
  std::vector<Event>& events;
  Audit& audit;

  /// Null if that seat is no target.
  const Target* player(Seat seat) const;
};

/// Numbers the pack's active members from 0.
void assign_roles(Roster& roster, const Pack& pack);

}  // namespace packraid::pack
