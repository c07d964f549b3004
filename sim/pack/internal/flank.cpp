#include "sim/pack/internal/flank.hpp"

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

/// A step to either side that clears a pillar or a packmate's slot, and half of one for the innermost slots.
constexpr float swing_degrees = 25;
constexpr float small_swing_degrees = 12;
/// Shares of the radius, for rooms that are too small for all of it.
constexpr float middle_ring = 0.7F;
constexpr float inner_ring = 0.5F;

/// Best first: the member's own side, then the other, then both again nearer in.
constexpr std::array<Candidate, 12> candidates{{{1, 0, 1},
                                                {1, -swing_degrees, 1},
                                                {1, swing_degrees, 1},
                                                {-1, 0, 1},
                                                {-1, -swing_degrees, 1},
                                                {-1, swing_degrees, 1},
                                                {1, 0, middle_ring},
                                                {1, -swing_degrees, middle_ring},
                                                {-1, 0, middle_ring},
                                                {-1, -swing_degrees, middle_ring},
                                                {1, -small_swing_degrees, inner_ring},
                                                {-1, -small_swing_degrees, inner_ring}}};

/// Each pair of flankers goes further round from the line of approach than the last, and the fourth pair
/// starts over. Melee members get behind the target; ranged ones stay on the pack's side of it, out of each
/// other's fire.
constexpr std::array<float, 3> melee_degrees{55, 95, 135};
constexpr std::array<float, 3> ranged_degrees{40, 65, 90};

/// A slot is given up when the target has moved by the largest of these. From afar a small move changes
/// little, and without the minimum a small flank would be planned again at every step.
constexpr float min_drift_m = 1.5F;
constexpr float drift_share_of_radius = 0.5F;
constexpr float drift_share_of_distance = 0.25F;
/// A flank that is longer than this many times the distance to the target is a detour.
constexpr float max_flank_ratio = 2.2F;
/// A member flanks again once the target is this many radii away. The margin keeps it from doing so at once.
constexpr float reflank_radii = 1.5F;
/// A melee flank's radius holds the room that it needs at least this many times.
constexpr float rooms_in_radius = 3;
/// A slot may move to the floor by this share of its offset, so that it stays on its side of the target.
constexpr float slot_shift_share = 0.25F;
constexpr float max_slot_shift_m = 2;

/// How far out the member's slots lie when there is room.
float radius_of(const Member& member, const Tactics& tactics) {
  return member.type->melee() ? tactics.flank_radius
                              : std::max(tactics.flank_radius, member.type->stopping_distance);
}

/// Room that a melee flank needs shrinks with its radius, or a small one would have no slot at all.
float room_for(const Member& member, float room, float radius) {
  return member.type->melee() ? std::min(room, radius / rooms_in_radius) : room;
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
  const float side = std::abs(aside) > member.type->radius ? std::copysign(1.0F, aside)
                     : member.role % 2 == 1                ? 1
                                                           : -1;
  const auto& by_pair = member.type->melee() ? melee_degrees : ranged_degrees;
  const float degrees = by_pair[(member.role - 1) / 2 % by_pair.size()];
  return turned(approach, turn_of(side * candidate.side * (degrees + candidate.extra_degrees))) *
         (radius * candidate.scale);
}

bool is_reserved(const FlankSlot& slot, float spacing, std::span<const Member> packmates) {
  return std::ranges::any_of(packmates, [&](const Member& other) {
    if (!other.active()) return false;
    if (other.posted) return glm::distance(other.position(), slot.point) < spacing;
    const std::optional<FlankSlot>& taken = other.flank.slot;
    return taken && glm::length(flat(taken->around - slot.around) + (taken->offset - slot.offset)) < spacing;
  });
}

