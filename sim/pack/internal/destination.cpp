#include "sim/pack/internal/destination.hpp"

#include <algorithm>
#include <array>

#include "sim/pack/internal/flank.hpp"
#include "sim/pack/internal/traversal.hpp"

namespace packraid::pack {
namespace {

/// One retreat is under a second's walk, so that the member soon stands and shoots again.
constexpr float retreat_step_m = 3;
/// A retreat that gains less than this has met a wall.
constexpr float min_retreat_gain_m = 1;
/// Straight back, then 53 degrees to either side, as cosine and sine.
constexpr std::array retreat_turns{Vec2{1, 0}, Vec2{0.6F, 0.8F}, Vec2{0.6F, -0.8F}};
/// A ranged member leaves its post when the target is this many times its stopping distance away. Without the
/// slack it would follow the target's every step.
constexpr float post_slack = 1.4F;
/// The direction of a wedge's arm, as (forward, sideways). It has length 1, so members stand a spacing apart.
constexpr Vec2 wedge_arm{-0.6F, 0.8F};
/// The arms end here, so that a large pack still fits a street. The rest walk in rows behind.
constexpr float widest_formation_m = 6;
constexpr int files_each_side = 4;

/// A few steps back from the target, from where it can still be seen.
std::optional<Vec3> find_retreat(const Member& member, const Contact& threat, const TickContext& context) {
  const Vec2 away = direction_or(flat(member.position() - threat.feet()), -member.facing);
  const float distance = glm::distance(member.position(), threat.feet());
  for (const Vec2 turn : retreat_turns) {
    const Vec3 point =
        context.terrain.move(member.type->agent, member.at, turned(away, turn) * retreat_step_m, member.areas)
            .position;
    if (glm::distance(point, threat.feet()) > distance + min_retreat_gain_m &&
        context.terrain.line_of_sight(raised(point, member.type->eye_height), threat.eye())) {
      return point;
    }
  }
  return std::nullopt;
}

std::optional<Vec3> keep_distance(Member& member, const Pack& pack, const TickContext& context) {
  if (member.intent != Intent::engage || member.type->melee() || member.transit) return std::nullopt;
  if (member.bound_for(Purpose::retreat) && (member.route.finished() || member.route.unreachable())) {
    member.retreat.reset();
  }
  if (member.retreat || !is_decision_tick(context.now)) return member.retreat;
  const auto threat = member.sight.contact(*pack.target);
  if (threat && glm::distance(member.position(), threat->feet()) < member.type->retreat_distance) {
    member.retreat = find_retreat(member, *threat, context);
    member.flank.slot.reset();
    member.flank.done = true;
  }
  return member.retreat;
}

Destination engage(Member& member, const Pack& pack, const TickContext& context) {
  review_flank(member, pack, context);
  if (member.flank.slot) return {member.flank.slot->point, Layer::combat, Purpose::flank};
  if (!member.type->melee()) {
    const BakedType& type = *member.type;
    const float furthest =
        std::min(type.attack.reach, type.stopping_distance * (member.posted ? post_slack : 1));
    member.posted = member.knowledge == Knowledge::contact && !member.transit &&
                    glm::distance(member.position(), pack.last_sighting) <= furthest;
    if (member.posted) return {member.position(), Layer::combat, Purpose::post};
  }
  return {pack.last_sighting, Layer::combat, Purpose::direct};
}

/// A wedge with role 0 at its tip, as (forward, sideways).
Vec2 formation_offset(int role, float spacing) {
  const int row = (role + 1) / 2;
  const Vec2 offset = (role % 2 == 1 ? wedge_arm : mirrored(wedge_arm)) * (spacing * row);
  if (glm::length(offset) <= widest_formation_m) return offset;
  const int rank = row / files_each_side;
  return {-widest_formation_m - spacing * rank, offset.y / row * (row % files_each_side + 0.5F)};
}

/// Whether the nearest floor to the anchor is far from it, or on the other side of a wall.
bool falls_short(const Member& member, Vec3 floor, Vec3 anchor, const TickContext& context) {
  const float eye = member.type->eye_height;
  return glm::distance(floor, anchor) > world::Reach{}.sideways_m ||
         !context.terrain.line_of_sight(raised(floor, eye), raised(anchor, eye));
}

/// The member's own place around `anchor`, on the same side of any wall.
std::optional<Vec3> place_in_formation(Member& member, Vec3 anchor, int role, const TickContext& context) {
  if (member.formation_place && member.formation_place->anchor == anchor &&
      member.formation_place->role == role)
    return member.formation_place->point;
  member.formation_place = FormationPlace{anchor, role};
  const world::Agent agent = member.type->agent;
  if (const auto floor = floor_toward(member, anchor, context)) {
    member.formation_place->falls_short =
        context.tactics.answers_perches && falls_short(member, floor->position, anchor, context);
    const Vec2 forward = direction_or(flat(anchor - member.position()), member.facing);
    const Vec2 offset = turned(forward, formation_offset(role, context.tactics.formation_spacing));
    member.formation_place->point = context.terrain.move(agent, *floor, offset, member.areas).position;
  }
  return member.formation_place->point;
}

std::optional<Destination> advance(Member& member, const Pack& pack, const TickContext& context) {
  const std::optional<Vec3> anchor = pack.memory ? pack.memory->position : pack.search.point;
  if (!anchor) return std::nullopt;
  const bool pursues = pack.memory && member.type->brain == Brain::boss;
  const std::optional<Vec3> point = place_in_formation(member, *anchor, pursues ? 0 : member.role, context);
  return Destination{point.value_or(*anchor), Layer::combat, pursues ? Purpose::pursue : Purpose::advance};
}

std::optional<Destination> cascade(Member& member, const Pack& pack, const TickContext& context) {
  if (!member.enabled) return std::nullopt;
  if (member.script) {
    return Destination{member.script->walk_to.value_or(member.position()), Layer::self, Purpose::script};
  }
  if (member.remedy && member.remedy->place && member.intent != Intent::cover_grace) {
    member.retreat.reset();
    member.flank.slot.reset();
    member.flank.done = true;
    member.posted = false;
    return member.remedy->place;
  }
  if (const auto point = keep_distance(member, pack, context))
    return Destination{*point, Layer::self, Purpose::retreat};

  if (member.intent == Intent::cover_grace) return std::nullopt;
  if (member.intent == Intent::engage) return engage(member, pack, context);
  if (const auto destination = advance(member, pack, context)) return destination;

  if (member.rally) return Destination{*member.rally, Layer::squad, Purpose::patrol};
  if (member.objective) return Destination{*member.objective, Layer::objective, Purpose::patrol};
  if (pack.post) {
    const std::optional<Vec3> place = place_in_formation(member, *pack.post, member.role, context);
    return Destination{place.value_or(*pack.post), Layer::objective, Purpose::patrol};
  }
  return std::nullopt;
}

}  // namespace

void choose_destinations(Roster& roster, const TickContext& context) {
  for (Member& member : roster.members) {
    if (!member.alive) continue;
    member.destination = cascade(member, roster.packs[member.pack], context);
    if (!member.bound_for(member.route.purpose)) member.drop_route();
    if (member.destination) member.route.purpose = member.destination->purpose;
  }
}

}  // namespace packraid::pack
