#include "wire/stage_info.hpp"

#include "sim/core/text.hpp"
#include "sim/session/movement.hpp"
#include "wire/frames/motion_messages.hpp"
#include "wire/frames/party_text.hpp"
#include "wire/frames/play_messages.hpp"

namespace packraid::wire {
namespace {

/// A name in a mesh file can be any bytes, and one that is not UTF-8 would make the whole reply unreadable.
std::string valid_text(const std::string& name) { return is_plain_text(name) ? name : in_quotes(name); }

v1::StageInfo::Goal served_goal(session::Goal goal) {
  switch (goal) {
    case session::Goal::core:
      return v1::StageInfo::CORE;
    case session::Goal::cleared:
      return v1::StageInfo::CLEARED;
    case session::Goal::none:
      break;
  }
  return v1::StageInfo::NONE;
}

void write_player_rules(const session::PlayerRules& rules, v1::StageInfo::Player& out) {
  out.set_radius(rules.radius);
  out.set_height(rules.height);
  out.set_eye_height(session::eye_height(rules, false));
  out.set_crouch_eye_height(session::eye_height(rules, true));
  out.set_speed(rules.speed);
  out.set_max_health(rules.health);
  out.set_max_shield(rules.shield);
  out.set_interact_reach(rules.interact_reach);
  out.set_revive_ticks(rules.revive_time.count());
  out.set_step_credit(rules.step_credit.count());
}

void write_weapon(const session::Weapon& weapon, v1::StageInfo::Weapon& out) {
  out.set_name(weapon.name);
  out.set_damage(weapon.damage);
  out.set_pellets(weapon.pellets);
  out.set_spread_degrees(weapon.spread_degrees);
  out.set_range(weapon.range);
  out.set_cooldown_ticks(weapon.cooldown.count());
  out.set_stun_ticks(weapon.stun.count());
}

void write_level_parts(const world::Level& level, v1::StageInfo& out) {
  const auto write_point = [](Vec3 point, google::protobuf::RepeatedField<std::int32_t>& numbers) {
    const auto [x, y, z] = session::to_millimetres(point);
    for (const std::int32_t number : {x, y, z}) numbers.Add(number);
  };
  for (const world::Link& link : level.links()) {
    if (link.kind != world::LinkKind::ladder) continue;
    v1::StageInfo::Ladder& ladder = *out.add_ladders();
    write_point(link.from, *ladder.mutable_foot_mm());
    write_point(link.to, *ladder.mutable_top_mm());
  }
  for (const world::Door& door : level.markers().doors) out.add_doors(valid_text(door.name));
  for (const world::Marker& marker : level.markers().containers) {
    v1::StageInfo::Container& container = *out.add_containers();
    write_vector(marker.position, *container.mutable_position());
    container.set_name(valid_text(marker.name));
    for (const std::string& item : marker.items) container.add_items(valid_text(item));
  }
}

}  // namespace

v1::StageInfo stage_info_of(const session::Rules& rules, const session::RunPlan& plan, std::size_t stage) {
  const session::StagePlan& planned = plan.stages.at(stage);
  v1::StageInfo info;
  info.set_stage(stage);
  info.set_stages(plan.stages.size());
  info.set_level(planned.level_name);
  info.set_goal(served_goal(planned.goal));
  info.set_reward(planned.reward);
  write_level_parts(*planned.level, info);
  if (const auto controller = session::controller_rules(rules.player))
    write_movement_rules(*controller, *info.mutable_movement());
  write_player_rules(rules.player, *info.mutable_player());
  for (const session::Weapon& weapon : rules.weapons) write_weapon(weapon, *info.add_weapons());
  return info;
}

}  // namespace packraid::wire
