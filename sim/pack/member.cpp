#include "sim/pack/member.hpp"

#include <algorithm>

namespace packraid::pack {

Breed::Breed(const EnemyType& type, std::size_t type_index, world::Agent baked_as)
    : EnemyType(type),
      index(static_cast<std::uint16_t>(type_index)),
      agent(baked_as),
      min_view_cosine(turn_of(type.field_of_view_degrees / 2).x),
      turn_per_tick(turn_of(std::min(180.0F, type.turn_degrees_per_second * seconds_per_tick))) {}

void Member::drop_route() {
  route.valid = route.finished = route.in_doubt = route.unreachable = false;
  route.search_after = {};
  jostle.wait_until = {};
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
