// How a PlayerBot gets to each kind of goal.

#include "netsim/bots/player_bot.hpp"
#include "sim/core/text.hpp"
#include "sim/world/shapes.hpp"

namespace packraid::netsim {
namespace {

namespace button = session::button;

constexpr float before_door_m = 0.6F;
constexpr float at_ladder_top_m = 0.1F;
constexpr Ticks interaction_time{6};

std::optional<Vec3> position_of(const auto* thing) {
  return thing != nullptr ? std::optional(thing->position) : std::nullopt;
}

/// With no id, of the newest goal that has a place.
std::optional<Vec3> place_of_goal(std::span<const session::GameGoal> goals, const std::string& id) {
  std::optional<Vec3> newest;
  for (const session::GameGoal& goal : goals) {
    if (goal.position && (id.empty() || lower_case(goal.id) == id)) newest = goal.position;
  }
  return newest;
}

/// Clear of the door, so that it can shut, on the side that `feet` are on.
Vec3 place_before(const world::Cover& door, Vec3 feet, float radius_m) {
  const Vec2 x_axis = world::x_axis_of(door);
  Vec2 out = door.size.x < door.size.z ? x_axis : Vec2(-x_axis.y, x_axis.x);
  if (glm::dot(out, flat(feet - door.position)) < 0) out = -out;
  out *= std::min(door.size.x, door.size.z) / 2 + radius_m + before_door_m;
  return door.position + Vec3(out.x, 0, out.y);
}

}  // namespace

std::optional<Steering> PlayerBot::toward(Vec3 goal, float within_m) {
  return navigator_.toward(prediction_.terrain(), prediction_.position(), prediction_.motion(), goal,
                           within_m, gait_);
}

bool PlayerBot::is_in_motion() const {
  const std::optional<movement::State> motion = prediction_.motion();
  return motion && (motion->airborne || motion->dash_left > 0);
}

bool PlayerBot::has_come_to_rest() const {
  const session::Player* self = peer_->view().player(peer_->seat());
  return !unconfirmed_.any_moves() && !unconfirmed_.any_presses(button::jump) && !is_in_motion() &&
         (self == nullptr || !self->stance.airborne);
}

const session::GameEntity* PlayerBot::entity_for(const Goal& goal) const {
  const std::optional<std::size_t> kind = session::index_of_name(rules_.declared.kinds, goal.type);
  return nearest_of(
      peer_->view().game_entities,
      [&](const session::GameEntity& one) { return glm::distance(one.position, prediction_.position()); },
      [&](const session::GameEntity& one) {
        return goal.entity == EntityId{} ? one.kind == kind : one.id == goal.entity;
      });
}

std::optional<Vec3> PlayerBot::place_of(const Goal& goal) const {
  const wire::View& view = peer_->view();
  switch (goal.kind) {
    case Goal::core:
      return view.core;
    case Goal::member:
      return position_of(targeting().nearest(view.enemies, goal.type));
    case Goal::game_goal:
      return place_of_goal(peer_->goals(), goal.name);
    case Goal::game_entity:
      return position_of(entity_for(goal));
    case Goal::peer:
      if (goal.entity == entity_of(peer_->seat())) return prediction_.position();
      return position_of(nearest_of(
          view.players,
          [&](const session::Player& other) { return glm::distance(other.position, prediction_.position()); },
          [&](const session::Player& other) {
            return goal.entity == EntityId{} ? other.seat != peer_->seat()
                                             : entity_of(other.seat) == goal.entity;
          }));
    default:
      return goal.position;
  }
}

void PlayerBot::arrive() {
  if (goal_->interacts) press({.buttons = button::interact, .duration = interaction_time, .facing = goal_});
  goal_.reset();
}

Steering PlayerBot::pursue_goal() {
  if (goal_->kind == Goal::game_entity) {
    // It keeps to the one that it set out for, which a game may take away as soon as a player comes near.
    const session::GameEntity* entity = entity_for(*goal_);
    if (entity == nullptr && goal_->entity != EntityId{}) {
      if (has_come_to_rest()) goal_.reset();
      return {};
    }
    if (entity != nullptr) goal_->entity = entity->id;
  }
  const std::optional<Vec3> place = place_of(*goal_);
  if (goal_->kind == Goal::door) return swing_door();
  if (goal_->kind == Goal::ladder) return take_ladder();
  if (goal_->way != Goal::path) return go_straight();
  const std::optional<Steering> steering = place ? toward(*place, goal_->within_m) : std::nullopt;
  is_lost_ = !steering && (place || !lacks_entities_);
  if (steering == Steering{} && has_come_to_rest()) arrive();
  return steering.value_or(Steering{});
}

Steering PlayerBot::go_straight() {
  const Vec3 feet = prediction_.position();
  if (goal_->way == Goal::jump_on_the_spot) goal_->position = feet;
  Steering steering{move_toward(*prediction_.next_rules(), feet, goal_->position, gait_, goal_->within_m)};
  if (goal_->way != Goal::straight && !is_in_motion()) {
    steering.buttons = button::jump;
    goal_->way = Goal::straight;
  }
  if (steering == Steering{} && has_come_to_rest()) arrive();
  return steering;
}

/// Walks to the end that is nearer in height. The other is then its goal.
Steering PlayerBot::take_ladder() {
  const std::span<const world::Link> links = prediction_.terrain().level().links();
  is_lost_ = goal_->index >= links.size();  // The stage has changed.
  if (is_lost_) return {};
  const world::Link& ladder = links[goal_->index];
  const Vec3 feet = prediction_.position();
  if (!near_end_) near_end_ = feet.y < (ladder.from.y + ladder.to.y) / 2 ? ladder.from : ladder.to;
  const bool goes_up = *near_end_ == ladder.from;
  const std::optional<Steering> steering =
      toward(*near_end_, goes_up ? before_ladder_m(*prediction_.next_rules()) : at_ladder_top_m);
  is_lost_ = !steering;
  if (steering != Steering{} || is_in_motion()) return steering.value_or(Steering{});
  const Vec3 far_end = goes_up ? ladder.to : ladder.from;
  is_lost_ = !navigator_.cross(prediction_.terrain(), prediction_.motion().value(), world::LinkKind::ladder,
                               far_end);
  if (!is_lost_) goal_ = Goal{.position = far_end};
  return {};
}

Steering PlayerBot::swing_door() {
  const world::Terrain& terrain = prediction_.terrain();
  const std::vector<world::Door>& doors = terrain.level().markers().doors;
  is_lost_ = goal_->index >= doors.size();  // The stage has changed.
  if (is_lost_) return {};
  if (terrain.is_door_open(goal_->index) == goal_->open) {
    if (!unconfirmed_.any_presses(button::interact) && has_come_to_rest()) goal_.reset();
    return {};
  }
  if (!near_end_)
    near_end_ = place_before(doors[goal_->index].box, prediction_.position(), rules_.player.radius);
  const std::optional<Steering> steering = toward(*near_end_, goal_->within_m);
  is_lost_ = !steering;
  return steering == Steering{} ? Steering{.buttons = navigator_.press_at_door()}
                                : steering.value_or(Steering{});
}

}  // namespace packraid::netsim
