#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sim/pack/enemies.hpp"
#include "sim/pack/internal/roster.hpp"
#include "sim/squad/internal/squad.hpp"

namespace packraid::pack {

/// Where one member comes from, and when.
struct SpawnSlot {
  MemberSpawn spawn;
  world::NavPoint at;
  Ticks born{};
  std::optional<Ticks> respawn_at;
  std::optional<Ticks> respawn_delay;
};

/// All that is behind `Enemies`.
struct EnemiesState {
  const world::Terrain& terrain;
  EntityIds& ids;
  Random& random;
  std::vector<BakedType> types;  ///< Members point into it, so it never grows.
  Tactics tactics;
  squad::Settings squad_settings;

  Ticks now{};
  bool tick_begun = false;       ///< And not yet stepped.
  bool decision_missed = false;  ///< One has passed with the enemies frozen, since the last step.
  bool attacks_settled = true;   ///< Nothing since the last step can have left an attack without contact.
  std::vector<Target> targets;
  unsigned target_seats = 0;  ///< The same, as a bit for each seat.

  Roster roster;
  std::vector<SpawnSlot> spawn_slots;     ///< By member.
  std::vector<Body> bodies;               ///< By member: what a game may see of it.
  std::vector<std::uint16_t> free_packs;  ///< Numbers that a new pack may take.
  std::vector<squad::Stash> stashes;
  squad::Catalog catalog;
  std::vector<squad::Squad> squads;

  std::vector<Event> events;
  std::size_t events_stepped =
      0;  ///< Those after these were raised since the last step, and go with the next.
  std::vector<Looting> lootings;
  Audit audit;

  TickContext context() { return {terrain, tactics, targets, now, ids, events, audit}; }
  bool is_target(Seat seat) const { return seat.value < max_seats && (target_seats >> seat.value & 1U) != 0; }
  /// The index of a living member.
  std::optional<std::size_t> find_member(EntityId id) const;
  /// Brings the member's entry in `bodies` up to date.
  void publish_body(std::size_t index);

  std::span<Member> members_of(const squad::Squad& squad) {
    return {roster.members.data() + squad.first, squad.members.size()};
  }
  std::span<const Member> members_of(const squad::Squad& squad) const {
    return {roster.members.data() + squad.first, squad.members.size()};
  }
};

inline EnemiesState& state_of(Enemies& enemies) { return *enemies.state_; }

}  // namespace packraid::pack
