#include "netsim/cohort/movement_checker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "sim/session/movement.hpp"
#include "sim/session/plan.hpp"
#include "sim/world/shapes.hpp"

namespace packraid::netsim {
namespace {

using session::Player;

/// For rounding, and for the little that a wall's corner adds to a step.
constexpr float step_slack_m = 0.05F;
/// How far a member's curve may stray from the straight line of its link, seen from above.
constexpr float beside_link_m = 1.5F;
constexpr std::size_t max_lattice_points = 200'000;

/// Whether clear lines lead from one point to another, along a way that could be `max_length_m` long. A
/// player that catches up after a stall takes many steps in one tick, and may round a corner in them.
bool has_clear_way(const world::Terrain& terrain, Vec3 from, Vec3 to, float max_length_m, float spacing_m) {
  using Cell = std::array<int, 3>;
  const auto point_of = [&](Cell cell) { return from + Vec3(cell[0], cell[1], cell[2]) * spacing_m; };
  std::set<Cell> seen{Cell{}};
  std::multimap<float, Cell> nearest_first{{0.0F, Cell{}}};
  while (!nearest_first.empty() && seen.size() < max_lattice_points) {
    const Cell cell = nearest_first.extract(nearest_first.begin()).mapped();
    if (terrain.line_of_sight(point_of(cell), to)) return true;
    for (int side = 0; side < 6; ++side) {
      Cell next = cell;
      next.at(side / 2) += side % 2 == 0 ? 1 : -1;
      const Vec3 point = point_of(next);
      if (seen.contains(next) || glm::distance(from, point) + glm::distance(point, to) > max_length_m ||
          !terrain.line_of_sight(point_of(cell), point))
        continue;
      seen.insert(next);
      nearest_first.emplace(glm::distance(point, to), next);
    }
  }
  return false;
}

bool was_moved_to_spawn(EntityId id, const TickChange& change) {
  const auto fell_out = [&](const session::Cue& cue) {
    return cue.kind == session::CueKind::fell_out && cue.target == id;
  };
  return change.before.epoch != change.now.epoch || change.before.stage != change.now.stage ||
         change.before.phase == session::Phase::waiting || std::ranges::any_of(change.now.cues, fell_out);
}

float flat_distance_to(const world::Link& link, Vec3 point) {
  const Vec2 along = flat(link.to - link.from);
  const float squared = glm::dot(along, along);
  const float share = squared > 0 ? glm::dot(flat(point - link.from), along) / squared : 0;
  return flat_distance(point, glm::mix(link.from, link.to, std::clamp(share, 0.0F, 1.0F)));
}

/// Whether a step goes from one face of the door to the other.
bool passes_through(const world::Cover& door, Vec3 from, Vec3 to, float height_m) {
  if (from.y >= door.position.y + door.size.y || from.y + height_m <= door.position.y) return false;
  const Vec2 x_axis = world::x_axis_of(door);
  const bool is_along_x = door.size.x >= door.size.z;
  const Vec2 along = is_along_x ? x_axis : Vec2(-x_axis.y, x_axis.x);
  const float before = world::cross(along, flat(from - door.position));
  const float after = world::cross(along, flat(to - door.position));
  if ((before < 0) == (after < 0)) return false;
  const Vec3 crossing = glm::mix(from, to, before / (before - after));
  return flat_distance(crossing, door.position) < std::max(door.size.x, door.size.z) / 2;
}

}  // namespace

std::string text_of(Vec3 point) { return fmt::format("[{:.2f}, {:.2f}, {:.2f}]", point.x, point.y, point.z); }

void MovementChecker::Limits::widen(const Limits& other) {
  for (const auto speed : {&Limits::walk_speed, &Limits::sprint_speed, &Limits::crouch_speed,
                           &Limits::climb_speed, &Limits::dash_speed, &Limits::jump_speed})
    this->*speed = std::max(this->*speed, other.*speed);
  gravity = std::min(gravity, other.gravity);
}

float MovementChecker::Limits::speed_of(const session::Stance& stance) const {
  if (stance.dashing) return dash_speed;
  if (stance.climbing) return climb_speed;
  if (stance.crouched) return crouch_speed;
  return stance.sprinting ? std::max(sprint_speed, walk_speed) : walk_speed;
}

MovementChecker::Limits MovementChecker::limits_of(const Player& before, const Player& now) const {
  const auto limits_for = [&](const Player& player, std::uint32_t input) -> Limits {
    if (!player.own_movement) {
      const session::MovementRules& moves = *rules_.player.movement;
      const float speed = rules_.player.speed;
      return {speed,
              moves.sprint_speed,
              std::min(moves.crouch_speed, speed),
              moves.climb_speed,
              moves.dash_speed,
              std::sqrt(2 * moves.gravity * moves.jump_height),
              moves.gravity};
    }
    const movement::Rules& own = player.own_movement->for_input(input);
    const auto metres = [](std::int32_t millimetres) { return static_cast<float>(millimetres) / 1000; };
    return {metres(own.walk_speed),
            metres(own.sprint_speed),
            metres(own.crouch_speed),
            metres(own.climb_speed),
            metres(own.dash_speed),
            metres(own.jump_speed),
            metres(own.gravity * ticks_per_second)};
  };
  Limits limits = limits_for(before, before.last_input + 1);
  limits.widen(limits_for(before, now.last_input));
  limits.widen(limits_for(now, now.last_input));
  return limits;
}

MovementChecker::MovementChecker(const session::Rules& rules)
    : rules_(rules), controller_(session::controller_rules(rules.player)) {}

std::string MovementChecker::fault_of(const Player& player, const TickChange& change) {
  if (!controller_) {
    if (change.terrain.on_navmesh(session::player_agent, player.position)) return {};
    return "a player stood at " + text_of(player.position);
  }
  const Player* before = change.before.player(entity_of(player.seat));
  if (before == nullptr || was_moved_to_spawn(entity_of(player.seat), change) ||
      change.placed.test(player.seat.value) || change.now.phase > session::Phase::playing) {
    flights_[player.seat] = {player.position.y};
    return {};
  }
  // A rejoin counts inputs from 1 again, which wraps round to the most. A silent player takes one step.
  const auto max_steps = static_cast<std::uint32_t>(rules_.player.step_credit.count() + 1);
  const int steps = static_cast<int>(std::clamp(player.last_input - before->last_input, 1U, max_steps));
  const std::string fault = fault_in_step(*before, player, steps, change);
  if (fault.empty()) return fault_in_flight(*before, player, steps, change.terrain);
  return fmt::format("a player went from {} to {}, {}", text_of(before->position), text_of(player.position),
                     fault);
}

std::string MovementChecker::fault_in_step(const Player& before, const Player& now, int steps,
                                           const TickChange& change) const {
  if (before.position == now.position) return {};
  const session::PlayerRules& rules = rules_.player;
  const Limits limits = limits_of(before, now);
  const float fastest =
      std::max({limits.walk_speed, limits.sprint_speed, limits.dash_speed, limits.climb_speed});
  const float seconds = static_cast<float>(steps) * seconds_per_tick;
  // A body that rises or falls may meet a slanting wall, which pushes it aside.
  const bool may_be_pushed = before.position.y != now.position.y || now.stance.airborne;
  const float across_m = (steps == 1 ? limits.speed_of(now.stance) : fastest) * seconds + step_slack_m +
                         (may_be_pushed ? rules.radius + std::abs(now.position.y - before.position.y) : 0);
  if (flat_distance(before.position, now.position) > across_m)
    return fmt::format("which is more than {:.2f} m in {} steps", across_m, steps);

  const float step_m = static_cast<float>(controller_->step_height) / 1000;
  const Vec3 trunk(0, (step_m + session::body_height(rules, true)) / 2, 0);
  const float jump_m = limits.jump_speed * limits.jump_speed / (2 * limits.gravity);
  const float hop_m = std::min(limits.jump_speed * seconds, jump_m + step_m);
  const float up_and_down_m = std::abs(now.position.y - before.position.y) + 2 * hop_m;
  // The lattice's points lie up to a radius from the way that was taken.
  const float way_m = steps == 1 ? 0 : across_m + up_and_down_m + 2 * rules.radius;
  const auto is_clear = [&](const world::Terrain& terrain) {
    return has_clear_way(terrain, before.position + trunk, now.position + trunk, way_m, rules.radius);
  };
  return is_clear(change.terrain) || is_clear(change.terrain_before) ? "" : "through a wall or a shut door";
}

bool MovementChecker::is_supported(const Player& player, const world::Terrain& terrain) const {
  const Vec3 above_feet = player.position + Vec3(0, step_slack_m, 0);
  if (terrain.ray_distance(above_feet, {0, -1, 0}, 2 * step_slack_m)) return true;
  // Only the controller can tell whether an edge or a ladder holds a body.
  const movement::State dropped{.position = session::to_millimetres(player.position),
                                .airborne = true,
                                .crouched = player.stance.crouched,
                                .climbing = player.stance.climbing};
  const movement::State after = session::step_player(terrain, *controller_, dropped, {}, 0);
  return !after.airborne || after.climbing;
}

std::string MovementChecker::fault_in_flight(const Player& before, const Player& now, int steps,
                                             const world::Terrain& terrain) {
  Flight& flight = flights_[now.seat];
  const session::MovementRules& moves = *rules_.player.movement;
  // Within many steps it may have landed and jumped again.
  if (steps > 1 || is_supported(now, terrain)) {
    Limits limits = limits_of(before, now);
    if (now.stance.airborne) limits.widen(flight.limits);  // It may as well be in the same jump.
    flight = {now.position.y + (steps > 1 ? moves.step_height : 0), {}, limits};
    return {};
  }
  flight.limits.widen(limits_of(before, now));
  const float rise_speed = std::max(flight.limits.jump_speed, flight.limits.climb_speed);
  const float max_rise_m = rise_speed * rise_speed / (2 * flight.limits.gravity) + moves.step_height;
  if (now.position.y > flight.from_y + max_rise_m + step_slack_m) {
    return fmt::format("a player rose {:.2f} m through the air, to {}", now.position.y - flight.from_y,
                       text_of(now.position));
  }
  flight.without_falling = now.position.y < before.position.y ? Ticks{} : flight.without_falling + Ticks{1};
  // The server waits for late inputs before it lets a player fall.
  const Ticks allowed =
      from_seconds<Ticks>(rise_speed / flight.limits.gravity) + rules_.player.step_credit + Ticks{3};
  if (flight.without_falling <= allowed) return {};
  return fmt::format("a player hung in the air at {} for {} ticks", text_of(now.position),
                     flight.without_falling.count());
}

bool MovementChecker::is_on_link(const pack::Enemy& member, const world::Level& level, world::Agent agent) {
  const auto [links, is_new] = links_.try_emplace({&level, agent});
  if (is_new) links->second = level.links(agent);
  const world::AgentSize& size = level.agents()[agent];
  return std::ranges::any_of(links->second, [&](const world::Link& link) {
    constexpr std::array actions{pack::Action::dropping, pack::Action::leaping, pack::Action::climbing};
    const float arc_m = size.climb_m + size.leap_height_m + flat_distance(link.from, link.to) / 2;
    return member.action == actions.at(static_cast<std::size_t>(link.kind)) &&
           flat_distance_to(link, member.position) < beside_link_m &&
           member.position.y > std::min(link.from.y, link.to.y) - size.climb_m &&
           member.position.y < std::max(link.from.y, link.to.y) + arc_m;
  });
}

bool MovementChecker::has_footing(const pack::Enemy& member, const world::Terrain& terrain,
                                  world::Agent agent) {
  // A script may change its type on a link, which stays that of the type that set out.
  world::Agent& set_out_as = agents_on_foot_.try_emplace(member.id, agent).first->second;
  if (!rules_.game_rules || member.action < pack::Action::dropping) set_out_as = agent;
  return terrain.on_navmesh(agent, member.position) || is_on_link(member, terrain.level(), agent) ||
         (set_out_as != agent && is_on_link(member, terrain.level(), set_out_as));
}

std::string MovementChecker::fault_of(const pack::Enemy& member, const TickChange& change) {
  const world::Level& level = change.terrain.level();
  const pack::EnemyType& type = rules_.enemies.at(member.type);
  const std::optional<world::Agent> agent = level.agent_of(session::agent_size(type));
  if (!agent || !has_footing(member, change.terrain, *agent))
    return fmt::format("member {} stood at {}", member.id.value, text_of(member.position));

  const pack::Enemy* before = change.before.enemy(member.id);
  if (before == nullptr || was_moved_to_spawn(member.id, change)) return {};
  const std::vector<world::Door>& doors = level.markers().doors;
  for (std::size_t door = 0; door < doors.size(); ++door) {
    if (change.terrain.is_door_open(door) || change.terrain_before.is_door_open(door)) continue;
    if (passes_through(doors[door].box, before->position, member.position, type.height))
      return fmt::format("member {} went through a shut door at {}", member.id.value,
                         text_of(member.position));
  }
  return {};
}

}  // namespace packraid::netsim
