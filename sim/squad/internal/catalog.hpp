#pragma once

#include <cstdint>
#include <span>
#include <tuple>
#include <vector>

#include "sim/squad/views.hpp"
#include "sim/world/level.hpp"

namespace packraid::squad {

/// Everything on a stage that is worth going to. It knows no squads.
class Catalog {
 public:
  /// `containers` are the markers' containers, in their order.
  Catalog(const world::Markers& markers, std::span<const Stash> containers);

  std::span<const Objective> objectives() const { return objectives_; }
  /// Null once it is gone.
  const Objective* find(ObjectiveId id) const;

  void add_corpse(const Stash& corpse);
  /// Replaces the hunt for the same player.
  void add_hunt(EntityId player, Vec3 last_known);
  /// Removes the loot in a container or corpse, or the hunt for a player.
  void remove(EntityId entity);
  /// Every member, for the state hash.
  auto fields() const {
    const auto& [all, last_id] = *this;
    return std::tie(all, last_id);
  }

 private:
  void add(Kind kind, Vec3 position, double priority, std::optional<EntityId> entity = {});
  void add_anchors(std::span<const world::Marker> spawns);

  std::vector<Objective> objectives_;  ///< By id.
  std::uint32_t last_id_ = 0;
};

}  // namespace packraid::squad
