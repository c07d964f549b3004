#include "content/sessions/tuning.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "content/sessions/fields.hpp"
#include "content/sessions/movement_keys.hpp"
#include "sim/core/entity.hpp"
#include "sim/core/text.hpp"
#include "sim/session/movement_keys.hpp"
#include "sim/session/plan.hpp"

namespace packraid::content {
namespace {

constexpr std::size_t max_weapons = 16;
constexpr std::size_t max_enemy_types = 128;
constexpr Range body_radius{0.1, 5};
constexpr Range body_height{0.5, 10};
constexpr Range some_points{1, any_points.high};
constexpr Range some_seconds{1.0 / ticks_per_second, any_seconds.high};

void read_player(const Fields& in, session::Rules& rules) {
  session::PlayerRules& player = rules.player;
  in.read("seats", rules.seats, {1, max_seats});
  in.read("radius", player.radius, body_radius);
  in.read("height", player.height, body_height);
  in.read("eye_height", player.eye_height, {0.1, body_height.high});
  in.read("speed", player.speed, {0, session::max_player_speed});
  in.read("shield", player.shield, any_points);
  in.read("health", player.health, some_points);
  in.read("shield_delay", player.shield_delay);
  in.read("shield_per_second", player.shield_per_second, any_points);
  in.read("interact_reach", player.interact_reach, {0.1, 100});
  in.read("revive_time", player.revive_time);
  in.read("revive_health", player.revive_health, some_points);
  in.read("step_noise", player.step_noise, any_distance);
  in.read("step_credit", player.step_credit, {0, 2});
  in.read("rewind", player.rewind, {0, 2});
  in.optional().read("rejoin_delay", player.rejoin_delay, {0, 60});
  if (player.eye_height >= player.height)
    in.table().error("eye_height", "the eye must be lower than the height");
}

void read_cover(const Fields& in, session::CoverRules& cover) {
  in.read("width", cover.width, {0.1, 20});
  in.read("height", cover.height, {0.1, 20});
  in.read("thickness", cover.thickness, {0.1, 20});
  in.read("distance", cover.distance, {0.5, 5});
  in.read("per_player", cover.per_player, {0, 16});
  in.read("cooldown", cover.cooldown, some_seconds);
}

void read_weapon(const Fields& in, session::Weapon& weapon) {
  in.read("damage", weapon.damage, any_points);
  in.read("range", weapon.range, {0.1, any_distance.high});
  in.read("cooldown", weapon.cooldown, some_seconds);
  in.read("noise", weapon.noise, any_distance);
  in.optional().read("pellets", weapon.pellets, {1, 32});
  in.optional().read("spread", weapon.spread_degrees, {0, 45});
  in.optional().read("stun", weapon.stun);
}

void read_weapons(const Table& table, std::vector<session::Weapon>& weapons) {
  bool all_have_slots = true;
  for (const std::string& name : table.keys()) {
    const Table written = table.table(name);
    auto slot =
        static_cast<std::size_t>(std::ranges::find(weapons, name, &session::Weapon::name) - weapons.begin());
    const bool is_new = slot == weapons.size();
    if (is_new) {
      slot = written.integer("slot", {0, max_weapons - 1}, max_weapons);
      if (slot == max_weapons) {
        written.error("slot", "this key is required");
        all_have_slots = false;
        session::Weapon unplaced;
        read_weapon({written, true}, unplaced);
        continue;
      }
      weapons.resize(std::max(weapons.size(), slot + 1));
      if (!weapons[slot].name.empty())
        written.error("slot", in_quotes(weapons[slot].name) + " has this slot already");
      weapons[slot] = {.name = name, .pellets = 1};
    } else if (written.has("slot") &&
               written.integer("slot", {0, max_weapons - 1}) != static_cast<int>(slot)) {
      written.error("slot", fmt::format("a setup cannot move this weapon from slot {}", slot));
    }
    read_weapon({written, is_new}, weapons[slot]);
  }
  const auto gap = std::ranges::find(weapons, "", &session::Weapon::name);
  if (all_have_slots && (weapons.empty() || gap != weapons.end())) {
    table.error({}, fmt::format("no weapon has slot {}; slots count from 0", gap - weapons.begin()));
  }
}

void read_attack(const Fields& in, pack::EnemyType& type) {
  pack::Attack& attack = type.attack;
  in.choose("attack", attack.kind,
            {{"strike", pack::AttackKind::strike},
             {"bolt", pack::AttackKind::bolt},
             {"shell", pack::AttackKind::shell}});
  in.read("damage", attack.damage, any_points);
  in.read("reach", attack.reach, {0.1, 1000});
  in.read("windup", attack.windup);
  in.read("cooldown", attack.cooldown, some_seconds);
  const Fields extra = in.optional();
  extra.read("shots", attack.shots, {1, 32});
  extra.read("shot_gap", attack.shot_gap, some_seconds);
  extra.read("shot_speed", attack.shot_speed, {1, 1000});
  extra.read("splash", attack.splash, {0, 100});
  extra.read("lunge_range", type.lunge.range, {0, 20});
  extra.read("lunge_speed", type.lunge.speed, {1, 30});
  extra.read("lunge_windup", type.lunge.windup);
  extra.read("lunge_cooldown", type.lunge.cooldown);
}

void read_enemy(const Fields& in, pack::EnemyType& type) {
  in.optional().choose("brain", type.brain, {{"pack", pack::Brain::pack}, {"boss", pack::Brain::boss}});
  in.read("health", type.health, some_points);
  in.read("radius", type.radius, body_radius);
  in.read("height", type.height, body_height);
  in.read("eye_height", type.eye_height, {0.1, body_height.high});
  in.read("speed", type.speed, {0, 30});
  in.read("turn_rate", type.turn_degrees_per_second, {0, 10'000});
  in.read("sight_range", type.sight_range, any_distance);
  in.read("field_of_view", type.field_of_view_degrees, {0, 360});
  in.optional().read("hearing", type.hearing, {0, 100});
  in.read("grace", type.grace);
  in.read("stopping_distance", type.stopping_distance, {0, 1000});
  in.optional().read("retreat_distance", type.retreat_distance, {0, 1000});
  in.optional().read("items", type.items, {0, 1000});
  read_attack(in, type);
  read_traversal(in, type.traversal);
  if (type.eye_height > type.height) in.table().error("eye_height", "the eye must not be above the height");
  if (type.stopping_distance > type.attack.reach) {
    in.table().warn("stopping_distance",
                    fmt::format("this is beyond the reach of {} m, which is used", type.attack.reach));
    type.stopping_distance = type.attack.reach;
  }
}

pack::EnemyType blank_enemy() {
  return {.hearing = 1,
          .attack = {.shots = 1, .shot_gap = Ticks{6}, .shot_speed = 20},
          .lunge = {.speed = 12, .windup = Ticks{9}, .cooldown = Ticks{180}}};
}

/// Reads the type unless its base is still to be read.
bool try_enemy(const Table& table, const std::string& name, std::span<const std::string> unread,
               std::vector<pack::EnemyType>& types) {
  const Table written = table.table(name);
  const std::string base_name = lower_case(written.text("base", name));
  if (base_name != name && std::ranges::find(unread, base_name) != unread.end()) return false;
  const auto base = std::ranges::find(types, base_name, &pack::EnemyType::name);
  if (base == types.end() && written.has("base")) {
    std::vector<std::string> known = table.keys();
    for (const pack::EnemyType& type : types) known.push_back(type.name);
    std::erase(known, name);
    written.error("base", fmt::format("there is no other enemy type {}{}", in_quotes(base_name),
                                      suggest(base_name, known)));
  }
  pack::EnemyType type = base == types.end() ? blank_enemy() : *base;
  type.name = name;
  read_enemy({written, base == types.end() && !written.has("base")}, type);
  const auto old = std::ranges::find(types, name, &pack::EnemyType::name);
  (old == types.end() ? types.emplace_back() : *old) = std::move(type);
  return true;
}

float read_flank_radius(const Table& table) {
  const double radius = table.any_number("flank_radius");
  if (!std::isfinite(radius) || radius < 0) {
    table.warn("flank_radius", fmt::format("{} is no radius; it is taken as 0, a direct approach", radius));
    return 0;
  }
  using Limits = std::numeric_limits<float>;
  return radius == 0 ? 0 : static_cast<float>(std::clamp<double>(radius, Limits::min(), Limits::max()));
}

void read_squads(const Fields& in, squad::Settings& squads) {
  in.read("objectives", squads.objectives);
  in.read("loot", squads.loot);
  in.read("poi", squads.poi);
  in.read("hold", squads.hold);
  in.read("hunt", squads.hunt);
  in.read("sharing", squads.sharing);
  in.optional().read("choose_alone", squads.choose_alone);
  in.read("leash", squads.leash, {2, 1000});
  in.read("splinter", squads.splinter, {2, 1000});
  in.read("reach", squads.reach, {0.1, 1000});
  in.read("hold_time", squads.hold_time);
  in.read("timeout", squads.timeout, some_seconds);
  in.read("loot_aggressiveness", squads.loot_aggressiveness, {0, 1});
  if (squads.splinter > squads.leash) {
    in.table().error("splinter", fmt::format("a splinter of {} m exceeds the leash of {} m", squads.splinter,
                                             squads.leash));
  }
}

}  // namespace

void read_players(const Table& root, bool required, session::Rules& rules) {
  read_player({root.table("player"), required}, rules);
  read_movement(root, rules);
  read_cover({root.table("cover"), required}, rules.cover);
  read_weapons(root.table("weapons"), rules.weapons);
}

void read_enemies(const Table& root, session::Rules& rules) {
  const Table table = root.table("enemies");
  std::vector<std::string> unread = table.keys();
  if (unread.size() > max_enemy_types) {
    return table.error(
        {}, fmt::format("there are {} enemy types; the limit is {}", unread.size(), max_enemy_types));
  }
  while (!unread.empty()) {
    const auto read = std::ranges::find_if(
        unread, [&](const auto& name) { return try_enemy(table, name, unread, rules.enemies); });
    if (read == unread.end())
      return table.table(unread.front()).error("base", "these bases go round in a circle");
    unread.erase(read);
  }
  if (const std::size_t sizes = session::agent_sizes(rules).size(); sizes > world::max_agent_sizes) {
    table.error({}, fmt::format("players and enemies have {} different sizes; the limit is {}", sizes,
                                world::max_agent_sizes));
  }
}

void read_tactics(const Table& root, bool required, session::Rules& rules) {
  const Fields in{root.table("tactics"), required};
  pack::Tactics& tactics = rules.tactics;
  in.read("commitment", tactics.commitment);
  in.read("memory", tactics.memory);
  if (in.wanted("flank_radius")) tactics.flank_radius = read_flank_radius(in.table());
  in.read("flank_avoid", tactics.flank_avoid, {0, 100});
  in.read("slot_spacing", tactics.slot_spacing, {0, 100});
  in.read("flank_failures", tactics.flank_failures, {1, 100});
  in.read("queries_per_call", tactics.queries_per_call, {2, 100});
  in.read("queries_per_tick", tactics.queries_per_tick, {2, 1000});
  in.read("guidance_cell", tactics.guidance_cell, {1, 100});
  in.read("guidance_refresh", tactics.guidance_refresh, some_seconds);
  in.read("guidance_rotation", tactics.guidance_rotation, some_seconds);
  in.read("guidance_patience", tactics.guidance_patience, some_seconds);
  in.read("formation_spacing", tactics.formation_spacing, {0, 5});
  in.read("straggler_distance", tactics.straggler_distance, {1, 1000});
  in.read("catch_up", tactics.catch_up, {1, 3});
  in.read("patrol_pace", tactics.patrol_pace, {0.1, 1});
  if (tactics.queries_per_call > tactics.queries_per_tick) {
    in.table().error("queries_per_call", "one call cannot have more queries than a whole tick");
  }
  read_squads({root.table("squads"), required}, rules.squads);
}

}  // namespace packraid::content
