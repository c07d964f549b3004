#include "netsim/bots/skills/manoeuvre.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "sim/session/input.hpp"
#include "sim/session/movement.hpp"

namespace packraid::netsim {
namespace {

namespace button = session::button;

constexpr int max_steps_on_foot = 4 * ticks_per_second;
constexpr int max_steps_on_ladder = 60 * ticks_per_second;
/// For a manoeuvre that takes longer than it did when it was tried out.
constexpr int spare_steps = 15;
constexpr int max_steps_in_one_place = 6;
constexpr int veering_steps = 5;
constexpr float arrived_m = 0.25F;
/// How far a navmesh's heights may be from the floor's.
constexpr float navmesh_error_m = 0.25F;
/// From a ladder as it was written to its ends on the navmesh.
constexpr float max_ladder_offset_m = 4;
/// Frames round positions to a centimetre.
constexpr float at_the_point_m = 0.03F;

float metres(std::int32_t millimetres) { return static_cast<float>(millimetres) / 1000; }

Vec2 direction_of(Vec3 from, Vec3 to) {
  const float length = flat_distance(from, to);
  return length > 0 ? flat(to - from) / length : Vec2();
}

Vec3 shifted(Vec3 point, Vec2 by) { return point + Vec3(by.x, 0, by.y); }

const world::Link* ladder_between(const world::Level& level, Vec3 from, Vec3 to) {
  const Vec3 low = from.y < to.y ? from : to;
  const Vec3 high = from.y < to.y ? to : from;
  const world::Link* nearest = nullptr;
  float least_m = max_ladder_offset_m;
  for (const world::Link& link : level.links()) {
    const float off_m = glm::distance(link.from, low) + glm::distance(link.to, high);
    if (link.kind != world::LinkKind::ladder || off_m >= least_m) continue;
    nearest = &link;
    least_m = off_m;
  }
  return nearest;
}

}  // namespace

Vec2 move_toward(const movement::Rules& rules, Vec3 from, Vec3 to, std::uint8_t buttons, float within_m) {
  const float left_m = flat_distance(from, to) - within_m;
  if (left_m < at_the_point_m) return {};
  const std::int32_t speed = (buttons & button::crouch) != 0 && rules.crouch_height > 0 ? rules.crouch_speed
                             : (buttons & button::sprint) != 0
                                 ? std::max(rules.sprint_speed, rules.walk_speed)
                                 : rules.walk_speed;
  return direction_of(from, to) * std::min(1.0F, left_m / (metres(speed) * seconds_per_tick));
}

Manoeuvre::Manoeuvre(Vec3 from, Vec3 to, const Style& style)
    : from_(from),
      to_(to),
      style_(style),
      max_steps_(style.ladder ? max_steps_on_ladder : max_steps_on_foot) {}

std::optional<Manoeuvre> Manoeuvre::across(const world::Terrain& terrain, const movement::Rules& rules,
                                           const movement::State& from, world::LinkKind kind, Vec3 to) {
  std::vector<Style> styles;
  if (kind == world::LinkKind::ladder) {
    if (const world::Link* ladder = ladder_between(terrain.level(), session::to_metres(from.position), to))
      styles.push_back({.ladder = Ladder{ladder->from, ladder->to}});
  }
  if (kind != world::LinkKind::leap) styles.insert(styles.end(), {{}, {.overshoot_m = 0.5F}});
  for (const std::uint8_t held : {std::uint8_t{0}, button::sprint}) {
    for (const int jump_step : {0, 2, 4}) styles.push_back({.held = held, .jump_step = jump_step});
  }
  styles.push_back({.held = button::crouch, .overshoot_m = 0.5F});
  return first_that_works(terrain, rules, from, to, styles);
}

std::optional<Manoeuvre> Manoeuvre::past_snag(const world::Terrain& terrain, const movement::Rules& rules,
                                              const movement::State& from, Vec3 to) {
  std::vector<Style> styles{{.jump_step = 0}, {.held = button::crouch}};
  for (const int jump_step : {-1, veering_steps}) {
    for (const float veer_rad : {0.8F, -0.8F, 1.6F, -1.6F, 2.4F, -2.4F})
      styles.push_back({.jump_step = jump_step, .veer_rad = veer_rad});
  }
  return first_that_works(terrain, rules, from, to, styles);
}

std::optional<Manoeuvre> Manoeuvre::first_that_works(const world::Terrain& terrain,
                                                     const movement::Rules& rules,
                                                     const movement::State& from, Vec3 to,
                                                     std::span<const Style> styles) {
  for (const Style& style : styles) {
    Manoeuvre trial(session::to_metres(from.position), to, style);
    movement::State state = from;
    for (int in_one_place = 0; in_one_place < max_steps_in_one_place;) {
      const std::optional<Steering> input = trial.next(rules, state);
      if (!input) break;
      const movement::Point before = state.position;
      state = session::step_player(terrain, rules, state, input->move, input->buttons);
      in_one_place = state.position == before ? in_one_place + 1 : 0;
    }
    if (!trial.has_arrived(rules, state)) continue;
    trial.max_steps_ = std::exchange(trial.steps_, 0) + spare_steps;
    return trial;
  }
  return std::nullopt;
}

bool Manoeuvre::has_arrived(const movement::Rules& rules, const movement::State& state) const {
  const Vec3 feet = session::to_metres(state.position);
  return !state.airborne && flat_distance(feet, to_) < arrived_m &&
         std::abs(feet.y - to_.y) < metres(rules.step_height) + navmesh_error_m;
}

std::optional<Steering> Manoeuvre::next(const movement::Rules& rules, const movement::State& state) {
  if (has_arrived(rules, state) || steps_ >= max_steps_) return std::nullopt;
  Steering input{move(rules, state), style_.held};
  // A jump also lets go of a ladder that it has brushed against.
  if (steps_ == style_.jump_step || (state.climbing && !style_.ladder)) input.buttons |= button::jump;
  ++steps_;
  return input;
}

Vec2 Manoeuvre::move(const movement::Rules& rules, const movement::State& state) const {
  if (const std::optional<Vec2> climb = move_on_ladder(rules, state)) return *climb;
  const Vec2 ahead = direction_of(from_, to_);
  if (style_.veer_rad != 0 && steps_ < veering_steps)
    return ahead * std::cos(style_.veer_rad) + Vec2(-ahead.y, ahead.x) * std::sin(style_.veer_rad);
  const Vec3 feet = session::to_metres(state.position);
  const bool is_off_the_edge = feet.y < from_.y - metres(rules.step_height);
  return move_toward(rules, feet, shifted(to_, ahead * (is_off_the_edge ? 0 : style_.overshoot_m)),
                     style_.held);
}

/// Empty at the far end, where only a walk is left.
std::optional<Vec2> Manoeuvre::move_on_ladder(const movement::Rules& rules,
                                              const movement::State& state) const {
  if (!style_.ladder) return std::nullopt;
  const auto& [foot, top] = *style_.ladder;
  const Vec3 feet = session::to_metres(state.position);
  const Vec2 inward = direction_of(foot, top);
  const float step_m = metres(rules.step_height);
  if (to_.y > from_.y) {
    if (feet.y >= top.y - step_m && !state.climbing) return std::nullopt;
    return state.climbing || flat_distance(feet, foot) < arrived_m ? inward : direction_of(feet, foot);
  }
  if (feet.y < foot.y + step_m && !state.airborne) return std::nullopt;
  return state.climbing ? -inward : direction_of(feet, shifted(foot, -inward * metres(rules.radius)));
}

}  // namespace packraid::netsim
