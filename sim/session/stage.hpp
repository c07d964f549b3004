#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "sim/core/random.hpp"
#include "sim/pack/horde.hpp"
#include "sim/session/history.hpp"
#include "sim/session/plan.hpp"
#include "sim/session/views.hpp"
#include "sim/squad/squad.hpp"

namespace packraid::session {

/// Beyond this many corpses with something on them, the oldest goes.
constexpr std::size_t max_corpses = 64;

/// Where one member comes from, and when.
struct Berth {
  MemberPlan plan;
  world::NavPoint at;
  Ticks born{};
  std::optional<Ticks> respawn_at;
};

/// Everything that lasts for one stage.
struct Stage {
  Stage(const Rules& rules, const StagePlan& plan, Ticks now, EntityIds& ids, Random& random);
  Stage(const Stage&) = delete;  // Members point at breeds.
  Stage& operator=(const Stage&) = delete;

  /// Gives the member a new life at its berth.
  void spawn(std::size_t index, Ticks now, EntityIds& ids);
  /// Starts the clocks of scripts and guidance, when play begins.
  void start(Ticks now, const pack::Tactics& tactics);
  /// The member leaves a corpse, if it carried anything.
  void kill(std::size_t index, Ticks now, std::optional<Ticks> respawn, EntityIds& ids);
  /// Empties a container, or clears away a corpse. Returns how many items it held.
  int take_items(EntityId stash);
  std::optional<std::size_t> find_member(EntityId id) const;
  std::span<pack::Member> members_of(const squad::Squad& squad) {
    return {horde.members.data() + squad.first, squad.troopers.size()};
  }
  std::span<const pack::Member> members_of(const squad::Squad& squad) const {
    return {horde.members.data() + squad.first, squad.troopers.size()};
  }

  world::Terrain terrain;
  Ticks opened_at;
  std::vector<world::NavPoint> player_spawns;
  std::vector<pack::Breed> breeds;
  pack::Horde horde;
  std::vector<Berth> berths;  ///< By member.
  History history;
  std::vector<squad::Stash> stashes;
  squad::Catalog catalog;
  std::vector<squad::Squad> squads;
  std::vector<Cover> cover;  ///< In the order of the terrain's.
  std::optional<Vec3> core;

  Ticks sealed_for{};          ///< For which cover has kept enemies from a player, since a piece last fell.
  Ticks cover_barred_until{};  ///< Nobody places any before then.
  std::size_t sealing_checks = 0;  ///< Counts through the pairs of a member and a player.
  world::Terrain unbuilt;          ///< Working memory: the terrain without the players' cover.
};

}  // namespace packraid::session
