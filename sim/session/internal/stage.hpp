#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "sim/core/random.hpp"
#include "sim/pack/enemies.hpp"
#include "sim/session/internal/history.hpp"
#include "sim/session/plan.hpp"
#include "sim/session/views.hpp"

namespace packraid::session {

/// Everything that lasts for one stage.
struct Stage {
  Stage(const Rules& rules, const StagePlan& plan, Ticks now, EntityIds& ids, Random& random);
  Stage(const Stage&) = delete;  // The enemies point at the terrain.
  Stage& operator=(const Stage&) = delete;

  /// Adds a pack that is laid out, and returns its number.
  Result<std::size_t> spawn_in_play(const PackPlan& pack);

  world::Terrain terrain;
  Ticks opened_at;
  std::vector<world::NavPoint> player_spawns;
  pack::Enemies enemies;
  History history;
  std::vector<Cover> cover;  ///< In the order of the terrain's.
  std::vector<Door> doors;   ///< In the order of the level's.
  std::optional<Vec3> core;
  /// The most seats that have been taken at once since play began here. It never falls, so nobody makes the
  /// enemies weaker by leaving or dropping.
  std::size_t party_size = 0;

  Ticks sealed_for{};          ///< For which cover has kept enemies from a player, since a piece last fell.
  Ticks cover_barred_until{};  ///< Nobody places any before then.
  std::size_t sealing_checks = 0;  ///< Counts through the pairs of a member and a player.
  world::Terrain unbuilt;          ///< Working memory: the terrain without the players' cover.
};

}  // namespace packraid::session
