#include "sim/pack/internal/vantage.hpp"

#include <algorithm>
#include <array>

#include "sim/pack/internal/aim.hpp"
#include "sim/pack/internal/reach.hpp"

namespace packraid::pack {
namespace {

/// Candidates are the member's own place, the floor nearest the target, and then rings around the target.
constexpr int candidates_before_rings = 2;
constexpr int places_in_ring = 16;
constexpr int candidates_in_turn = 8;
/// A search that fails is the dearest kind, and those to the next candidates are likely to fail too.
constexpr int max_failed_paths = 3;

/// A melee member's rings, from touching the target (0) to its full reach (1). It goes round them twice: for
/// a free place, and then for one that another must give up.
constexpr std::array melee_rings{0.45F, 0.05F, 0.9F, 0.45F, 0.05F, 0.9F};
/// A shooter's, as shares of its stopping distance.
constexpr std::array ranged_rings{1.0F, 0.7F, 0.45F, 0.25F, 1.3F, 1.7F};
constexpr std::array hiding_rings_m{2.0F, 3.5F, 5.0F, 7.0F, 9.5F, 12.5F};
constexpr int candidate_count = candidates_before_rings + places_in_ring * std::ssize(melee_rings);
static_assert(melee_rings.size() == ranged_rings.size() && melee_rings.size() == hiding_rings_m.size());
/// Each search turns the rings by this share of their spacing, which never brings the same places round
/// again.
constexpr float ring_turn_share = 0.618F;

/// How far a candidate may move to the floor.
constexpr float melee_shift_m = 0.5F;
constexpr world::Reach far_shift{2, 12};
/// A walk ends this near to its goal.
constexpr float arrival_error_m = 0.03F;
/// A member that others hold up for this many searches goes to a place even if one of them is bound for it.
constexpr int max_polite_searches = 3;
/// A hiding place is no further than this from the target, so that the member is back in a few seconds.
constexpr float max_hiding_distance_m = 15;

constexpr Ticks give_way_time{45};
/// Between searches that find nothing. It doubles up to `max_doublings` times while the target stays put.
constexpr Ticks search_pause{30};
constexpr int max_doublings = 4;
/// A member keeps a hiding place for this long, even if the target moves to where it can see it.
constexpr Ticks min_hiding_time{60};

void seek(Remedy& remedy, Purpose purpose, Ticks at) {
  remedy.seeking = purpose;
  remedy.seek_at = at;
  remedy.candidate = remedy.failed_paths = 0;
  remedy.met_others = false;
  ++remedy.searches;
}

float ring_radius(const Member& member, std::size_t ring) {
  const BakedType& type = *member.type;
  if (member.remedy->seeking == Purpose::hide) return hiding_rings_m[ring];
  const float touching = type.radius + member.stall.target->body.radius + arrival_error_m;
  if (type.melee()) return glm::mix(touching, std::max(touching, type.attack.reach), melee_rings[ring]);
  const float furthest = std::min(type.attack.reach, type.sight_range) - far_shift.sideways_m / 2;
  return std::max(touching, std::min(type.stopping_distance * ranged_rings[ring], furthest));
}

/// A ring starts on the member's side of the target, and goes round to left and right by turns.
std::optional<world::NavPoint> floor_of_candidate(const Member& member, int candidate,
                                                  const TickContext& context) {
  if (candidate == 0) return member.at;
  const Remedy& remedy = *member.remedy;
  const BakedType& type = *member.type;
  const bool strikes = type.melee() && remedy.seeking == Purpose::vantage;
  Vec3 point = member.stall.target->body.feet;
  world::Reach reach = far_shift;
  if (strikes) reach = {candidate == 1 ? ring_radius(member, 2) : melee_shift_m, ring_radius(member, 2) + 1};
  if (candidate >= candidates_before_rings) {
    const int place = (candidate - candidates_before_rings) % places_in_ring;
    const int steps = place % 2 == 0 ? place / 2 : -(place + 1) / 2;
    const float shift = std::fmod(ring_turn_share * (remedy.searches - 1), 1.0F);
    const Vec2 side = direction_or(flat(member.at.position - point), -member.facing);
    point = moved(point, turned(side, turn_of((steps + shift) * 360 / places_in_ring)) *
                             ring_radius(member, (candidate - candidates_before_rings) / places_in_ring));
    // Of several storeys, it tries its own first and the target's next time.
    if (!strikes && remedy.failed_searches % 2 == 0) point.y = member.at.position.y;
  }
  return context.terrain.project_reachable(type.agent, member.at, point, reach, member.areas);
}

bool is_hidden(const Member& member, Vec3 place, const TickContext& context) {
  const BakedType& type = *member.type;
  const Vec3 eye = member.stall.target->eye;
  const Vec2 along = direction_or(flat(place - eye), member.facing) * type.radius;
  const Vec2 across{-along.y, along.x};
  const Vec3 top = raised(place, type.height);
  return std::ranges::none_of(
      std::array{raised(place, type.eye_height), moved(top, along), moved(top, across), moved(top, -across)},
      [&](Vec3 part) { return context.terrain.line_of_sight(eye, part); });
}

bool can_attack_from(const Member& member, Vec3 place, const TickContext& context) {
  const BakedType& type = *member.type;
  const Target& target = *member.stall.target;
  const Vec3 eye = raised(place, type.eye_height);
  const Vec3 line = target.body.feet - place;
  const bool inside_target = glm::length(flat(line)) < type.radius + target.body.radius &&
                             line.y < type.height && -line.y < target.body.height;
  return !inside_target && reaches(type, place, target.body, context.tactics, arrival_error_m) &&
         glm::distance(eye, target.eye) < type.sight_range &&
         context.terrain.line_of_sight(eye, target.eye) &&
         (type.melee() || clear_shot(type.attack, eye, target, Aim::careful, context));
}

bool would_overlap(const Member& member, Vec3 place, const Member& other, Vec3 others_place) {
  return &other != &member && other.alive &&
         glm::distance(place, others_place) < member.type->radius + other.type->radius;
}

bool is_claimed_by(const Member& other) {
  return other.goes_to(Purpose::hide) || (other.goes_to(Purpose::vantage) && !other.remedy->has_attacked);
}

/// Whether another member is bound for the place, or stands on it and is not to be moved.
bool is_taken(const Member& member, Vec3 place, int candidate, const Roster& roster) {
  const Remedy& remedy = *member.remedy;
  const bool displaces =
      member.type->melee() && remedy.seeking == Purpose::vantage && candidate > candidate_count / 2;
  if (remedy.failed_searches >= max_polite_searches && (displaces || !member.type->melee())) return false;
  return std::ranges::any_of(roster.members, [&](const Member& other) {
    return (is_claimed_by(other) && would_overlap(member, place, other, other.remedy->place->point)) ||
           (!displaces && would_overlap(member, place, other, other.position()));
  });
}

bool suits(Member& member, const world::NavPoint& place, int candidate, const Roster& roster,
           const TickContext& context) {
  const Target& target = *member.stall.target;
  if (member.remedy->seeking == Purpose::hide) {
    return glm::distance(place.position, target.body.feet) <= max_hiding_distance_m &&
           context.terrain.leads_to(member.type->agent, place, member.at) &&
           is_hidden(member, place.position, context) && !is_taken(member, place.position, candidate, roster);
  }
  // If it does not see the target from where it stands, the target is not where it thinks.
  if (candidate == 0 && !member.sight.sees(target.seat)) return false;
  if (!can_attack_from(member, place.position, context)) return false;
  const bool taken = candidate > 0 && is_taken(member, place.position, candidate, roster);
  member.remedy->met_others |= taken;
  return !taken;
}

/// Those who stand on the member's new place change places with it, which is how a queue takes turns.
void displace_others(const Member& member, Vec3 place, Roster& roster, Ticks now) {
  for (Member& other : roster.members) {
    if (!would_overlap(member, place, other, other.position()) || is_claimed_by(other) || !other.active() ||
        !other.stall.target || !other.type->melee()) {
      continue;
    }
    other.remedy = Remedy{.place = Destination{member.at.position, Layer::combat, Purpose::give_way},
                          .seek_at = now + give_way_time};
  }
}

void take_place(Member& member, Vec3 place, Roster& roster, Ticks now) {
  Remedy& remedy = *member.remedy;
  const Purpose purpose = *remedy.seeking;
  remedy.place = Destination{place, Layer::combat, purpose};
  remedy.has_attacked = false;
  member.stall.stuck = member.stall.fruitless = {};
  if (purpose == Purpose::hide) {
    remedy.hidden_at = now;
    return seek(remedy, Purpose::vantage,
                now + search_pause * (1 << std::min(remedy.failed_searches, max_doublings)));
  }
  remedy.seeking.reset();
  remedy.shut_out = false;
  if (!member.type->melee()) return;
  remedy.perched = false;
  displace_others(member, place, roster, now);
}

void end_failed_search(Member& member, const TickContext& context) {
  Remedy& remedy = *member.remedy;
  const Ticks now = context.now;
  const bool was_hiding = remedy.seeking == Purpose::hide;
  if (!was_hiding) ++remedy.failed_searches;
  if (!was_hiding && remedy.met_others) return seek(remedy, Purpose::vantage, now + search_pause / 2);
  if (was_hiding || !member.goes_to(Purpose::hide)) remedy.place.reset();
  // A shooter that sees its target has its straight shot left to try.
  const bool hides = context.tactics.answers_perches && !was_hiding && !remedy.place &&
                     (member.type->melee() || (remedy.perched && member.stall.blocked_shots == 0));
  if (hides) {
    remedy.perched = true;
    remedy.shut_out |= remedy.failed_paths > 0;
    return seek(remedy, Purpose::hide, now);
  }
  seek(remedy, Purpose::vantage, now + search_pause * (1 << std::min(remedy.failed_searches, max_doublings)));
}

/// Spares a melee member the rings when no floor at all is within its reach of the target.
bool is_hopeless(const Member& member, const TickContext& context) {
  if (!member.type->melee() || member.remedy->seeking != Purpose::vantage) return false;
  const float reach = ring_radius(member, 2) + melee_shift_m;
  return !context.terrain.project_reachable(member.type->agent, member.at, member.stall.target->body.feet,
                                            {reach, reach}, member.areas);
}

}  // namespace

void seek_vantage(Remedy& remedy, const TickContext& context) {
  const bool under_way = remedy.seeking && context.now >= remedy.seek_at;
  if (!under_way) seek(remedy, Purpose::vantage, context.now);
}

void review_place(Member& member, const TickContext& context) {
  Remedy& remedy = *member.remedy;
  if (!member.goes_to(Purpose::hide) || wants_place(member, context.now) ||
      context.now < remedy.hidden_at + min_hiding_time) {
    return;
  }
  const bool seen = member.halt == Halt::hiding && member.sight.sees(member.stall.target->seat);
  if (seen || member.halt == Halt::unreachable || !is_hidden(member, remedy.place->point, context))
    seek(remedy, Purpose::hide, context.now);
}

std::optional<world::NavPoint> search_for_place(Member& member, Roster& roster, const TickContext& context,
                                                PathCall& call) {
  Remedy& remedy = *member.remedy;
  if (!call.request()) return std::nullopt;
  if (remedy.candidate == 0 && remedy.seeking == Purpose::vantage) {
    remedy.sought_for = member.stall.target->body.feet;
    remedy.cover_revision = context.terrain.cover_revision();
    if (is_hopeless(member, context)) remedy.candidate = candidate_count;
  }
  std::optional<world::NavPoint> place;
  for (int i = 0; i < candidates_in_turn && !place && remedy.candidate < candidate_count; ++i) {
    const int candidate = remedy.candidate++;
    place = floor_of_candidate(member, candidate, context);
    if (place && !suits(member, *place, candidate, roster, context)) place.reset();
  }
  if (!place) {
    call.spend();
  } else if (call.query(member, *place) == Answer::found) {
    take_place(member, place->position, roster, context.now);
    return place;
  } else if (++remedy.failed_paths >= max_failed_paths) {
    remedy.candidate = candidate_count;
  }
  if (remedy.candidate >= candidate_count) end_failed_search(member, context);
  return std::nullopt;
}

}  // namespace packraid::pack
