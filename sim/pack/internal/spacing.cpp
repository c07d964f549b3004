#include "sim/pack/internal/spacing.hpp"

#include <algorithm>

namespace packraid::pack {
namespace {

/// How far ahead a member starts to go round another: about four steps at a run.
constexpr float look_ahead_m = 0.8F;
/// The gap that it leaves, so that the next step does not count as a collision.
constexpr float elbow_room_m = 0.08F;
/// A member gives way only to one that it is about to touch, within about a step.
constexpr float giving_way_gap_m = 3 * elbow_room_m;
/// Standing members part at 1.2 m/s, a slow walk, so that it does not read as a dodge.
constexpr float shuffle_step_m = 1.2F * seconds_per_tick;
/// Bodies may overlap by this much, or two that just touch could not slide along each other.
constexpr float contact_slop_m = 0.005F;
/// A squared distance that shrinks by less than this has only been rounded.
constexpr float rounding_m2 = 1e-6F;
/// A member keeps to the side that it chose for this long after the way is clear, or it would dither.
constexpr Ticks side_memory{6};
/// The widest turn from its route that a member makes to get round others is 120 degrees. More is going back.
constexpr float sharpest_dodge_cosine = -0.5F;
/// The share of its speed that a member keeps while it gives way. A full stop would block those behind.
constexpr float giving_way_share = 0.3F;
/// Courses over 107 degrees apart meet head on, where waiting helps neither.
constexpr float head_on_cosine = -0.3F;
/// Courses that close by under 12 degrees run side by side.
constexpr float crossing_sine = 0.2F;
/// Of two who are level, the earlier member is taken to lead by a third of their spacing, so just one waits.
constexpr float head_starts_in_spacing = 3;
/// One ahead who goes the same way at over this share of the member's pace is followed, not overtaken.
constexpr float followed_pace_share = 0.6F;
/// One who goes sideways at over this share of the member's pace is crossing its way.
constexpr float crossing_pace_share = 0.4F;
/// Going round one body may lead into the next. Behind this many, the way is as good as shut.
constexpr int max_bodies_passed = 3;
/// Places tried round a target, 15 degrees apart: at a melee's distance, well under a body's width.
constexpr int places_round_target = 24;

/// Whether the step ends too near the body, and nearer than it began.
bool intrudes(Vec2 step, const Neighbour& body) {
  const float after = glm::dot(body.offset - step, body.offset - step);
  return both(after < squared(body.spacing - contact_slop_m),
              after < glm::dot(body.offset, body.offset) - rounding_m2);
}

void blame(const Neighbour& body, Obstacle& obstacle) {
  if (body.member != nullptr) obstacle.member = body.member;
  if (body.member == nullptr) obstacle.player = true;
}

/// Two whose ways cross would shoulder each other off course for as long as they kept level. The one behind
/// waits.
bool must_give_way(const Member& member, Vec2 heading, const Neighbour& body) {
  if (body.member == nullptr) return false;
  const Vec2 course = direction_or(body.member->last_step, Vec2{});
  const bool crosses =
      glm::dot(course, heading) > head_on_cosine &&
      cross(heading, course) * std::copysign(1.0F, cross(heading, body.offset)) < -crossing_sine;
  const float lead = glm::dot(body.offset, course + heading) +
                     (body.member < &member ? body.spacing : -body.spacing) / head_starts_in_spacing;
  return crosses && lead > 0;
}

/// Returns whether the member overlaps a player. A link ends at an edge, so straight back may be no way out.
bool step_off_player(Member& member, const Crowd& crowd, const TickContext& context) {
  for (const Neighbour& body : crowd.bodies()) {
    if (body.member != nullptr || body.spacing - glm::length(body.offset) < elbow_room_m) continue;
    const auto moved_by = [&](Vec2 step) {
      return context.terrain.move(member.type->agent, member.at, step, member.areas);
    };
    const auto room = [&](Vec2 way) {
      const Vec2 end = flat(moved_by(way * body.spacing).position - member.position());
      return std::min(body.spacing, glm::distance(end, body.offset));
    };
    const Vec2 away = direction_or(-body.offset, member.facing);
    const Vec2 aside{-away.y, away.x};
    member.at = moved_by(std::ranges::max({away, aside, -aside}, {}, room) * (2 * shuffle_step_m));
    return true;
  }
  return false;
}

}  // namespace

Vec2 steer_round(Member& member, Vec2 heading, float distance, const Crowd& crowd, const TickContext& context,
                 Obstacle& obstacle) {
  const auto is_just_ahead = [&](const Neighbour& body) {
    return both(glm::dot(body.offset, heading) > 0,
                glm::dot(body.offset, body.offset) <= squared(body.spacing + giving_way_gap_m));
  };
  for (const Neighbour& body : crowd.those(is_just_ahead)) {
    if (!must_give_way(member, heading, body)) continue;
    blame(body, obstacle);
    return heading * giving_way_share;
  }
  const float pace = member.type->speed * seconds_per_tick;
  const Vec2 wanted = heading;
  const Neighbour* passed = nullptr;
  // All are passed on the same side.
  for (int pass = 0; pass < max_bodies_passed; ++pass) {
    const Neighbour* blocker = nullptr;
    const auto is_in_line = [&](const Neighbour& body) {
      return both(glm::dot(body.offset, heading) > 0, std::abs(cross(heading, body.offset)) < body.spacing);
    };
    for (const Neighbour& body : crowd.those(is_in_line)) {
      if (&body == passed) continue;
      const float ahead = glm::dot(body.offset, heading);
      const float aside = cross(heading, body.offset);
      if (ahead - std::sqrt(squared(body.spacing) - squared(aside)) > std::min(distance, look_ahead_m))
        continue;
      if (body.member != nullptr && glm::dot(body.member->last_step, heading) > followed_pace_share * pace)
        continue;
      if (blocker == nullptr || ahead < glm::dot(blocker->offset, heading)) blocker = &body;
    }
    if (blocker == nullptr) break;
    blame(*blocker, obstacle);
    if (member.avoidance.side == 0) member.avoidance.side = cross(heading, blocker->offset) > 0 ? -1 : 1;
    // Whoever is crossing is passed behind: in front, the two would run side by side. Near a corner,
    // though, it is only someone who has turned it first.
    const float drift = blocker->member == nullptr ? 0 : cross(wanted, blocker->member->last_step);
    if (pass == 0 && distance > neighbourhood_m && std::abs(drift) > crossing_pace_share * pace)
      member.avoidance.side = drift > 0 ? -1 : 1;
    const float gap = glm::length(blocker->offset);
    const float sine = std::min(1.0F, (blocker->spacing + elbow_room_m) / gap);
    const Vec2 tangent =
        turned(blocker->offset / gap, {std::sqrt(1 - squared(sine)), sine * member.avoidance.side});
    if (pass > 0 && glm::dot(tangent, wanted) < sharpest_dodge_cosine) break;
    heading = tangent;
    passed = blocker;
  }
  if (passed != nullptr) member.avoidance.side_until = context.now + side_memory;
  if (context.now >= member.avoidance.side_until) member.avoidance.side = 0;
  return heading;
}

void step_apart(Member& member, Vec2 step, const Crowd& crowd, const TickContext& context,
                Obstacle& obstacle) {
  for (const Neighbour& body : crowd.bodies()) {
    if (!intrudes(step, body)) continue;
    blame(body, obstacle);
    const float gap = glm::length(body.offset);
    const Vec2 toward = body.offset / gap;
    step -= toward * std::max(0.0F, glm::dot(step, toward) - std::max(0.0F, gap - body.spacing));
  }
  const world::NavPoint end = context.terrain.move(member.type->agent, member.at, step, member.areas);
  const Vec2 taken = flat(end.position - member.position());
  // Sliding along one body, or along a wall, can lead into another.
  const Neighbours in_the_way = crowd.those([&](const Neighbour& body) { return intrudes(taken, body); });
  if (in_the_way != in_the_way.end()) return blame(*in_the_way, obstacle);
  member.at = end;
  member.last_step = taken;
}

std::optional<Vec3> find_opening(const Member& member, const Roster& roster, const TickContext& context) {
  const world::NavPoint& target = *member.route.goal;
  const BakedType& type = *member.type;
  std::array<const Member*, places_round_target> ring{};
  std::size_t count = 0;
  for (const Member& other : roster.members) {
    const Vec3 line = other.position() - target.position;
    const bool near = glm::dot(line, line) < squared(type.stopping_distance + type.radius);
    if (near && other.alive && &other != &member && count < ring.size()) ring[count++] = &other;
  }
  static const Vec2 step = turn_of(360.0F / places_round_target);
  Vec2 left =
      direction_or(flat(member.position() - target.position), -member.facing) * type.stopping_distance;
  Vec2 right = left;
  for (int i = 0; i <= places_round_target / 2; ++i) {
    for (const Vec2 offset : {left, right}) {
      const Vec3 place = moved(target.position, offset);
      const auto takes = [&](const Member* other) {
        return flat_distance(other->position(), place) < other->type->radius + type.radius;
      };
      if (std::any_of(ring.begin(), ring.begin() + count, takes)) continue;
      const Vec3 floor = context.terrain.move(type.agent, target, offset, member.areas).position;
      if (flat_distance(floor, place) < elbow_room_m) return floor;
    }
    left = turned(left, step);
    right = turned(right, mirrored(step));
  }
  return std::nullopt;
}

void make_room(Member& member, const Roster& roster, const TickContext& context) {
  if (context.now < member.landed_until && step_off_player(member, Crowd(member, roster, context), context))
    return;
  if (member.avoidance.neighbour_count == 0) return;
  const Crowd crowd(member, roster, context);
  for (const Neighbour& body : crowd.bodies()) {
    const float overlap = body.spacing - glm::length(body.offset);
    if (body.member == nullptr || overlap < elbow_room_m) continue;
    const Vec2 away = direction_or(-body.offset, Vec2{&member < body.member ? 1 : -1, 0});
    Obstacle ignored;
    return step_apart(member, away * std::min(overlap, shuffle_step_m), crowd, context, ignored);
  }
}

}  // namespace packraid::pack
