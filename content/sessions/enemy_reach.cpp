#include "content/sessions/enemy_reach.hpp"

#include <algorithm>

#include "sim/pack/shapes.hpp"
#include "sim/session/plan.hpp"

namespace packraid::content {
namespace {

constexpr int directions_tried = 16;

}  // namespace

EnemyReach::EnemyReach(const pack::EnemyType& type, const std::shared_ptr<const world::Level>& level)
    : type_(&type),
      terrain_(level->with_markers({.cover = level->markers().cover})),
      agent_(level->agent_of(session::agent_size(type)).value()) {
  for (const world::Marker& marker : level->markers().pack_spawns) {
    const auto spawn = terrain_.project(agent_, marker.position);
    const auto leads_there = [&](const world::NavPoint& known) {
      return terrain_.leads_to(agent_, known, *spawn);
    };
    if (spawn && (type.speed == 0 || std::ranges::none_of(spawns_, leads_there))) spawns_.push_back(*spawn);
  }
}

bool EnemyReach::gets_to(Vec3 feet) const {
  return type_->speed > 0 && std::ranges::any_of(spawns_, [&](const world::NavPoint& spawn) {
           return terrain_.project_reachable(agent_, spawn, feet, {type_->radius, 0.5F}).has_value();
         });
}

bool EnemyReach::attacks_from(Vec3 near, world::Reach reach, Vec3 feet, Vec3 eye) const {
  return std::ranges::any_of(spawns_, [&](const world::NavPoint& spawn) {
    const auto place = type_->speed > 0 ? terrain_.project_reachable(agent_, spawn, near, reach) : spawn;
    return place &&
           glm::distance(place->position, feet) <= std::min(type_->attack.reach, type_->sight_range) &&
           terrain_.line_of_sight(pack::raised(place->position, type_->eye_height), eye);
  });
}

bool EnemyReach::can_strike(Vec3 feet, Vec3 eye) const {
  if (!type_->melee()) return false;
  const float reach = type_->attack.reach;
  if (attacks_from(feet, {0.1F, 0.5F}, feet, eye) || attacks_from(feet, {reach, reach}, feet, eye))
    return true;
  // The nearest floor may be under a ledge or behind a wall, where other floor has a view.
  return std::ranges::any_of(std::array{Vec2(1, 0), Vec2(-1, 0), Vec2(0, 1), Vec2(0, -1)}, [&](Vec2 side) {
    return attacks_from(pack::moved(feet, side * (0.6F * reach)), {reach / 2, reach}, feet, eye);
  });
}

bool EnemyReach::can_shoot(Vec3 feet, Vec3 eye) const {
  if (type_->melee()) return false;
  const float range = std::min(type_->attack.reach, type_->sight_range);
  for (const float share : {0.3F, 0.5F, 0.15F, 0.7F, 0.9F, 0.05F}) {
    for (int direction = 0; direction < directions_tried; ++direction) {
      const Vec3 near =
          pack::moved(feet, pack::turn_of(360.0F * direction / directions_tried) * (share * range));
      // The floor nearest in height, and then the floors well below and above.
      for (const float rise : {0.0F, -range / 2, range / 2}) {
        if (attacks_from(pack::raised(near, rise), {range / 12, range / 2}, feet, eye)) return true;
      }
    }
  }
  return false;
}

}  // namespace packraid::content
