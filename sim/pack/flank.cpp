#include "sim/pack/flank.hpp"

#include <algorithm>
#include <array>

namespace packraid::pack {
namespace {

/// A variation on the slot that a member's role suggests.
struct Candidate {
  float side;
  float extra_degrees;
  float scale;
};

constexpr std::array<Candidate, 12> candidates{{{1, 0, 1},
                                                {1, -25, 1},
                                                {1, 25, 1},
                                                {-1, 0, 1},
                                                {-1, -25, 1},
                                                {-1, 25, 1},
                                                {1, 0, 0.7F},
                                                {1, -25, 0.7F},
                                                {-1, 0, 0.7F},
                                                {-1, -25, 0.7F},
                                                {1, -12, 0.5F},
                                                {-1, -12, 0.5F}}};

/// A slot is given up when the target has moved half its radius, but never for less than this.
constexpr float min_drift = 1.5F;
/// A flank that is longer than this many times the distance to the target is a detour.
constexpr float longest_flank = 2.2F;

/// How far out the member's slots lie when there is room.
float radius_of(const Member& member, const Tactics& tactics) {
  return member.breed->melee() ? tactics.flank_radius
                               : std::max(tactics.flank_radius, member.breed->stopping_distance);
}

/// Room that a melee flank needs shrinks with its radius, or a small one would have no slot at all.
float room_for(const Member& member, float room, float radius) {
  return member.breed->melee() ? std::min(room, radius / 3) : room;
}

/// From the target toward the middle of the pack.
Vec2 line_of_approach(const Member& member, std::span<const Member> packmates, Vec3 target) {
  Vec2 sum{};
  for (const Member& packmate : packmates) {
    if (packmate.active()) sum += flat(packmate.position() - target);
  }
  return direction_or(sum, -member.facing);
}

Vec2 offset_of(const Candidate& candidate, const Member& member, Vec2 approach, Vec3 target, float radius) {
  // Members keep to the side that they are on, so that their paths do not cross.
  const float aside = cross(approach, flat(member.position() - target));
  const float side = std::abs(aside) > member.breed->radius ? std::copysign(1.0F, aside)
                     : member.role % 2 == 1                 ? 1
                                                            : -1;
  const int rank = (member.role - 1) / 2 % 3;
  const float degrees = member.breed->melee() ? 55 + 40 * rank : 40 + 25 * rank;
  return turned(approach, turn_of(side * candidate.side * (degrees + candidate.extra_degrees))) *
         (radius * candidate.scale);
}

bool is_reserved(const Slot& slot, float spacing, std::span<const Member> packmates) {
  return std::ranges::any_of(packmates, [&](const Member& other) {
    if (!other.active()) return false;
    if (other.posted) return glm::distance(other.position(), slot.point) < spacing;
    const std::optional<Slot>& taken = other.flank.slot;
    return taken && glm::length(flat(taken->around - slot.around) + (taken->offset - slot.offset)) < spacing;
  });
}

/// The slot's place on the floor, if it is one that the member could use.
std::optional<world::NavPoint> ground(const Slot& slot, const Member& member, const Pack& pack,
                                      const Field& field) {
  const world::Reach reach{std::clamp(glm::length(slot.offset) / 4, member.breed->radius, 2.0F), 2};
  const auto floor =
      field.terrain.project_reachable(member.breed->agent, member.at, slot.point, reach, member.areas);
  const Quarry* target = field.player(*pack.target);
  if (!floor || target == nullptr) return std::nullopt;
  // From a slot with no view of the target, the pack would lose sight of it and stop dead.
  const Vec3 head = raised(slot.around, target->eye.y - target->body.feet.y);
  return field.terrain.line_of_sight(raised(floor->position, member.breed->eye_height), head) ? floor
                                                                                              : std::nullopt;
}

}  // namespace

void review_flank(Member& member, const Pack& pack, const Field& field) {
  Flank& flank = member.flank;
  const float distance = glm::distance(member.position(), pack.last_sighting);
  const float radius = radius_of(member, field.tactics);
  const float near = std::max(field.tactics.flank_avoid, member.breed->stopping_distance);
  if (!flank.slot) {
    if (distance > 1.5F * std::max(radius, near)) flank.done = false;
    if (member.breed->melee() && distance <= near) flank.done = true;
    return;
  }
  const bool left_behind =
      glm::distance(flank.slot->around, pack.last_sighting) > std::max({min_drift, radius / 2, distance / 4});
  const bool arrived = member.bound_for(Purpose::flank) && member.route.finished;
  const bool met_target = member.breed->melee() && distance <= member.breed->stopping_distance;
  if (arrived || met_target || (left_behind && distance <= radius)) flank.done = true;
  if (flank.done || left_behind || member.role == 0 || member.route.in_doubt || !member.route.valid)
    flank.slot.reset();
}

bool wants_slot(const Member& member, const Field& field) {
  return (member.bound_for(Purpose::direct) || member.bound_for(Purpose::post)) && member.role > 0 &&
         field.tactics.flank_radius > 0 && !member.flank.done;
}

Answer find_slot(Member& member, const Horde& horde, const Field& field, PathCall& call,
                 world::NavPoint& goal) {
  const Tactics& tactics = field.tactics;
  const Pack& pack = horde.packs[member.pack];
  const Vec3 target = pack.last_sighting;
  const float distance = glm::distance(member.position(), target);
  const float furthest = member.breed->melee() ? distance : member.breed->attack.reach;
  const float radius = std::min(radius_of(member, tactics), furthest);
  const Vec2 approach = line_of_approach(member, horde.members_of(pack), target);
  const world::Zone zone{target, room_for(member, tactics.flank_avoid, radius)};
  do {
    if (!call.request()) return Answer::denied;
    const Candidate& candidate = candidates[member.flank.failures % candidates.size()];
    const Vec2 offset = offset_of(candidate, member, approach, target, radius);
    const Slot slot{moved(target, offset), target, offset};
    const bool free =
        !is_reserved(slot, room_for(member, tactics.slot_spacing, radius), horde.members_of(pack));
    const auto floor = free ? ground(slot, member, pack, field) : std::nullopt;
    if (floor && call.query(member, *floor, zone) == Answer::found &&
        call.found().length_m <= longest_flank * distance) {
      goal = *floor;
      member.flank.slot = Slot{floor->position, target, offset};
      return Answer::found;
    }
  } while (++member.flank.failures < tactics.flank_failures);
  return Answer::failed;
}

}  // namespace packraid::pack
