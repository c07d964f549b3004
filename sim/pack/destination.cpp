#include "sim/pack/destination.hpp"

#include <algorithm>

#include "sim/pack/flank.hpp"

namespace packraid::pack {
namespace {

constexpr float retreat_step = 3;
/// A ranged member leaves its post when the target is this many times its stopping distance away.
constexpr float post_slack = 1.4F;
constexpr float widest_formation = 6;

/// A few steps back from the target, from where it can still be seen.
std::optional<Vec3> find_retreat(const Member& member, const Contact& threat, const Field& field) {
  const Vec2 away = direction_or(flat(member.position() - threat.feet()), -member.facing);
  const float distance = glm::distance(member.position(), threat.feet());
  for (const Vec2 turn : {Vec2{1, 0}, Vec2{0.6F, 0.8F}, Vec2{0.6F, -0.8F}}) {
    const Vec3 point =
        field.terrain.move(member.breed->agent, member.at, turned(away, turn) * retreat_step, member.areas)
            .position;
    if (glm::distance(point, threat.feet()) > distance + retreat_step / 3 &&
        field.terrain.line_of_sight(raised(point, member.breed->eye_height), threat.eye())) {
      return point;
    }
  }
  return std::nullopt;
}

std::optional<Vec3> keep_distance(Member& member, const Pack& pack, const Field& field) {
  if (member.intent != Intent::engage || member.breed->melee()) return std::nullopt;
  if (member.bound_for(Purpose::retreat) && (member.route.finished || member.route.unreachable)) {
    member.retreat.reset();
  }
  if (member.retreat || !is_decision_tick(field.now)) return member.retreat;
  const auto threat = member.sight.contact(*pack.target);
  if (threat && glm::distance(member.position(), threat->feet()) < member.breed->retreat_distance) {
    member.retreat = find_retreat(member, *threat, field);
    member.flank.slot.reset();
    member.flank.done = true;
  }
  return member.retreat;
}

Destination engage(Member& member, const Pack& pack, const Field& field) {
  review_flank(member, pack, field);
  if (member.flank.slot) return {member.flank.slot->point, Layer::combat, Purpose::flank};
  if (!member.breed->melee()) {
    const Breed& breed = *member.breed;
    const float furthest =
        std::min(breed.attack.reach, breed.stopping_distance * (member.posted ? post_slack : 1));
    member.posted = member.knowledge == Knowledge::contact &&
                    glm::distance(member.position(), pack.last_sighting) <= furthest;
    if (member.posted) return {member.position(), Layer::combat, Purpose::post};
  }
  return {pack.last_sighting, Layer::combat, Purpose::direct};
}

/// A wedge with role 0 at its tip, as (forward, sideways).
Vec2 formation_offset(int role, float spacing) {
  const int row = (role + 1) / 2;
  const Vec2 offset = Vec2{-0.6F, role % 2 == 1 ? 0.8F : -0.8F} * (spacing * row);
  if (glm::length(offset) <= widest_formation) return offset;
  const int rank = row / 4;
  return {-widest_formation - spacing * rank, offset.y / row * (row % 4 + 0.5F)};
}

/// The member's own place around `anchor`, on the same side of any wall.
std::optional<Vec3> place_in_formation(Member& member, Vec3 anchor, int role, const Field& field) {
  if (member.spot && member.spot->anchor == anchor && member.spot->role == role) return member.spot->point;
  member.spot = Spot{anchor, role};
  const world::Agent agent = member.breed->agent;
  if (const auto floor = field.terrain.project_reachable(agent, member.at, anchor, {}, member.areas)) {
    const Vec2 forward = direction_or(flat(anchor - member.position()), member.facing);
    const Vec2 offset = turned(forward, formation_offset(role, field.tactics.formation_spacing));
    member.spot->point = field.terrain.move(agent, *floor, offset, member.areas).position;
  }
  return member.spot->point;
}

std::optional<Destination> advance(Member& member, const Pack& pack, const Field& field) {
  const std::optional<Vec3> anchor = pack.memory ? pack.memory->position : pack.search.point;
  if (!anchor) return std::nullopt;
  const bool pursues = pack.memory && member.breed->brain == Brain::boss;
  const std::optional<Vec3> point = place_in_formation(member, *anchor, pursues ? 0 : member.role, field);
  return Destination{point.value_or(*anchor), Layer::combat, pursues ? Purpose::pursue : Purpose::advance};
}

std::optional<Destination> cascade(Member& member, const Pack& pack, const Field& field) {
  if (!member.enabled) return std::nullopt;
  if (member.script) {
    return Destination{member.script->walk_to.value_or(member.position()), Layer::self, Purpose::script};
  }
  if (const auto point = keep_distance(member, pack, field))
    return Destination{*point, Layer::self, Purpose::retreat};

  if (member.intent == Intent::cover_grace) return std::nullopt;
  if (member.intent == Intent::engage) return engage(member, pack, field);
  if (const auto destination = advance(member, pack, field)) return destination;

  if (member.rally) return Destination{*member.rally, Layer::squad, Purpose::patrol};
  if (member.objective) return Destination{*member.objective, Layer::objective, Purpose::patrol};
  return std::nullopt;
}

}  // namespace

void choose_destinations(Horde& horde, const Field& field) {
  for (Member& member : horde.members) {
    if (!member.alive) continue;
    member.destination = cascade(member, horde.packs[member.pack], field);
    if (!member.bound_for(member.route.purpose)) member.drop_route();
    if (member.destination) member.route.purpose = member.destination->purpose;
  }
}

}  // namespace packraid::pack
