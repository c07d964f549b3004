#include "sim/pack/internal/member.hpp"

#include <algorithm>
#include <utility>

namespace packraid::pack {

BakedType::BakedType(EnemyType type, std::size_t type_index, world::Agent baked_as)
    : EnemyType(std::move(type)),
      index(static_cast<std::uint16_t>(type_index)),
      agent(baked_as),
      min_view_cosine(turn_of(field_of_view_degrees / 2).x),
      turn_per_tick(turn_of(std::min(180.0F, turn_degrees_per_second * seconds_per_tick))) {}

float Route::stretch_after(std::size_t corner) const {
  const Vec3 from = path.corners[corner];
  const Vec3 to = path.corners[corner + 1];
  const bool is_link = std::ranges::count(path.crossings, corner, &world::Crossing::corner) > 0;
  return is_link ? glm::distance(from, to) : flat_distance(from, to);
}

void Member::drop_route() {
  route.state = RouteState::none;
  route.search_after = {};
  avoidance.wait_until = {};
  last_step = {};
}

void Member::drop_combat_plans() {
  retreat.reset();
  flank.slot.reset();
  flank.done = false;
  posted = false;
  if (!script) drop_route();
}

}  // namespace packraid::pack
