#include "sim/session/internal/moving.hpp"

#include <algorithm>

#include "sim/session/movement.hpp"
#include "sim/world/shapes.hpp"

namespace packraid::session {
namespace {

/// A player who is this far below a level, or out to its side, has left it.
constexpr float out_of_level_m = 10;

void set_motion(Player& player, Avatar& avatar, const movement::State& motion) {
  player.motion = motion;
  player.stance = stance_of(motion);
  player.position = to_metres(motion.position);
  avatar.at = {player.position};
}

bool has_left_level(const world::Level& level, Vec3 feet) {
  const world::Bounds allowed = world::grown(level.bounds(), Vec3(out_of_level_m));
  return !world::contains(allowed, {feet.x, std::min(feet.y, allowed.max.y), feet.z});
}

void take_step(SessionState& state, Player& player, Vec2 move, std::uint8_t buttons) {
  Avatar& avatar = state.avatar(player);
  const world::Terrain& terrain = state.stage->terrain;
  const movement::Rules& rules = player.own_movement ? player.own_movement->rules : *state.controller;
  set_motion(player, avatar, step_player(terrain, rules, *player.motion, move, buttons));
  if (!has_left_level(terrain.level(), player.position)) return;
  state.cue(CueKind::fell_out, {}, entity_of(player.seat), 0, player.position);
  move_to_spawn(state, player, avatar);
}

}  // namespace

void move_player(SessionState& state, Player& player, const Input& input, bool can_act) {
  Avatar& avatar = state.avatar(player);
  const Vec3 before = player.position;
  if (state.controller) {
    const bool is_falling = player.stance.airborne && !player.stance.climbing;
    avatar.steps_owed = is_falling ? std::max(Ticks{}, avatar.steps_owed - Ticks{1}) : Ticks{};
    take_step(state, player, can_act ? input.move : Vec2{},
              can_act ? input.buttons : resting_buttons(player.stance, player.down));
  } else if (can_act) {
    avatar.at = step_player(state.stage->terrain, state.rules.player, avatar.at, input.move);
    player.position = avatar.at.position;
  }
  avatar.walked = avatar.walked || player.position != before;
}

void step_for_silent_player(SessionState& state, Player& player) {
  if (!state.controller || state.results) return;
  Ticks& owed = state.avatar(player).steps_owed;
  // Until then its inputs may only be late, and the client's prediction holds.
  if (owed > state.rules.player.step_credit) {
    take_step(state, player, {}, resting_buttons(player.stance, player.down));
  } else {
    ++owed;
  }
}

void move_to_spawn(const SessionState& state, Player& player, Avatar& avatar) {
  stand_player_at(state, player, avatar, state.stage->player_spawns[player.seat.value]);
}

void stand_player_at(const SessionState& state, Player& player, Avatar& avatar,
                     const world::NavPoint& floor) {
  avatar.at = floor;
  player.position = avatar.at.position;
  if (state.controller)
    set_motion(player, avatar, stand_at(state.stage->terrain, *state.controller, avatar.at));
}

std::optional<world::NavPoint> footing_of(const SessionState& state, const Player& player) {
  if (!state.controller) return state.avatar(player).at;
  const PlayerRules& rules = state.rules.player;
  // The navmesh keeps a radius and some rounding from every edge, and a body can lean out by another.
  return state.stage->terrain.project(player_agent, player.position, {3 * rules.radius, rules.height});
}

float step_noise_of(const PlayerRules& rules, const Player& player) {
  const Stance& stance = player.stance;
  if (stance.sprinting || stance.dashing) return rules.step_noise * rules.movement->sprint_noise;
  return stance.crouched ? rules.step_noise * rules.movement->crouch_noise : rules.step_noise;
}

bool would_hit_someone(const SessionState& state, const world::Cover& box, std::optional<Seat> except) {
  const world::Terrain& terrain = state.stage->terrain;
  const auto hits_player = [&](const Player& player) {
    if (player.seat == except) return false;
    if (!state.controller) return terrain.would_overlap(box, player_agent, player.position);
    return movement::overlaps(*state.controller, controller_box(box), player.motion->position,
                              player.stance.crouched);
  };
  const auto hits_member = [&](const pack::Body& body) {
    return body.alive && terrain.would_overlap(box, body.agent, body.shape.feet);
  };
  return std::ranges::any_of(state.players, hits_player) ||
         std::ranges::any_of(state.stage->enemies.bodies(), hits_member);
}

}  // namespace packraid::session
