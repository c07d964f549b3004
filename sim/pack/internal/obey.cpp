#include "sim/pack/internal/obey.hpp"

#include <algorithm>
#include <utility>

#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"
#include "sim/pack/internal/arguments.hpp"
#include "sim/pack/internal/spawning.hpp"

namespace packraid::pack {
namespace {

/// The new type's floor may lie a step higher or lower, but not on another storey.
constexpr float refit_height_m = 1;
/// A stun that is still in force at the next step, which then cancels the member's attack.
constexpr Ticks cancelling_stun{2};

Status apply_order(const EnemiesState& state, Member& member, const Script& script) {
  if (!is_within(script.walk_to.value_or(Vec3{}), world::farthest_coordinate_m) ||
      !is_duration(script.duration)) {
    return fail("BAD_SCRIPT", "a script needs a finite point within {} m, and lasts 24 hours at most",
                world::farthest_coordinate_m);
  }
  member.script = ActiveScript{script.walk_to, state.now + script.duration + Ticks{1}};
  return {};
}

Status apply_order(const EnemiesState& /*state*/, Member& member, const SetEnabled& order) {
  member.enabled = order.enabled;
  if (!order.enabled) member.sight.withdraw_all();
  return {};
}

Status apply_order(const EnemiesState& state, Member& member, const SetType& order) {
  if (order.type >= state.types.size())
    return fail("BAD_ENEMY_TYPE", "there is no enemy type {}", order.type);
  const BakedType& type = state.types[order.type];
  const auto at =
      state.terrain.project(type.agent, member.at.position, {type.radius, refit_height_m}, member.areas);
  if (!at) {
    // The same order may succeed where there is more room.
    return with_code(Code::failed_precondition,
                     fail("BAD_ENEMY_TYPE", "{} does not fit where enemy {} stands", in_quotes(type.name),
                          member.id.value));
  }
  member.type = &type;
  member.at = *at;
  member.health = std::min(member.health, type.health);
  // An attack of the old type cannot go on.
  if (member.active_attack)
    member.stunned_until = std::max(member.stunned_until, state.now + cancelling_stun);
  return {};
}

Status apply_order(const EnemiesState& /*state*/, Member& member, const SetAreas& order) {
  member.areas = order.areas;
  return {};
}

}  // namespace

Status obey(EnemiesState& state, std::size_t index, const Order& order) {
  Member& member = state.roster.members[index];
  TRY(std::visit([&](const auto& what) { return apply_order(state, member, what); }, order.what));
  member.drop_combat_plans();
  member.drop_route();
  member.route.goal.reset();
  member.remedy.reset();
  member.stall = {};
  member.formation_place.reset();
  assign_roles(state.roster, state.roster.packs[member.pack]);
  state.publish_body(index);
  state.attacks_settled = false;
  return {};
}

void change_orders(EnemiesState& state, std::size_t number, Orders orders, std::optional<Vec3> post) {
  Pack& pack = state.roster.packs[number];
  pack.post = post;
  if (std::exchange(pack.orders, orders) == orders) return;
  pack.search = {};
  std::erase_if(state.squads, [&](const squad::Squad& squad) { return squad.pack == number; });
  for (Member& member : state.roster.members_of(pack)) {
    member.rally.reset();
    member.objective.reset();
  }
  if (orders == Orders::patrol) form_squads(state, static_cast<std::uint16_t>(number));
}

}  // namespace packraid::pack
