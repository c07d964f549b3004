#include "console/server/companion.hpp"

#include <algorithm>

#include "netsim/bots/skills/route.hpp"
#include "netsim/bots/skills/targeting.hpp"

namespace packraid::console {
namespace {

using session::Player;

// A bot's aim is perfect, so it fires in bursts and not from afar, to leave the people something to do.
constexpr float firing_range_m = 18;
constexpr Ticks burst{18};
constexpr Ticks burst_period{48};

constexpr float escort_distance_m = 2.5F;
constexpr float near_post_m = 1.5F;
constexpr float sprints_beyond_m = 8;
/// A path is found again whenever its goal changes, so a goal that moves is followed in jumps of this length.
constexpr float goal_moved_m = 0.75F;
/// For someone who stands where there is no navmesh, or where a bot cannot get to.
constexpr world::Reach around_goal{4, 4};

/// Each seat has its own side of the person or the place that it keeps near, on the same floor.
Vec3 post_beside(const world::Terrain& terrain, Vec3 middle, float distance_m, Seat seat) {
  const std::optional<world::NavPoint> floor = terrain.project(session::player_agent, middle);
  if (!floor) return middle;
  const float angle = 2.1F * static_cast<float>(seat.value);
  return terrain.move(session::player_agent, *floor, Vec2(std::cos(angle), std::sin(angle)) * distance_m)
      .position;
}

}  // namespace

Companion::Companion(session::Rules rules, const session::RunPlan& plan, std::uint64_t seed)
    : rules_(std::move(rules)), prediction_(rules_, plan), navigator_(rules_.player, Random(seed)) {
  for (const session::StagePlan& stage : plan.stages) stage_goals_.push_back(stage.goal);
}

/// The first that it carries which does damage.
std::uint8_t Companion::choose_weapon(const v1::Party::Member& member) const {
  for (const std::uint32_t slot : member.weapons()) {
    if (rules_.weapons.at(slot).damage > 0) return slot;
  }
  return member.weapons().empty() ? 0 : member.weapons(0);
}

void Companion::see(const wire::View& view, Seat seat, std::uint32_t last_input) {
  if (view.player(seat) != nullptr) prediction_.reconcile(view, seat, last_input);
}

void Companion::note_sent(std::uint32_t sequence, const session::Input& input) {
  if (sequence != 0 && prediction_.ready()) prediction_.step(sequence, input.move, input.buttons);
}

session::Input Companion::decide(const wire::View& view, std::span<const session::GameGoal> goals,
                                 const v1::Party::Member& member, Seats people) {
  const Seat seat{static_cast<std::uint8_t>(member.seat())};
  session::Input input{.weapon = choose_weapon(member), .viewed_tick = view.tick};
  const Player* self = view.player(seat);
  if (self == nullptr || self->down || view.phase != session::Phase::playing || !prediction_.ready())
    return input;

  const Vec3 here = prediction_.position();
  const netsim::Targeting targeting(rules_, prediction_.terrain(), here);
  const float range_m = std::min(firing_range_m, rules_.weapons.at(input.weapon).range);
  const pack::Enemy* target = targeting.nearest_to_hit(view.enemies, range_m);
  const auto placed = std::ranges::find_if(goals, [](const auto& goal) { return goal.position.has_value(); });
  const bool is_idle = view.enemies.empty() && !view.core;
  const auto distance_m = [&](const Player& other) { return glm::distance(other.position, here); };
  const auto is_fallen = [](const Player& other) { return other.down && other.connected; };
  const auto is_person = [&](const Player& other) { return people[other.seat.value]; };

  if (const Player* fallen = netsim::nearest_of(view.players, distance_m, is_fallen)) {
    go_and_use(fallen->position, input);
  } else if (const Player* person = netsim::nearest_of(view.players, distance_m, is_person)) {
    // Where someone in the air will come down is not known yet.
    const bool waits = person->stance.airborne && goal_;
    head_for(waits ? *goal_ : post_beside(prediction_.terrain(), person->position, escort_distance_m, seat),
             near_post_m, input);
  } else if (placed != goals.end() && (is_idle || outranks_stage_goal(*placed, view))) {
    keep_to(*placed, view, seat, input);
  } else if (target == nullptr && !view.enemies.empty()) {
    head_for(targeting.nearest(view.enemies)->position, 1, input);
  } else if (target == nullptr && view.core) {
    go_and_use(*view.core, input);
  } else if (navigator_.is_crossing()) {
    head_for(here, 1, input);
  }

  input.aim = target != nullptr ? targeting.aim_at(*target) : Vec3(input.move.x, 0, input.move.y);
  const Ticks beat = (view.tick + burst * seat.value) % burst_period;
  if (target != nullptr && beat < burst) input.buttons |= session::button::fire;
  return input;
}

/// A goal with no clock may only point at something, while the stage waits for a kill or for its core.
bool Companion::outranks_stage_goal(const session::GameGoal& goal, const wire::View& view) const {
  return goal.ends_at || (stage_goals_.at(view.stage) == session::Goal::none && !view.core);
}

/// It stands well within the goal's place, or uses what can be used there.
void Companion::keep_to(const session::GameGoal& goal, const wire::View& view, Seat seat,
                        session::Input& input) {
  const Vec3 place = goal.position.value_or(Vec3{});
  const float radius_m = std::max(goal.radius, rules_.player.radius);
  const auto usable = std::ranges::find_if(view.game_entities, [&](const session::GameEntity& entity) {
    return rules_.declared.kinds.at(entity.kind).interactive &&
           glm::distance(entity.position, place) <= radius_m;
  });
  if (usable != view.game_entities.end()) return go_and_use(usable->position, input);
  const Vec3 post =
      post_beside(prediction_.terrain(), place, std::min(escort_distance_m, radius_m / 2), seat);
  head_for(post, std::min(near_post_m, radius_m / 4), input);
}

void Companion::go_and_use(Vec3 thing, session::Input& input) {
  const float reach_m = rules_.player.interact_reach;
  head_for(thing, reach_m / 4, input);
  if (glm::distance(prediction_.position(), thing) < reach_m) input.buttons |= session::button::interact;
}

void Companion::head_for(Vec3 goal, float near_enough_m, session::Input& input) {
  const world::Terrain& terrain = prediction_.terrain();
  const Vec3 here = prediction_.position();
  if (!goal_ || glm::distance(goal, *goal_) > goal_moved_m) goal_ = goal;
  const std::uint8_t gait = glm::distance(here, goal) > sprints_beyond_m ? session::button::sprint : 0;
  const auto toward = [&](Vec3 place) {
    return navigator_.toward(terrain, here, prediction_.motion(), place, near_enough_m, gait);
  };
  std::optional<netsim::Steering> steering = toward(*goal_);
  if (world::Path path; !steering && netsim::find_player_path(terrain, here, *goal_, path, around_goal))
    steering = toward(path.corners.back());
  if (!steering) return;
  input.move = steering->move;
  input.buttons |= steering->buttons;
}

}  // namespace packraid::console
