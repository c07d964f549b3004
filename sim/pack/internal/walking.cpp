#include "sim/pack/internal/walking.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "sim/pack/internal/reach.hpp"
#include "sim/pack/internal/spacing.hpp"
#include "sim/pack/internal/traversal.hpp"

namespace packraid::pack {
namespace {

/// Progress is judged every half second: long enough to get round one body, too short to look stuck.
constexpr int steps_judged = 15;
/// Progress falls short below this share of what was tried. Sliding along others gains more than this.
constexpr float min_progress_share = 0.2F;
/// Judgements for which a charging member may circle others without getting nearer.
constexpr int max_circling = 2;
/// How much of its last step a member keeps while it dodges, which turns a zigzag into a curve.
constexpr float kept_step_share = 0.5F;
/// A stuck member walks through packmates for this long, which is enough to clear a doorway.
constexpr Ticks squeeze_time{24};
/// A member at a full ring waits this long before it looks for a gap again.
constexpr Ticks queue_time{20};
/// A member that others keep from the last few metres has arrived: a formation need not be exact.
constexpr float near_enough_m = 3;
/// Within this distance of the target, a packmate that stands is part of the ring or the queue for it.
constexpr float queue_length_m = 8;
/// In a crowd a corner counts as passed from this far, about a body's width and a half.
constexpr float corner_cut_m = 1.2F;
/// The way beyond a corner is tested this far, which takes in the corner itself.
constexpr float corner_probe_m = 2 * corner_cut_m;
/// Points nearer than this are the same place, to within the navmesh's rounding.
constexpr float same_place_m = 0.01F;
/// A stop is overshot by this much, so that rounding never leaves a member short of it.
constexpr float overshoot_m = 0.01F;
/// A corner is reached within this distance, which allows for an overshoot.
constexpr float corner_reached_m = 2 * overshoot_m;
/// Speed rises over the last metre before a member counts as a straggler, so that it does not flutter there.
constexpr float catch_up_ramp_m = 1;
/// A step that a wall cuts to less than a fiftieth has snagged; one that slides along the wall keeps more.
constexpr float snag_ratio = 50;
/// The step off a snag, as shares of the wanted one: a little forward, mostly sideways.
constexpr Vec2 unsnag_slant{0.2F, 0.6F};
/// A lunge that gets less than this share of its step has run into something.
constexpr float blocked_lunge_share = 0.5F;
/// A link is taken from this near to its end, since a crowd cannot all step on one point.
constexpr float link_reached_m = 0.2F;
/// A corner that is this far above or below a member is on another storey.
constexpr float other_storey_m = 1.5F;

float distance_left(const Member& member) {
  const Route& route = member.route;
  return flat_distance(member.position(), route.ahead) + route.beyond_next;
}

bool is_in_formation(const Member& member) {
  return member.active() && member.route.under_way() &&
         (member.bound_for(Purpose::advance) || member.bound_for(Purpose::patrol));
}

/// The speed of the slowest in a formation, and how far its foremost has left to go.
struct FormationPace {
  float speed = std::numeric_limits<float>::max();
  float min_left = std::numeric_limits<float>::max();
};

FormationPace pace_of(std::span<const Member> members) {
  FormationPace formation;
  for (const Member& member : members) {
    if (!is_in_formation(member)) continue;
    formation.speed = std::min(formation.speed, member.type->speed);
    formation.min_left = std::min(formation.min_left, distance_left(member));
  }
  return formation;
}

float speed_of(const Member& member, const FormationPace& formation, const Tactics& tactics) {
  if (!is_in_formation(member)) return member.type->speed;
  const float pace = member.destination->layer == Layer::objective ? tactics.patrol_pace : 1;
  const float behind = distance_left(member) - formation.min_left;
  const float lag =
      std::clamp((behind - tactics.straggler_distance + catch_up_ramp_m) / catch_up_ramp_m, 0.0F, 1.0F);
  return pace * (formation.speed + lag * (member.type->speed * tactics.catch_up - formation.speed));
}

/// How far short of its route's end the member stops.
float stopping_distance(const Member& member, const Pack& pack, const Tactics& tactics) {
  if (!member.type->melee() || member.knowledge != Knowledge::contact || member.script) return 0;
  if (member.route.next_link() != nullptr || (member.remedy && member.remedy->place)) return 0;
  // A route is measured from above, so on a slope it would end out of reach.
  if (tactics.answers_perches && member.bound_for(Purpose::direct) &&
      glm::distance(member.position(), pack.last_sighting) > member.type->attack.reach) {
    return 0;
  }
  const float offset = glm::distance(member.route.goal->position, pack.last_sighting);
  return std::max(0.0F, member.type->stopping_distance - offset);
}

bool is_at_target(const Member& member, const Pack& pack, const TickContext& context) {
  const BakedType& type = *member.type;
  if (!type.melee() || member.knowledge != Knowledge::contact || member.script ||
      member.bound_for(Purpose::give_way)) {
    return false;
  }
  if (glm::distance(member.position(), pack.last_sighting) <= type.stopping_distance) return true;
  if (!member.alive) return false;  // What it knew is out of date, and the target may be gone.
  const Cylinder body{pack.last_sighting, context.player(*pack.target)->body.radius};
  return is_too_wide_to_reach(type, body, context.tactics) &&
         reaches(type, member.position(), body, context.tactics, touching_gap_m / 2);
}

/// The first gate that keeps the member from walking.
Halt gate(const Member& member, const Pack& pack, const TickContext& context) {
  const Ticks now = context.now;
  if (member.stunned(now)) return Halt::stunned;
  if (!member.destination) return member.intent == Intent::cover_grace ? Halt::grace : Halt::no_destination;
  if (member.active_attack && member.active_attack->kind != AttackKind::strike) return Halt::attacking;
  if (member.bound_for(Purpose::post) || is_at_target(member, pack, context)) return Halt::arrived;
  if (member.script && !member.script->walk_to) return Halt::arrived;
  const Route& route = member.route;
  const bool current = route.asked == member.destination->point;
  if (route.unreachable() && (current || member.intent == Intent::engage)) return Halt::unreachable;
  if (!route.has_path()) return Halt::no_route;
  if (route.finished() && current && member.bound_for(Purpose::hide)) return Halt::hiding;
  if (route.finished()) return current ? Halt::arrived : Halt::no_route;
  return now < member.avoidance.wait_until ? Halt::crowded : Halt::none;
}

void pass_corner(Route& route) {
  const std::vector<Vec3>& corners = route.path.corners;
  route.ahead = corners[++route.next];
  const bool last = route.next + 1 == corners.size();
  route.beyond_next = last ? 0 : route.beyond_next - route.stretch_after(route.next - 1);
}

/// The link that starts at the corner ahead, or null.
const world::Crossing* link_ahead(const Route& route) {
  const world::Crossing* link = route.next_link();
  return link != nullptr && link->corner == route.next ? link : nullptr;
}

/// Whether the member, pushed off its way, has come to stand above or below the corner ahead.
bool is_on_wrong_storey(const Member& member, const TickContext& context) {
  const Vec3 line = member.route.ahead - member.position();
  return std::abs(line.y) > other_storey_m && glm::length(flat(line)) <= link_reached_m &&
         (context.tactics.answers_perches || !member.route.path.crossings.empty());
}

/// Whether the member is at the link, or as near as a player who stands on its end lets it come.
bool is_at_link(const Member& member, const TickContext& context) {
  const Vec3 end = member.route.ahead;
  if (flat_distance(member.position(), end) <= link_reached_m) return true;
  return std::ranges::any_of(context.players, [&](const Target& player) {
    const float spacing = player.body.radius + member.type->radius;
    return glm::distance(player.body.feet, end) < spacing &&
           glm::distance(player.body.feet, member.position()) < spacing + link_reached_m;
  });
}

/// A crowd cannot all step on one corner, so a member near it goes on as soon as the way beyond is open.
bool can_cut_corner(const Member& member, const TickContext& context) {
  const Route& route = member.route;
  if (member.avoidance.neighbour_count == 0 && member.avoidance.side == 0) return false;
  if (flat_distance(member.position(), route.ahead) > corner_cut_m) return false;
  const Vec2 onward = flat(route.path.corners[route.next + 1] - member.position());
  const Vec2 step = onward * std::min(1.0F, corner_probe_m / std::max(glm::length(onward), same_place_m));
  const Vec3 end = context.terrain.move(member.type->agent, member.at, step, member.areas).position;
  return flat_distance(end, moved(member.position(), step)) < same_place_m;
}

/// Whether a melee member has come up against those who surround its target.
bool is_at_ring(const Member& member, const Obstacle& obstacle) {
  return obstacle.member != nullptr && queues_behind(member, *obstacle.member) &&
         distance_left(member) < queue_length_m;
}

/// At a ring with no gap, a member waits its turn instead of circling. Returns whether it does.
bool queue_up(Member& member, const Roster& roster, const TickContext& context) {
  const std::optional<Vec3> opening = find_opening(member, roster, context);
  if (!opening) {
    member.avoidance.wait_until = context.now + queue_time;
    member.halt = Halt::crowded;
    return true;
  }
  const Vec2 to_target = flat(member.route.goal->position - member.position());
  member.avoidance.side = cross(to_target, flat(*opening - member.position())) > 0 ? 1 : -1;
  return false;
}

void get_unstuck(Member& member, const Obstacle& obstacle, Ticks now) {
  AvoidanceState& avoidance = member.avoidance;
  avoidance.side = -avoidance.side;
  const bool must_get_there =
      member.bound_for(Purpose::direct) || (member.remedy && member.remedy->place && !obstacle.player);
  if (!must_get_there && distance_left(member) < near_enough_m && member.route.next_link() == nullptr &&
      (obstacle.member != nullptr || obstacle.player)) {
    member.route.finish();
  } else if (obstacle.member == nullptr) {
    member.route.state = RouteState::following_in_doubt;
  } else if (is_at_ring(member, obstacle)) {
    avoidance.wait_until = now + queue_time;
  } else {
    avoidance.squeeze_until = now + squeeze_time;
  }
}

void judge_progress(Member& member, Vec2 wanted, const Obstacle& obstacle, Ticks now) {
  AvoidanceState& avoidance = member.avoidance;
  avoidance.wanted += glm::length(wanted);
  avoidance.covered += member.last_step;
  avoidance.gained += glm::dot(member.last_step, direction_or(wanted, Vec2{}));
  if (++avoidance.steps < steps_judged) return;
  const float enough = min_progress_share * avoidance.wanted;
  avoidance.circling = avoidance.gained < enough ? avoidance.circling + 1 : 0;
  const int patience =
      member.bound_for(Purpose::direct) && glm::length(avoidance.covered) >= enough ? max_circling : 0;
  if (avoidance.circling > patience) {
    get_unstuck(member, obstacle, now);
    avoidance.circling = 0;
  }
  avoidance.steps = 0;
  avoidance.wanted = avoidance.gained = 0;
  avoidance.covered = {};
}

/// A member that is a hair short of a corner can snag on it. Of the two slanting steps, the one that gains
/// more.
Vec2 way_off_snag(const Member& member, Vec2 step, const TickContext& context) {
  const auto gain = [&](Vec2 slant) {
    const Vec3 end = context.terrain.move(member.type->agent, member.at, slant, member.areas).position;
    return glm::dot(flat(end - member.position()), step);
  };
  return std::ranges::max({turned(step, unsnag_slant), turned(step, mirrored(unsnag_slant))}, {}, gain);
}

/// Passes the corners that the member has reached, and takes a link that starts at one. Returns whether there
/// is a step to walk.
bool find_next_corner(Member& member, const Roster& roster, const TickContext& context) {
  Route& route = member.route;
  const auto can_pass = [&] {
    return route.next + 1 < route.path.corners.size() && link_ahead(route) == nullptr;
  };
  if (is_on_wrong_storey(member, context)) {
    member.drop_route();
    member.halt = Halt::no_route;
    return false;
  }
  while (can_pass() && flat_distance(route.ahead, member.position()) < corner_reached_m) pass_corner(route);
  if (can_pass() && is_decision_tick(context.now) && can_cut_corner(member, context)) pass_corner(route);
  const world::Crossing* link = link_ahead(route);
  if (link == nullptr || !is_at_link(member, context)) return true;
  if (take_link(member, *link, roster, context)) {
    pass_corner(route);
    follow_link(member, context);
  }
  return false;
}

void walk(Member& member, Vec2 step_before, float speed, const Roster& roster, const TickContext& context) {
  if (!find_next_corner(member, roster, context)) return;
  Route& route = member.route;
  const auto to_corner = [&] { return flat(route.ahead - member.position()); };
  const float stop = stopping_distance(member, roster.packs[member.pack], context.tactics);
  const float left = distance_left(member) - stop;
  if (left <= (stop > 0 ? 0 : overshoot_m)) {
    if (stop == 0 || member.bound_for(Purpose::flank)) route.finish();
    member.halt = Halt::arrived;
    return;
  }
  const Vec2 heading = direction_or(to_corner(), member.facing);
  const float open = std::min(glm::length(to_corner()), left + overshoot_m);
  if (stop_at_door(member, heading, open, context)) return;
  const float length = std::min(speed * seconds_per_tick, open);
  const bool was_going_round = member.avoidance.side != 0;
  const Crowd crowd(member, roster, context);
  Obstacle obstacle;
  Vec2 step = steer_round(member, heading, open, crowd, context, obstacle) * length;
  const bool takes_stock = !was_going_round || member.avoidance.steps == 0 || step_before == Vec2{};
  if (takes_stock && is_at_ring(member, obstacle) && queue_up(member, roster, context)) return;
  if (member.avoidance.side != 0) step += (step_before - step) * kept_step_share;
  step_apart(member, step, crowd, context, obstacle);
  if (glm::length(member.last_step) < glm::length(step) / snag_ratio && obstacle.member == nullptr &&
      !obstacle.player) {
    step_apart(member, way_off_snag(member, step, context), crowd, context, obstacle);
  }
  if (obstacle.player && glm::length(member.last_step) < min_progress_share * length)
    member.halt = Halt::player;
  judge_progress(member, heading * length, obstacle, context.now);
}

/// The lunge ends, and its blow falls, when the member halts.
void lunge(Member& member, const Roster& roster, const TickContext& context) {
  const ActiveAttack& attack = *member.active_attack;
  const Vec3 victim = context.player(attack.victim)->body.feet;
  const float left = flat_distance(member.position(), victim) - member.type->stopping_distance;
  const float length = std::clamp(left + overshoot_m, 0.0F, member.type->lunge.speed * seconds_per_tick);
  Obstacle obstacle;
  step_apart(member, attack.heading * length, Crowd(member, roster, context), context, obstacle);
  const bool spent = length >= left || glm::length(member.last_step) < length * blocked_lunge_share;
  member.halt = spent ? Halt::arrived : Halt::none;
}

Vec2 wanted_facing(const Member& member, const Pack& pack) {
  const auto toward = [&](Vec3 point) {
    return direction_or(flat(point - member.position()), member.facing);
  };
  if (member.active_attack) return toward(member.sight.contact(member.active_attack->victim)->feet());
  if (member.intent != Intent::advance && !member.script) return toward(pack.last_sighting);
  if (member.transit) return toward(member.transit->to);
  if (member.halt == Halt::none || member.halt == Halt::door) return toward(member.route.ahead);
  return pack.memory && !member.script ? toward(pack.memory->position) : member.facing;
}

void turn(Member& member, Vec2 wanted) {
  const Vec2 limit = member.type->turn_per_tick;
  if (glm::dot(member.facing, wanted) >= limit.x) {
    member.facing = wanted;
  } else {
    const float side = cross(member.facing, wanted) < 0 ? -1 : 1;
    member.facing = glm::normalize(turned(member.facing, {limit.x, limit.y * side}));
  }
}

bool may_shuffle(const Member& member) {
  return member.type->speed > 0 && !member.script && member.halt != Halt::grace &&
         member.halt != Halt::stunned && member.halt != Halt::attacking;
}

}  // namespace

void move_members(Roster& roster, const TickContext& context) {
  if (is_decision_tick(context.now)) find_neighbours(roster);
  for (const Pack& pack : roster.packs) {
    const FormationPace formation = pace_of(roster.members_of(pack));
    for (Member& member : roster.members_of(pack)) {
      const Vec2 step_before = std::exchange(member.last_step, {});
      if (member.transit) {
        follow_link(member, context);
        if (member.active() && !member.stunned(context.now) && member.transit)
          turn(member, wanted_facing(member, pack));
        continue;
      }
      member.halt = gate(member, pack, context);
      if (!member.active() || member.halt == Halt::stunned) continue;
      if (member.active_attack && member.active_attack->step == Action::lunge) {
        lunge(member, roster, context);
      } else if (member.halt == Halt::none) {
        walk(member, step_before, speed_of(member, formation, context.tactics), roster, context);
      } else if (may_shuffle(member)) {
        make_room(member, roster, context);
      }
      turn(member, wanted_facing(member, pack));
    }
  }
}

}  // namespace packraid::pack
