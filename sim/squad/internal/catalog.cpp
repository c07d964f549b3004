#include "sim/squad/internal/catalog.hpp"

#include <algorithm>

namespace packraid::squad {
namespace {

/// A waypoint was placed on purpose, so at its default priority of 1 it outranks the best anchor.
constexpr double poi_boost = 1.25;
/// What play has just produced is several times as likely a choice as a marker of default priority.
constexpr double corpse_priority = 4;
constexpr double hunt_priority = 4;
/// Spawns this near to an anchor count toward its density; nearer than half of it, they share the anchor.
constexpr float anchor_range = 16;
/// Objectives that play adds, before the catalog has to grow.
constexpr std::size_t room_to_grow = 96;

}  // namespace

Catalog::Catalog(const world::Markers& markers, std::span<const Stash> containers) {
  add_anchors(markers.pack_spawns);
  for (const world::Marker& waypoint : markers.waypoints)
    add(Kind::poi, waypoint.position, waypoint.priority * poi_boost);
  for (const world::Marker& post : markers.hold_posts) add(Kind::hold, post.position, post.priority);
  for (std::size_t i = 0; i < containers.size(); ++i) {
    if (containers[i].items > 0)
      add(Kind::loot, containers[i].position, markers.containers[i].priority, containers[i].id);
  }
  objectives_.reserve(objectives_.size() + room_to_grow);
}

const Objective* Catalog::find(ObjectiveId id) const {
  const auto found = std::ranges::lower_bound(objectives_, id, {}, &Objective::id);
  return found != objectives_.end() && found->id == id ? &*found : nullptr;
}

void Catalog::add_corpse(const Stash& corpse) {
  add(Kind::loot, corpse.position, corpse_priority, corpse.id);
}

void Catalog::add_hunt(EntityId player, Vec3 last_known) {
  remove(player);
  add(Kind::hunt, last_known, hunt_priority, player);
}

void Catalog::remove(EntityId entity) {
  std::erase_if(objectives_, [&](const Objective& objective) { return objective.entity == entity; });
}

void Catalog::add(Kind kind, Vec3 position, double priority, std::optional<EntityId> entity) {
  objectives_.push_back({ObjectiveId{++last_id_}, kind, position, entity, priority});
}

void Catalog::add_anchors(std::span<const world::Marker> spawns) {
  double densest = 1;
  for (const world::Marker& spawn : spawns) {
    const auto within = [&](float range) {
      return [&spawn, range](const auto& other) {
        return glm::distance(other.position, spawn.position) < range;
      };
    };
    if (std::ranges::any_of(objectives_, within(anchor_range / 2))) continue;
    const auto density = static_cast<double>(std::ranges::count_if(spawns, within(anchor_range)));
    densest = std::max(densest, density);
    add(Kind::reposition, spawn.position, density);
  }
  for (Objective& anchor : objectives_) anchor.priority /= densest;
}

}  // namespace packraid::squad
