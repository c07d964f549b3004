#include "sim/pack/internal/paths.hpp"

#include <algorithm>

#include "sim/pack/internal/budget.hpp"
#include "sim/pack/internal/flank.hpp"
#include "sim/pack/internal/traversal.hpp"
#include "sim/pack/internal/vantage.hpp"

namespace packraid::pack {
namespace {

/// Between searches for a goal that keeps moving. At 8 queries a tick, about a hundred members can keep this
/// up.
constexpr Ticks search_gap{12};
/// Before another try at a goal that had no path. A search that fails is the dearest kind.
constexpr Ticks retry_gap{30};
/// A route serves until its goal has moved by this share of the distance to it.
constexpr float tolerated_drift_share = 0.2F;
/// Within this distance, a straight walk is tried before a query is spent.
constexpr float straight_walk_m = 20;
/// A goal that has moved less than this is tracked over the floor. Further, a wall is likely to be in
/// between.
constexpr float max_tracked_move_m = 4;
/// Tracking has found the goal if it ends this near: sideways for rounding, and up or down for one step.
constexpr world::Reach tracking_error{0.01F, 0.5F};

void follow(Route& route, std::span<const Vec3> corners, std::span<const world::Crossing> links,
            const world::NavPoint& goal, Vec3 asked, Ticks now) {
  route.path.crossings.assign(links.begin(), links.end());
  route.path.corners.assign(corners.begin(), corners.end());
  if (corners.size() < 2) route.path.corners.push_back(goal.position);
  route.next = !links.empty() && links.front().corner == 0 ? 0 : 1;
  route.ahead = route.path.corners[route.next];
  route.beyond_next = 0;
  for (std::size_t i = route.next; i + 1 < corners.size(); ++i) route.beyond_next += route.stretch_after(i);
  route.state = RouteState::following;
  route.asked = asked;
  route.goal = goal;
  route.search_after = now + search_gap;
}

void follow(Route& route, const world::Path& path, const world::NavPoint& goal, Vec3 asked, Ticks now) {
  follow(route, path.corners, path.crossings, goal, asked, now);
}

void give_up(Member& member, Ticks now) {
  member.drop_route();
  member.route.state = RouteState::unreachable;
  member.route.asked = member.destination->point;
  member.route.search_after = now + retry_gap;
}

bool is_outdated(const Member& member) {
  const Route& route = member.route;
  const Vec3 point = member.destination->point;
  if (!route.has_path() || route.in_doubt()) return true;
  if (point == route.asked) return false;
  return route.finished() ||
         glm::distance(point, route.asked) > tolerated_drift_share * glm::distance(point, member.position());
}

/// The destination on the floor. A goal that moved a little is tracked over the floor, which is far cheaper.
std::optional<world::NavPoint> locate(const Member& member, const TickContext& context) {
  const Vec3 point = member.destination->point;
  const world::Agent agent = member.type->agent;
  if (const auto& last = member.route.goal;
      last && glm::distance(last->position, point) < max_tracked_move_m) {
    const world::NavPoint tracked =
        context.terrain.move(agent, *last, flat(point - last->position), member.areas);
    if (member.route.has_path() && flat_distance(tracked.position, point) < tracking_error.sideways_m &&
        std::abs(tracked.position.y - point.y) < tracking_error.vertical_m) {
      return tracked;
    }
  }
  return member.destination->layer == Layer::combat
             ? floor_toward(member, point, context)
             : context.terrain.project_reachable(agent, member.at, point, {}, member.areas);
}

bool walk_straight(Member& member, const world::NavPoint& goal, const TickContext& context) {
  if (glm::distance(member.position(), goal.position) > straight_walk_m ||
      !context.terrain.can_walk_straight(member.type->agent, member.at, goal, member.areas)) {
    return false;
  }
  const Ticks search_after = member.route.search_after;
  follow(member.route, std::array{member.at.position, goal.position}, {}, goal, member.destination->point,
         context.now);
  member.route.search_after = search_after;
  return true;
}

void plan_direct(Member& member, const TickContext& context, PathCall& call) {
  const auto goal = locate(member, context);
  // A target that is over a pit, or falling into one, is about to land.
  if (!goal && context.tactics.answers_perches && member.bound_for(Purpose::direct) &&
      member.route.under_way() && !member.route.in_doubt()) {
    member.route.search_after = context.now + decision_interval;
    return;
  }
  if (!goal) return give_up(member, context.now);
  if (!member.route.in_doubt() && walk_straight(member, *goal, context)) return;
  const Answer answer = call.query(member, *goal);
  if (answer == Answer::failed) give_up(member, context.now);
  if (answer == Answer::found)
    follow(member.route, call.found(), *goal, member.destination->point, context.now);
}

/// Between searches, a member on its last straight stretch still follows a goal that moves.
void keep_up(Member& member, const TickContext& context) {
  const Route& route = member.route;
  if (!route.has_path() || route.next + 1 < route.path.corners.size() || !is_decision_tick(context.now))
    return;
  if (const auto goal = locate(member, context)) walk_straight(member, *goal, context);
}

void plan(Member& member, const Roster& roster, const TickContext& context, PathCall& call) {
  Route& route = member.route;
  const bool new_goal = (route.unreachable() || route.finished()) && member.intent != Intent::engage &&
                        route.asked != member.destination->point;
  if (context.now < route.search_after && !new_goal) return keep_up(member, context);
  if (wants_slot(member, context)) {
    world::NavPoint goal;
    const Answer answer = find_slot(member, roster, context, call, goal);
    if (answer == Answer::found) {
      follow(route, call.found(), goal, goal.position, context.now);
      route.purpose = Purpose::flank;
    }
    if (answer != Answer::failed) return;
    if (member.posted) member.flank.done = true;
  }
  if (!member.posted || !member.bound_for(Purpose::post)) plan_direct(member, context, call);
}

void plan_remedy(Member& member, Roster& roster, const TickContext& context, PathCall& call) {
  const auto place = search_for_place(member, roster, context, call);
  if (!place || member.intent == Intent::cover_grace) return;
  follow(member.route, call.found(), *place, place->position, context.now);
  member.route.purpose = member.remedy->place->purpose;
}

bool needs_plan(const Member& member, const TickContext& context) {
  if (!member.active() || !member.destination || member.type->speed == 0 || member.stunned(context.now))
    return false;
  if (member.bound_for(Purpose::post)) return wants_slot(member, context);
  if (member.script && !member.script->walk_to) return false;
  return is_outdated(member);
}

}  // namespace

void plan_paths(Roster& roster, const TickContext& context) {
  if (roster.cover_revision != context.terrain.cover_revision()) {
    roster.cover_revision = context.terrain.cover_revision();
    for (Member& member : roster.members) {
      Route& route = member.route;
      if (route.under_way()) route.state = RouteState::following_in_doubt;
      if (route.finished()) route.state = RouteState::finished;  // There is no way left for cover to block.
      route.search_after = {};
    }
  }
  const std::size_t count = roster.members.size();
  for (std::size_t turn = 0, index = roster.next_to_plan; turn < count; ++turn) {
    Member& member = roster.members[index];
    const std::size_t after = index + 1 == count ? 0 : index + 1;
    const bool needs_route = needs_plan(member, context);
    const bool needs_place = wants_place(member, context.now) && member.active();
    if (needs_route || needs_place) {
      PathCall call(context, roster.found);
      if (needs_route) plan(member, roster, context, call);
      if (needs_place) plan_remedy(member, roster, context, call);
      if (call.tick_is_spent()) {
        roster.next_to_plan = call.cut_short() && turn > 0 ? index : after;
        return;
      }
    }
    index = after;
  }
}

}  // namespace packraid::pack
