#include "netsim/bots/skills/navigator.hpp"

#include <algorithm>

#include "netsim/bots/skills/random_choices.hpp"
#include "sim/session/input.hpp"
#include "sim/session/movement.hpp"

namespace packraid::netsim {
namespace {

constexpr int max_path_age = 15;
/// A body slides round a corner, and may not fit as near to it as the navmesh says.
constexpr float corner_passed_m = 0.2F;
/// A player who hugs a wall or an edge is this far off the navmesh, and need not step back onto it.
constexpr float beside_navmesh_m = 0.6F;
/// For one who stands on something too small to have a navmesh.
constexpr world::Reach down_to_floor{4, world::max_drop_m};

constexpr float progress_m = 0.1F;
constexpr int max_steps_without_progress = 10;
constexpr float past_snag_m = 1.5F;
constexpr int steps_to_avoid_dead_end = 20 * ticks_per_second;
constexpr float dead_end_radius_m = 1;
constexpr float max_dead_end_radius_m = 6;

constexpr float door_ahead_m = 0.6F;
constexpr int max_steps_before_first_press = 12;
constexpr int min_steps_between_presses = 30;

}  // namespace

Navigator::Navigator(const session::PlayerRules& rules, Random random)
    : route_(rules.speed * seconds_per_tick), rules_(session::controller_rules(rules)), random_(random) {}

std::optional<Steering> Navigator::toward(const world::Terrain& terrain, Vec3 feet,
                                          const std::optional<movement::State>& motion, Vec3 goal,
                                          float within_m, std::uint8_t gait) {
  if (!rules_ || !motion) {
    const std::optional<Vec2> move = route_.toward(terrain, feet, goal, within_m);
    return move ? std::optional(Steering{*move}) : std::nullopt;
  }
  if (manoeuvre_) {
    if (const std::optional<Steering> input = manoeuvre_->next(*rules_, *motion)) return input;
    manoeuvre_.reset();
    path_.corners.clear();
  }
  // A player who has brushed against a ladder lets go of it.
  const std::uint8_t let_go = motion->climbing ? session::button::jump : 0;
  const bool has_landed = std::exchange(was_airborne_, motion->airborne) && !motion->airborne;
  if (motion->airborne) {
    if (path_.corners.empty()) return Steering{{}, let_go};
    return Steering{move_toward(*rules_, feet, path_.corners[next_corner_], gait), let_go};
  }
  if (steps_avoiding_ == 1) dead_end_.reset();
  if (steps_avoiding_ > 0) --steps_avoiding_;
  const bool is_stale = has_landed || path_.corners.empty() || goal != goal_ || ++age_ >= max_path_age;
  if (is_stale && !plan(terrain, feet, goal)) return std::nullopt;
  return follow_path(terrain, *motion, within_m, gait);
}

bool Navigator::plan(const world::Terrain& terrain, Vec3 feet, Vec3 goal) {
  path_.corners.clear();
  goal_ = goal;
  next_corner_ = age_ = 0;
  std::optional<world::NavPoint> start = terrain.project(session::player_agent, feet);
  if (!start) start = terrain.project(session::player_agent, feet, down_to_floor);
  const auto finds = [&](world::PathOptions search) {
    search.most_nodes = world::max_search_nodes;
    return find_player_path(terrain, start->position, goal, path_, {}, search);
  };
  if (!start || !((dead_end_ && (finds({.on_foot = true}) || finds({.avoid = dead_end_}))) || finds({})))
    return false;
  if (!is_last_corner() && crossing_at(0) == nullptr &&
      flat_distance(feet, start->position) < beside_navmesh_m)
    ++next_corner_;
  return true;
}

const world::Crossing* Navigator::crossing_at(std::size_t corner) const {
  const auto found = std::ranges::find(path_.crossings, corner, &world::Crossing::corner);
  return found == path_.crossings.end() ? nullptr : &*found;
}

std::optional<Steering> Navigator::follow_path(const world::Terrain& terrain, const movement::State& motion,
                                               float within_m, std::uint8_t gait) {
  const Vec3 feet = session::to_metres(motion.position);
  if (glm::distance(feet, last_progress_) > progress_m) {
    last_progress_ = feet;
    steps_without_progress_ = 0;
  }
  const bool is_snagged = steps_without_progress_ >= max_steps_without_progress;
  const float passed_m = is_snagged ? beside_navmesh_m : corner_passed_m;
  for (; !is_last_corner(); ++next_corner_) {
    const world::Crossing* crossing = crossing_at(next_corner_);
    const bool goes_up_ladder = crossing != nullptr && crossing->kind == world::LinkKind::ladder &&
                                crossing->landing.position.y > feet.y;
    if (flat_distance(feet, path_.corners[next_corner_]) >=
        (goes_up_ladder ? before_ladder_m(*rules_) : passed_m))
      break;
    if (crossing != nullptr) return take_link(terrain, motion, *crossing);
  }
  const Vec3 corner = path_.corners[next_corner_];
  const Vec2 move = move_toward(*rules_, feet, corner, gait, is_last_corner() ? within_m : 0);
  const bool is_as_near_as_it_gets =
      is_snagged && is_last_corner() && flat_distance(feet, corner) < within_m + corner_passed_m;
  if (move == Vec2() || is_as_near_as_it_gets) return Steering{};

  const Vec2 ahead = glm::normalize(move) * std::min(door_ahead_m, flat_distance(feet, corner));
  if (terrain.door_in_the_way(session::player_agent, feet, feet + Vec3(ahead.x, 0, ahead.y))) {
    steps_without_progress_ = 0;
    return Steering{move, press_at_door()};
  }
  steps_until_press_.reset();
  if (is_snagged) return free_from_snag(terrain, motion);
  ++steps_without_progress_;
  return Steering{move};
}

bool Navigator::cross(const world::Terrain& terrain, const movement::State& motion, world::LinkKind kind,
                      Vec3 to) {
  manoeuvre_ = Manoeuvre::across(terrain, rules_.value(), motion, kind, to);
  return is_crossing();
}

Steering Navigator::take_link(const world::Terrain& terrain, const movement::State& motion,
                              const world::Crossing& crossing) {
  const Vec3 feet = session::to_metres(motion.position);
  const Vec3 landing = crossing.landing.position;
  steps_without_progress_ = 0;
  if (cross(terrain, motion, crossing.kind, landing)) {
    if (const std::optional<Steering> input = manoeuvre_->next(*rules_, motion)) return *input;
    manoeuvre_.reset();
    ++next_corner_;
    return {move_toward(*rules_, feet, landing, 0)};
  }
  avoid(landing);
  return {random_heading(random_)};  // Another place to set off from may do.
}

Steering Navigator::free_from_snag(const world::Terrain& terrain, const movement::State& motion) {
  const Vec3 feet = session::to_metres(motion.position);
  const Vec3 corner = path_.corners[next_corner_];
  const Vec3 along = glm::mix(feet, corner, std::min(1.0F, past_snag_m / flat_distance(feet, corner)));
  const std::optional<world::NavPoint> beyond = terrain.project(session::player_agent, along);
  steps_without_progress_ = 0;
  manoeuvre_ = Manoeuvre::past_snag(terrain, *rules_, motion, beyond ? beyond->position : along);
  if (!manoeuvre_) avoid(along);
  const std::optional<Steering> input = manoeuvre_ ? manoeuvre_->next(*rules_, motion) : std::nullopt;
  return input.value_or(Steering{random_heading(random_), session::button::jump});
}

void Navigator::avoid(Vec3 place) {
  const bool is_same = dead_end_ && glm::distance(dead_end_->centre, place) < 2 * dead_end_->radius_m;
  if (is_same) {
    dead_end_->radius_m = std::min(dead_end_->radius_m + dead_end_radius_m, max_dead_end_radius_m);
  } else {
    dead_end_ = {place, dead_end_radius_m};
  }
  steps_avoiding_ = steps_to_avoid_dead_end;
  path_.corners.clear();
}

std::uint8_t Navigator::press_at_door() {
  const auto some_steps = [&](int count) { return static_cast<int>(random_.below(count)); };
  if (!steps_until_press_) steps_until_press_ = some_steps(max_steps_before_first_press);
  if ((*steps_until_press_)-- > 0) return 0;
  steps_until_press_ = min_steps_between_presses + some_steps(min_steps_between_presses);
  return session::button::interact;
}

}  // namespace packraid::netsim
