#include "sim/pack/walking.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "sim/pack/spacing.hpp"

namespace packraid::pack {
namespace {

/// Progress is judged over this many steps, and falls short below this share of what was tried.
constexpr int steps_judged = 15;
constexpr float min_progress = 0.2F;
/// Judgements for which a charging member may circle others without getting nearer.
constexpr int max_circling = 2;
/// How much of its last step a member keeps while it dodges, which turns a zigzag into a curve.
constexpr float predictor = 0.5F;
constexpr Ticks squeeze_time{24};
constexpr Ticks queue_time{20};
/// A member that others keep from the last few metres has arrived, or waits its turn.
constexpr float near_enough = 3;
constexpr float queue_length = 8;
constexpr float corner_cut = 1.2F;
/// A stop is overshot by this much, so that rounding never leaves a member short of it.
constexpr float overshoot = 0.01F;

float distance_left(const Member& member) {
  const Route& route = member.route;
  return flat_distance(member.position(), route.ahead) + route.beyond_next;
}

bool is_in_formation(const Member& member) {
  return member.active() && member.route.valid && !member.route.finished &&
         (member.bound_for(Purpose::advance) || member.bound_for(Purpose::patrol));
}

/// The speed of the slowest in a formation, and how far its foremost has left to go.
struct March {
  float speed = std::numeric_limits<float>::max();
  float min_left = std::numeric_limits<float>::max();
};

March march_of(std::span<const Member> members) {
  March march;
  for (const Member& member : members) {
    if (!is_in_formation(member)) continue;
    march.speed = std::min(march.speed, member.breed->speed);
    march.min_left = std::min(march.min_left, distance_left(member));
  }
  return march;
}

float speed_of(const Member& member, const March& march, const Tactics& tactics) {
  if (!is_in_formation(member)) return member.breed->speed;
  const float pace = member.destination->layer == Layer::objective ? tactics.patrol_pace : 1;
  // Speed rises over the last metre before a member counts as a straggler, so that it does not flutter there.
  const float behind = distance_left(member) - march.min_left;
  const float lag = std::clamp(behind - tactics.straggler_distance + 1, 0.0F, 1.0F);
  return pace * (march.speed + lag * (member.breed->speed * tactics.catch_up - march.speed));
}

/// How far short of its route's end the member stops.
float stopping_distance(const Member& member, const Pack& pack) {
  if (!member.breed->melee() || member.knowledge != Knowledge::contact || member.script) return 0;
  const float offset = glm::distance(member.route.goal->position, pack.last_sighting);
  return std::max(0.0F, member.breed->stopping_distance - offset);
}

bool is_at_target(const Member& member, const Pack& pack) {
  return member.breed->melee() && member.knowledge == Knowledge::contact && !member.script &&
         glm::distance(member.position(), pack.last_sighting) <= member.breed->stopping_distance;
}

/// The first gate that keeps the member from walking.
Halt gate(const Member& member, const Pack& pack, Ticks now) {
  if (member.stunned(now)) return Halt::stunned;
  if (!member.destination) return member.intent == Intent::cover_grace ? Halt::grace : Halt::no_destination;
  if (member.assault && member.assault->kind != AttackKind::strike) return Halt::attacking;
  if (member.bound_for(Purpose::post) || is_at_target(member, pack)) return Halt::arrived;
  if (member.script && !member.script->walk_to) return Halt::arrived;
  const Route& route = member.route;
  const bool current = route.asked == member.destination->point;
  if (route.unreachable && (current || member.intent == Intent::engage)) return Halt::unreachable;
  if (!route.valid) return Halt::no_route;
  if (route.finished) return current ? Halt::arrived : Halt::no_route;
  return now < member.jostle.wait_until ? Halt::crowded : Halt::none;
}

void pass_corner(Route& route) {
  const std::vector<Vec3>& corners = route.path.corners;
  route.ahead = corners[++route.next];
  const bool last = route.next + 1 == corners.size();
  route.beyond_next =
      last ? 0 : route.beyond_next - flat_distance(corners[route.next - 1], corners[route.next]);
}

/// A crowd cannot all step on one corner, so a member near it goes on as soon as the way beyond is open.
bool can_cut_corner(const Member& member, const Field& field) {
  const Route& route = member.route;
  if (member.jostle.neighbour_count == 0 && member.jostle.side == 0) return false;
  if (flat_distance(member.position(), route.ahead) > corner_cut) return false;
  const Vec2 onward = flat(route.path.corners[route.next + 1] - member.position());
  const Vec2 step = onward * std::min(1.0F, 2 * corner_cut / std::max(glm::length(onward), 0.01F));
  const Vec3 end = field.terrain.move(member.breed->agent, member.at, step, member.areas).position;
  return flat_distance(end, moved(member.position(), step)) < 0.01F;
}

/// Whether a melee member has come up against those who surround its target.
bool is_at_ring(const Member& member, const Obstacle& obstacle) {
  return obstacle.member != nullptr && queues_behind(member, *obstacle.member) &&
         distance_left(member) < queue_length;
}

/// At a ring with no gap, a member waits its turn instead of circling. Returns whether it does.
bool queue_up(Member& member, const Horde& horde, const Field& field) {
  const std::optional<Vec3> opening = find_opening(member, horde, field);
  if (!opening) {
    member.jostle.wait_until = field.now + queue_time;
    member.halt = Halt::crowded;
    return true;
  }
  const Vec2 to_target = flat(member.route.goal->position - member.position());
  member.jostle.side = cross(to_target, flat(*opening - member.position())) > 0 ? 1 : -1;
  return false;
}

void get_unstuck(Member& member, const Obstacle& obstacle, Ticks now) {
  Jostle& jostle = member.jostle;
  jostle.side = -jostle.side;
  if (!member.bound_for(Purpose::direct) && distance_left(member) < near_enough &&
      (obstacle.member != nullptr || obstacle.player)) {
    member.route.finished = true;
  } else if (obstacle.member == nullptr) {
    member.route.in_doubt = true;
  } else if (is_at_ring(member, obstacle)) {
    jostle.wait_until = now + queue_time;
  } else {
    jostle.squeeze_until = now + squeeze_time;
  }
}

void judge_progress(Member& member, Vec2 wanted, const Obstacle& obstacle, Ticks now) {
  Jostle& jostle = member.jostle;
  jostle.wanted += glm::length(wanted);
  jostle.covered += member.last_step;
  jostle.gained += glm::dot(member.last_step, direction_or(wanted, Vec2{}));
  if (++jostle.steps < steps_judged) return;
  const float enough = min_progress * jostle.wanted;
  jostle.circling = jostle.gained < enough ? jostle.circling + 1 : 0;
  const int patience =
      member.bound_for(Purpose::direct) && glm::length(jostle.covered) >= enough ? max_circling : 0;
  if (jostle.circling > patience) {
    get_unstuck(member, obstacle, now);
    jostle.circling = 0;
  }
  jostle.steps = 0;
  jostle.wanted = jostle.gained = 0;
  jostle.covered = {};
}

/// A member that is a hair short of a corner can snag on it. Of the two slanting steps, the one that gains
/// more.
Vec2 way_off_snag(const Member& member, Vec2 step, const Field& field) {
  const auto gain = [&](Vec2 slant) {
    const Vec3 end = field.terrain.move(member.breed->agent, member.at, slant, member.areas).position;
    return glm::dot(flat(end - member.position()), step);
  };
  return std::ranges::max({turned(step, {0.2F, 0.6F}), turned(step, {0.2F, -0.6F})}, {}, gain);
}

void walk(Member& member, Vec2 step_before, float speed, const Horde& horde, const Field& field) {
  Route& route = member.route;
  const auto to_corner = [&] { return flat(route.ahead - member.position()); };
  const auto on_last_stretch = [&] { return route.next + 1 == route.path.corners.size(); };
  while (!on_last_stretch() && glm::length(to_corner()) < 2 * overshoot) pass_corner(route);
  if (!on_last_stretch() && is_decision_tick(field.now) && can_cut_corner(member, field)) pass_corner(route);

  const float stop = stopping_distance(member, horde.packs[member.pack]);
  const float left = distance_left(member) - stop;
  if (left <= (stop > 0 ? 0 : overshoot)) {
    route.finished = stop == 0 || member.bound_for(Purpose::flank);
    member.halt = Halt::arrived;
    return;
  }
  const Vec2 heading = direction_or(to_corner(), member.facing);
  const float open = std::min(glm::length(to_corner()), left + overshoot);
  const float length = std::min(speed * seconds_per_tick, open);
  const bool was_going_round = member.jostle.side != 0;
  const Crowd crowd(member, horde, field);
  Obstacle obstacle;
  Vec2 step = steer_round(member, heading, open, crowd, field, obstacle) * length;
  const bool takes_stock = !was_going_round || member.jostle.steps == 0 || step_before == Vec2{};
  if (takes_stock && is_at_ring(member, obstacle) && queue_up(member, horde, field)) return;
  if (member.jostle.side != 0) step += (step_before - step) * predictor;
  step_apart(member, step, crowd, field, obstacle);
  if (glm::length(member.last_step) < glm::length(step) / 50 && obstacle.member == nullptr &&
      !obstacle.player) {
    step_apart(member, way_off_snag(member, step, field), crowd, field, obstacle);
  }
  if (obstacle.player && glm::length(member.last_step) < min_progress * length) member.halt = Halt::player;
  judge_progress(member, heading * length, obstacle, field.now);
}

/// The lunge ends, and its blow falls, when the member halts.
void lunge(Member& member, const Horde& horde, const Field& field) {
  const Assault& assault = *member.assault;
  const Vec3 victim = field.player(assault.victim)->body.feet;
  const float left = flat_distance(member.position(), victim) - member.breed->stopping_distance;
  const float length = std::clamp(left + overshoot, 0.0F, member.breed->lunge.speed * seconds_per_tick);
  Obstacle obstacle;
  step_apart(member, assault.heading * length, Crowd(member, horde, field), field, obstacle);
  const bool spent = length >= left || glm::length(member.last_step) < length / 2;
  member.halt = spent ? Halt::arrived : Halt::none;
}

Vec2 wanted_facing(const Member& member, const Pack& pack) {
  const auto toward = [&](Vec3 point) {
    return direction_or(flat(point - member.position()), member.facing);
  };
  if (member.assault) return toward(member.sight.contact(member.assault->victim)->feet());
  if (member.intent != Intent::advance && !member.script) return toward(pack.last_sighting);
  if (member.halt == Halt::none) return toward(member.route.ahead);
  return pack.memory && !member.script ? toward(pack.memory->position) : member.facing;
}

void turn(Member& member, Vec2 wanted) {
  const Vec2 limit = member.breed->turn_per_tick;
  if (glm::dot(member.facing, wanted) >= limit.x) {
    member.facing = wanted;
  } else {
    const float side = cross(member.facing, wanted) < 0 ? -1 : 1;
    member.facing = glm::normalize(turned(member.facing, {limit.x, limit.y * side}));
  }
}

bool may_shuffle(const Member& member) {
  return member.breed->speed > 0 && !member.script && member.halt != Halt::grace &&
         member.halt != Halt::stunned && member.halt != Halt::attacking;
}

}  // namespace

void move_members(Horde& horde, const Field& field) {
  if (is_decision_tick(field.now)) find_neighbours(horde);
  for (const Pack& pack : horde.packs) {
    const March march = march_of(horde.members_of(pack));
    for (Member& member : horde.members_of(pack)) {
      const Vec2 step_before = std::exchange(member.last_step, {});
      member.halt = gate(member, pack, field.now);
      if (!member.active() || member.halt == Halt::stunned) continue;
      if (member.assault && member.assault->step == Action::lunge) {
        lunge(member, horde, field);
      } else if (member.halt == Halt::none) {
        walk(member, step_before, speed_of(member, march, field.tactics), horde, field);
      } else if (may_shuffle(member)) {
        make_room(member, horde, field);
      }
      turn(member, wanted_facing(member, pack));
    }
  }
}

}  // namespace packraid::pack
