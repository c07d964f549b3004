#include "sim/pack/internal/traversal.hpp"

#include <algorithm>

#include "sim/world/link_curve.hpp"

namespace packraid::pack {
namespace {

/// The mean speed of a drop or leap, unless the member runs faster: about that of a fall of 4 m.
constexpr float min_flight_speed = 6;
/// A member that starts beside a link is on its curve after this far.
constexpr float merge_m = 0.5F;
/// After landing, a member walks through packmates for this long, and so clears the spot for the next.
constexpr Ticks clearing_time{15};
constexpr Ticks stepping_off_time{60};
constexpr Ticks door_time{15};
/// A door is opened from this far, which is more than a step.
constexpr float door_reach_m = 0.5F;
/// Takes in the floor around a wide perch, and that under a long ladder.
constexpr world::Reach far_floor{8, world::max_drop_m};

/// Whether someone who climbs the same way has yet to get a body's length ahead.
bool is_ladder_busy(const Member& member, Vec3 start, const Roster& roster, Ticks now) {
  return std::ranges::any_of(roster.members, [&](const Member& other) {
    return other.transit && other.transit->from == start && !other.stunned(now) &&
           glm::distance(other.position(), start) < std::max(member.type->height, other.type->height);
  });
}

}  // namespace

bool take_link(Member& member, const world::Crossing& link, const Roster& roster,
               const TickContext& context) {
  const BakedType& type = *member.type;
  const Vec3 from = member.route.path.corners[link.corner];
  const bool ladder = link.kind == world::LinkKind::ladder;
  if (member.active_attack || (ladder && is_ladder_busy(member, from, roster, context.now))) {
    member.halt = member.active_attack ? Halt::attacking : Halt::crowded;
    return false;
  }
  member.transit =
      Transit{.kind = link.kind,
              .agent = type.agent,
              .from = from,
              .to = member.route.path.corners[link.corner + 1],
              .offset = member.position() - from,
              .speed = ladder ? type.traversal.climb_speed : std::max(type.speed, min_flight_speed),
              .position = member.position()};
  member.at = link.landing;
  return true;
}

void follow_link(Member& member, const TickContext& context) {
  Transit& transit = *member.transit;
  const bool hangs = transit.kind == world::LinkKind::ladder && member.stunned(context.now);
  member.halt = hangs ? Halt::stunned : Halt::none;
  if (hangs) return;
  const world::LinkCurve curve =
      world::curve_of(context.terrain.level(), transit.agent, transit.kind, transit.from, transit.to);
  transit.covered += transit.speed * seconds_per_tick;
  if (transit.covered < curve.length_m()) {
    transit.position = curve.at(transit.covered / curve.length_m()) +
                       transit.offset * std::max(0.0F, 1 - transit.covered / merge_m);
    return;
  }
  member.transit.reset();
  member.avoidance = {.squeeze_until = context.now + clearing_time};
  member.landed_until = context.now + stepping_off_time;
}

void fall_off_link(Member& member) {
  if (!member.transit) return;
  const Transit& transit = *member.transit;
  if (transit.kind == world::LinkKind::ladder && transit.from.y < transit.to.y)
    member.at.position = transit.from;
  member.transit.reset();
}

bool stop_at_door(Member& member, Vec2 heading, float distance, const TickContext& context) {
  if (!member.type->traversal.opens_doors) return false;
  const Vec3 ahead = moved(member.position(), heading * std::min(distance, door_reach_m));
  const auto door = context.terrain.door_in_the_way(member.type->agent, member.position(), ahead);
  if (!door) {
    member.door_opens_at.reset();
    return false;
  }
  // A time that has passed is of a try that was broken off, or that the game did not act on.
  if (!member.door_opens_at || context.now > *member.door_opens_at)
    member.door_opens_at = context.now + door_time;
  if (context.now == *member.door_opens_at) {
    context.events.push_back({.kind = EventKind::open_door,
                              .source = member.id,
                              .amount = static_cast<int>(*door),
                              .position = member.position()});
  }
  member.halt = Halt::door;
  return true;
}

std::optional<world::NavPoint> floor_toward(const Member& member, Vec3 point, const TickContext& context) {
  const world::Terrain& terrain = context.terrain;
  const world::Agent agent = member.type->agent;
  const auto near = terrain.project_reachable(agent, member.at, point, {}, member.areas);
  if (near || !context.tactics.answers_perches) return near;
  const auto far = terrain.project_reachable(agent, member.at, point, far_floor, member.areas);
  return far && terrain.leads_to(agent, *far, member.at) ? far : std::nullopt;
}

}  // namespace packraid::pack
