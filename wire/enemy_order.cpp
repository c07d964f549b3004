#include "wire/enemy_order.hpp"

#include <algorithm>

#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"

namespace packraid::wire {
namespace {

pack::Script read_script(const v1::EnemyOrder::Script& script) {
  // A count that `Ticks` cannot hold stays too long, for the simulation to refuse.
  pack::Script read{.duration = Ticks(std::min<std::uint32_t>(script.ticks(), Ticks::max().count()))};
  if (script.has_walk_to())
    read.walk_to = Vec3(script.walk_to().x(), script.walk_to().y(), script.walk_to().z());
  return read;
}

Result<pack::SetType> read_enemy_type(const std::string& name, std::span<const pack::EnemyType> types) {
  const auto found = std::ranges::find(types, name, &pack::EnemyType::name);
  if (found == types.end()) return fail("BAD_ENEMY_TYPE", "there is no enemy type {}", in_quotes(name));
  return pack::SetType{static_cast<std::size_t>(found - types.begin())};
}

}  // namespace

Result<pack::Order> read_order(const v1::EnemyOrder& order, std::span<const pack::EnemyType> types) {
  const EntityId enemy{order.enemy()};
  switch (order.kind_case()) {
    case v1::EnemyOrder::kScript:
      return pack::Order{enemy, read_script(order.script())};
    case v1::EnemyOrder::kEnabled:
      return pack::Order{enemy, pack::SetEnabled{order.enabled()}};
    case v1::EnemyOrder::kType:
      return pack::Order{enemy, TRY(read_enemy_type(order.type(), types))};
    case v1::EnemyOrder::kAreas:
      if (order.areas() > world::all_areas)
        return fail("BAD_REQUEST", "areas is {:#x}, and only bits 0 to 15 stand for an area", order.areas());
      return pack::Order{enemy, pack::SetAreas{static_cast<world::AreaMask>(order.areas())}};
    default:
      return fail("BAD_REQUEST", "the order to enemy {} has none of script, enabled, type and areas",
                  enemy.value);
  }
}

}  // namespace packraid::wire
