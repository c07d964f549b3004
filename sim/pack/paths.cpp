#include "sim/pack/paths.hpp"

#include <algorithm>

#include "sim/pack/budget.hpp"
#include "sim/pack/flank.hpp"

namespace packraid::pack {
namespace {

/// Between searches for a goal that keeps moving.
constexpr Ticks search_gap{12};
/// Before another try at a goal that had no path.
constexpr Ticks retry_gap{30};
/// A route serves until its goal has moved by this share of the distance to it.
constexpr float tolerated_drift = 0.2F;
/// Within this distance, a straight walk is tried before a query is spent.
constexpr float straight_walk = 20;

void follow(Route& route, std::span<const Vec3> corners, const world::NavPoint& goal, Vec3 asked, Ticks now) {
  route.path.corners.assign(corners.begin(), corners.end());
  if (corners.size() < 2) route.path.corners.push_back(goal.position);
  route.next = 1;
  route.ahead = route.path.corners[route.next];
  route.beyond_next = 0;
  for (std::size_t i = 2; i < corners.size(); ++i)
    route.beyond_next += flat_distance(corners[i - 1], corners[i]);
  route.valid = true;
  route.finished = route.in_doubt = route.unreachable = false;
  route.asked = asked;
  route.goal = goal;
  route.search_after = now + search_gap;
}

void give_up(Member& member, Ticks now) {
  member.drop_route();
  member.route.unreachable = true;
  member.route.asked = member.destination->point;
  member.route.search_after = now + retry_gap;
}

bool is_outdated(const Member& member) {
  const Route& route = member.route;
  const Vec3 point = member.destination->point;
  if (!route.valid || route.in_doubt) return true;
  if (point == route.asked) return false;
  return route.finished ||
         glm::distance(point, route.asked) > tolerated_drift * glm::distance(point, member.position());
}

/// The destination on the floor. A goal that moved a little is tracked over the floor, which is far cheaper.
std::optional<world::NavPoint> locate(const Member& member, const Field& field) {
  const Vec3 point = member.destination->point;
  const world::Agent agent = member.breed->agent;
  if (const auto& last = member.route.goal; last && glm::distance(last->position, point) < 4) {
    const world::NavPoint tracked =
        field.terrain.move(agent, *last, flat(point - last->position), member.areas);
    if (member.route.valid && flat_distance(tracked.position, point) < 0.01F &&
        std::abs(tracked.position.y - point.y) < 0.5F) {
      return tracked;
    }
  }
  return field.terrain.project_reachable(agent, member.at, point, {}, member.areas);
}

bool walk_straight(Member& member, const world::NavPoint& goal, const Field& field) {
  if (glm::distance(member.position(), goal.position) > straight_walk ||
      !field.terrain.can_walk_straight(member.breed->agent, member.at, goal, member.areas)) {
    return false;
  }
  const Ticks search_after = member.route.search_after;
  follow(member.route, std::array{member.position(), goal.position}, goal, member.destination->point,
         field.now);
  member.route.search_after = search_after;
  return true;
}

void plan_direct(Member& member, const Field& field, PathCall& call) {
  const auto goal = locate(member, field);
  if (!goal) return give_up(member, field.now);
  if (!member.route.in_doubt && walk_straight(member, *goal, field)) return;
  const Answer answer = call.query(member, *goal);
  if (answer == Answer::failed) give_up(member, field.now);
  if (answer == Answer::found)
    follow(member.route, call.found().corners, *goal, member.destination->point, field.now);
}

/// Between searches, a member on its last straight stretch still follows a goal that moves.
void keep_up(Member& member, const Field& field) {
  const Route& route = member.route;
  if (!route.valid || route.next + 1 < route.path.corners.size() || !is_decision_tick(field.now)) return;
  if (const auto goal = locate(member, field)) walk_straight(member, *goal, field);
}

void plan(Member& member, const Horde& horde, const Field& field, PathCall& call) {
  Route& route = member.route;
  const bool new_goal = (route.unreachable || route.finished) && member.intent != Intent::engage &&
                        route.asked != member.destination->point;
  if (field.now < route.search_after && !new_goal) return keep_up(member, field);
  if (wants_slot(member, field)) {
    world::NavPoint goal;
    const Answer answer = find_slot(member, horde, field, call, goal);
    if (answer == Answer::found) {
      follow(route, call.found().corners, goal, goal.position, field.now);
      route.purpose = Purpose::flank;
    }
    if (answer != Answer::failed) return;
    if (member.posted) member.flank.done = true;
  }
  if (!member.posted || !member.bound_for(Purpose::post)) plan_direct(member, field, call);
}

bool needs_plan(const Member& member, const Field& field) {
  if (!member.active() || !member.destination || member.breed->speed == 0 || member.stunned(field.now))
    return false;
  if (member.bound_for(Purpose::post)) return wants_slot(member, field);
  if (member.script && !member.script->walk_to) return false;
  return is_outdated(member);
}

}  // namespace

void plan_paths(Horde& horde, const Field& field) {
  if (horde.cover_revision != field.terrain.cover_revision()) {
    horde.cover_revision = field.terrain.cover_revision();
    for (Member& member : horde.members) {
      member.route.in_doubt = member.route.valid && !member.route.finished;
      member.route.search_after = {};
    }
  }
  const std::size_t count = horde.members.size();
  for (std::size_t turn = 0, index = horde.next_to_plan; turn < count; ++turn) {
    Member& member = horde.members[index];
    const std::size_t after = index + 1 == count ? 0 : index + 1;
    if (needs_plan(member, field)) {
      PathCall call(field, horde.found);
      plan(member, horde, field, call);
      if (call.tick_is_spent()) {
        horde.next_to_plan = call.cut_short() && turn > 0 ? index : after;
        return;
      }
    }
    index = after;
  }
}

}  // namespace packraid::pack
