#include "sim/pack/spacing.hpp"

#include <algorithm>

namespace packraid::pack {
namespace {

/// How far ahead a member starts to go round another, and the gap that it leaves.
constexpr float look_ahead = 0.8F;
constexpr float elbow_room = 0.08F;
constexpr float shuffle_per_tick = 1.2F * seconds_per_tick;
constexpr float slop = 0.005F;
/// A member keeps to the side that it chose for this long after the way is clear, or it would dither.
constexpr Ticks side_memory{6};
/// The cosine of the widest turn from its route that a member makes to get round others.
constexpr float sharpest_dodge = -0.5F;
/// The share of its speed that a member keeps while it gives way.
constexpr float giving_way = 0.3F;
constexpr int places_round_target = 24;

/// Whether the step ends too near the body, and nearer than it began.
bool intrudes(Vec2 step, const Body& body) {
  const float after = glm::dot(body.offset - step, body.offset - step);
  return both(after < squared(body.spacing - slop), after < glm::dot(body.offset, body.offset) - 1e-6F);
}

void blame(const Body& body, Obstacle& obstacle) {
  if (body.member != nullptr) obstacle.member = body.member;
  if (body.member == nullptr) obstacle.player = true;
}

/// Two whose ways cross would shoulder each other off course for as long as they kept level. The one behind
/// waits.
bool must_give_way(const Member& member, Vec2 heading, const Body& body) {
  if (body.member == nullptr) return false;
  const Vec2 course = direction_or(body.member->last_step, Vec2{});
  const bool crosses = glm::dot(course, heading) > -0.3F &&
                       cross(heading, course) * std::copysign(1.0F, cross(heading, body.offset)) < -0.2F;
  const float lead =
      glm::dot(body.offset, course + heading) + (body.member < &member ? body.spacing : -body.spacing) / 3;
  return crosses && lead > 0;
}

}  // namespace

Vec2 steer_round(Member& member, Vec2 heading, float distance, const Crowd& crowd, const Field& field,
                 Obstacle& obstacle) {
  const auto is_just_ahead = [&](const Body& body) {
    return both(glm::dot(body.offset, heading) > 0,
                glm::dot(body.offset, body.offset) <= squared(body.spacing + 3 * elbow_room));
  };
  for (const Body& body : crowd.those(is_just_ahead)) {
    if (!must_give_way(member, heading, body)) continue;
    blame(body, obstacle);
    return heading * giving_way;
  }
  const float pace = member.breed->speed * seconds_per_tick;
  const Vec2 wanted = heading;
  const Body* passed = nullptr;
  // Going round one body may lead into the next, so a few are passed, all on the same side.
  for (int pass = 0; pass < 3; ++pass) {
    const Body* blocker = nullptr;
    const auto is_in_line = [&](const Body& body) {
      return both(glm::dot(body.offset, heading) > 0, std::abs(cross(heading, body.offset)) < body.spacing);
    };
    for (const Body& body : crowd.those(is_in_line)) {
      if (&body == passed) continue;
      const float ahead = glm::dot(body.offset, heading);
      const float aside = cross(heading, body.offset);
      if (ahead - std::sqrt(squared(body.spacing) - squared(aside)) > std::min(distance, look_ahead))
        continue;
      if (body.member != nullptr && glm::dot(body.member->last_step, heading) > 0.6F * pace) continue;
      if (blocker == nullptr || ahead < glm::dot(blocker->offset, heading)) blocker = &body;
    }
    if (blocker == nullptr) break;
    blame(*blocker, obstacle);
    if (member.jostle.side == 0) member.jostle.side = cross(heading, blocker->offset) > 0 ? -1 : 1;
    // Whoever is crossing is passed behind: in front, the two would run side by side. Near a corner,
    // though, it is only someone who has turned it first.
    const float drift = blocker->member == nullptr ? 0 : cross(wanted, blocker->member->last_step);
    if (pass == 0 && distance > neighbourhood && std::abs(drift) > 0.4F * pace)
      member.jostle.side = drift > 0 ? -1 : 1;
    const float gap = glm::length(blocker->offset);
    const float sine = std::min(1.0F, (blocker->spacing + elbow_room) / gap);
    const Vec2 tangent =
        turned(blocker->offset / gap, {std::sqrt(1 - squared(sine)), sine * member.jostle.side});
    if (pass > 0 && glm::dot(tangent, wanted) < sharpest_dodge) break;
    heading = tangent;
    passed = blocker;
  }
  if (passed != nullptr) member.jostle.side_until = field.now + side_memory;
  if (field.now >= member.jostle.side_until) member.jostle.side = 0;
  return heading;
}

void step_apart(Member& member, Vec2 step, const Crowd& crowd, const Field& field, Obstacle& obstacle) {
  for (const Body& body : crowd.bodies()) {
    if (!intrudes(step, body)) continue;
    blame(body, obstacle);
    const float gap = glm::length(body.offset);
    const Vec2 toward = body.offset / gap;
    step -= toward * std::max(0.0F, glm::dot(step, toward) - std::max(0.0F, gap - body.spacing));
  }
  const world::NavPoint end = field.terrain.move(member.breed->agent, member.at, step, member.areas);
  const Vec2 taken = flat(end.position - member.position());
  // Sliding along one body, or along a wall, can lead into another.
  const Bodies in_the_way = crowd.those([&](const Body& body) { return intrudes(taken, body); });
  if (in_the_way != in_the_way.end()) return blame(*in_the_way, obstacle);
  member.at = end;
  member.last_step = taken;
}

std::optional<Vec3> find_opening(const Member& member, const Horde& horde, const Field& field) {
  const world::NavPoint& target = *member.route.goal;
  const Breed& breed = *member.breed;
  std::array<const Member*, places_round_target> ring{};
  std::size_t count = 0;
  for (const Member& other : horde.members) {
    const Vec3 line = other.position() - target.position;
    const bool near = glm::dot(line, line) < squared(breed.stopping_distance + breed.radius);
    if (near && other.alive && &other != &member && count < ring.size()) ring[count++] = &other;
  }
  static const Vec2 step = turn_of(360.0F / places_round_target);
  Vec2 left =
      direction_or(flat(member.position() - target.position), -member.facing) * breed.stopping_distance;
  Vec2 right = left;
  for (int i = 0; i <= places_round_target / 2; ++i) {
    for (const Vec2 offset : {left, right}) {
      const Vec3 place = moved(target.position, offset);
      const auto takes = [&](const Member* other) {
        return flat_distance(other->position(), place) < other->breed->radius + breed.radius;
      };
      if (std::any_of(ring.begin(), ring.begin() + count, takes)) continue;
      const Vec3 floor = field.terrain.move(breed.agent, target, offset, member.areas).position;
      if (flat_distance(floor, place) < elbow_room) return floor;
    }
    left = turned(left, step);
    right = turned(right, {step.x, -step.y});
  }
  return std::nullopt;
}

void make_room(Member& member, const Horde& horde, const Field& field) {
  if (member.jostle.neighbour_count == 0) return;
  const Crowd crowd(member, horde, field);
  for (const Body& body : crowd.bodies()) {
    const float overlap = body.spacing - glm::length(body.offset);
    if (body.member == nullptr || overlap < elbow_room) continue;
    const Vec2 away = direction_or(-body.offset, Vec2{&member < body.member ? 1 : -1, 0});
    Obstacle ignored;
    return step_apart(member, away * std::min(overlap, shuffle_per_tick), crowd, field, ignored);
  }
}

}  // namespace packraid::pack