/// The slot's place on the floor, if it is one that the member could use.
std::optional<world::NavPoint> ground(const FlankSlot& slot, const Member& member, const Pack& pack,
                                      const TickContext& context) {
  const float shift = std::max(glm::length(slot.offset) * slot_shift_share, member.type->radius);
  const world::Reach reach{.sideways_m = std::min(shift, max_slot_shift_m)};
  const auto floor =
      context.terrain.project_reachable(member.type->agent, member.at, slot.point, reach, member.areas);
  const Target* target = context.player(*pack.target);
  if (!floor || target == nullptr) return std::nullopt;
  // A slot down a one-way drop is of use only if the target is down there too.
  const world::Agent agent = member.type->agent;
  if (!context.terrain.leads_to(agent, *floor, member.at) &&
      !context.terrain.project_reachable(agent, *floor, slot.around, {}, member.areas)) {
    return std::nullopt;
  }
  // From a slot with no view of the target, the pack would lose sight of it and stop dead.
  const Vec3 head = raised(slot.around, target->eye.y - target->body.feet.y);
  return context.terrain.line_of_sight(raised(floor->position, member.type->eye_height), head) ? floor
                                                                                               : std::nullopt;
}

}  // namespace

void review_flank(Member& member, const Pack& pack, const TickContext& context) {
  Flank& flank = member.flank;
  const float distance = glm::distance(member.position(), pack.last_sighting);
  const float radius = radius_of(member, context.tactics);
  const float near = std::max(context.tactics.flank_avoid, member.type->stopping_distance);
  if (!flank.slot) {
    if (distance > reflank_radii * std::max(radius, near)) flank.done = false;
    if (member.type->melee() && distance <= near) flank.done = true;
    return;
  }
  const bool left_behind =
      glm::distance(flank.slot->around, pack.last_sighting) >
      std::max({min_drift_m, radius * drift_share_of_radius, distance * drift_share_of_distance});
  const bool arrived = member.bound_for(Purpose::flank) && member.route.finished();
  const bool met_target = member.type->melee() && distance <= member.type->stopping_distance;
  if (arrived || met_target || (left_behind && distance <= radius)) flank.done = true;
  if (flank.done || left_behind || member.role == 0 || member.route.in_doubt() || !member.route.has_path())
    flank.slot.reset();
}

bool wants_slot(const Member& member, const TickContext& context) {
  return (member.bound_for(Purpose::direct) || member.bound_for(Purpose::post)) && member.role > 0 &&
         context.tactics.flank_radius > 0 && !member.flank.done && !member.remedy;
}

Answer find_slot(Member& member, const Roster& roster, const TickContext& context, PathCall& call,
                 world::NavPoint& goal) {
  const Tactics& tactics = context.tactics;
  const Pack& pack = roster.packs[member.pack];
  const Vec3 target = pack.last_sighting;
  const float distance = glm::distance(member.position(), target);
  const float furthest = member.type->melee() ? distance : member.type->attack.reach;
  const float radius = std::min(radius_of(member, tactics), furthest);
  const Vec2 approach = line_of_approach(member, roster.members_of(pack), target);
  const world::Zone zone{target, room_for(member, tactics.flank_avoid, radius)};
  do {
    if (!call.request()) return Answer::denied;
    const Candidate& candidate = candidates[member.flank.failures % candidates.size()];
    const Vec2 offset = offset_of(candidate, member, approach, target, radius);
    const FlankSlot slot{moved(target, offset), target, offset};
    const bool free =
        !is_reserved(slot, room_for(member, tactics.slot_spacing, radius), roster.members_of(pack));
    const auto floor = free ? ground(slot, member, pack, context) : std::nullopt;
    if (floor && call.query(member, *floor, zone) == Answer::found &&
        call.found().length_m <= max_flank_ratio * distance) {
      goal = *floor;
      member.flank.slot = FlankSlot{floor->position, target, offset};
      return Answer::found;
    }
  } while (++member.flank.failures < tactics.flank_failures);
  return Answer::failed;
}

}  // namespace packraid::pack
