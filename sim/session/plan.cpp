#include "sim/session/plan.hpp"

#include <algorithm>
#include <climits>

#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"
#include "sim/pack/config.hpp"
#include "sim/pack/shapes.hpp"
#include "sim/session/movement.hpp"
#include "sim/session/scaling.hpp"
#include "sim/squad/spread.hpp"

namespace packraid::session {
namespace {

/// The nth place of the spiral lies this times the root of n from its centre, which leaves about 1.5 m
/// between places.
constexpr float spiral_scale_m = 0.9F;
/// Between two bodies as they start, so that none begins by shuffling clear of another.
constexpr float starting_gap_m = 0.2F;
/// How hard room is looked for.
struct RoomSearch {
  int tries = 40;  ///< After this many taken places a body starts on top of another, and shuffles clear.
  int places = INT_MAX;  ///< Of the spiral, which then starts again.
};
/// In play each try costs a tick's time, and more the further out it is.
constexpr RoomSearch search_in_play{12, 256};
/// A spawn may lie where a wide type does not fit; that type then starts this far from it at most.
constexpr world::Reach around_spawn{8, 2};
/// A navmesh's heights are rough, so a player's leaps are planned this much lower than it can go.
constexpr float leap_margin_m = 0.1F;

template <class... Args>
Error bad_stage(fmt::format_string<Args...> message, Args&&... args) {
  return fail("BAD_STAGE", message, std::forward<Args>(args)...);
}

/// Finds room for one body after another.
class Placer {
 public:
  explicit Placer(const world::Terrain& terrain, RoomSearch search = {})
      : terrain_(terrain), search_(search) {}

  Result<world::NavPoint> floor_at(world::Agent agent, Vec3 point, std::string_view who,
                                   world::Reach reach = {}, world::AreaMask areas = world::all_areas) const {
    if (const auto floor = terrain_.project(agent, point, reach, areas)) return *floor;
    return bad_stage("there is no floor for {} within {} m of [{}, {}, {}]", who, reach.sideways_m, point.x,
                     point.y, point.z);
  }

  void take(Vec3 position, float radius) { taken_.push_back({position, radius}); }

  /// The next free place on a spiral out from `centre`. `turn` says how far out it has got.
  Vec3 take_near(world::Agent agent, const world::NavPoint& centre, float radius, world::AreaMask areas,
                 int& turn) {
    world::NavPoint at = centre;
    for (int tries = 0; tries < search_.tries; ++tries) {
      const int step = turn++ % search_.places;
      const Vec2 heading = pack::turn_of(pack::golden_angle_degrees * step);
      at = centre;
      const float distance = spiral_scale_m * std::sqrt(static_cast<float>(step));
      for (int metre = 0; metre < distance; ++metre) {
        at = terrain_.move(agent, at, heading * std::min(1.0F, distance - metre), areas);
      }
      if (is_free(at.position, radius)) break;
    }
    take(at.position, radius);
    return at.position;
  }

 private:
  bool is_free(Vec3 position, float radius) const {
    return std::ranges::none_of(taken_, [&](const pack::Cylinder& body) {
      return glm::distance(body.feet, position) < body.radius + radius + starting_gap_m;
    });
  }

  const world::Terrain& terrain_;
  RoomSearch search_;
  std::vector<pack::Cylinder> taken_;
};

Status place_players(const Rules& rules, StagePlan& stage, Placer& placer) {
  std::vector<Vec3>& spawns = stage.player_spawns;
  if (spawns.empty()) {
    for (const world::Marker& marker : stage.level->markers().player_spawns)
      spawns.push_back(marker.position);
  }
  if (spawns.empty()) return bad_stage("the level has no player spawn");
  const world::NavPoint first = TRY(placer.floor_at(player_agent, spawns.front(), "a player"));
  for (Vec3& spawn : spawns) {
    spawn = TRY(placer.floor_at(player_agent, spawn, "a player")).position;
    placer.take(spawn, rules.player.radius);
  }
  for (int turn = 0; std::ssize(spawns) < rules.seats;) {
    spawns.push_back(placer.take_near(player_agent, first, rules.player.radius, world::all_areas, turn));
  }
  return {};
}

Result<Vec3> spawn_of(const PackPlan& pack, std::span<const world::Marker> spawns, std::size_t& next_spawn) {
  if (pack.position) return *pack.position;
  if (pack.spawn.empty()) {
    if (spawns.empty()) return bad_stage("the level has no pack spawn");
    return spawns[next_spawn++ % spawns.size()].position;
  }
  if (const world::Marker* marker = world::find_marker(spawns, pack.spawn)) return marker->position;
  std::vector<std::string> names;
  for (const world::Marker& marker : spawns) {
    if (!marker.name.empty()) names.push_back(marker.name);
  }
  return bad_stage("the level has no pack spawn {}{}", in_quotes(pack.spawn), suggest(pack.spawn, names));
}

/// Near the spawn and, if there is such floor, joined to the players'.
Result<world::NavPoint> gathering_point(const world::Terrain& terrain, const Placer& placer,
                                        world::Agent agent, Vec3 spawn, const StagePlan& stage,
                                        const MemberPlan& member, std::string_view who) {
  if (const auto players = terrain.project(agent, stage.player_spawns.front())) {
    if (const auto joined = terrain.project_reachable(agent, *players, spawn, {}, member.areas))
      return *joined;
  }
  return placer.floor_at(agent, spawn, who, around_spawn, member.areas);
}

Status place_pack(const Rules& rules, const StagePlan& stage, const world::Terrain& terrain, Placer& placer,
                  std::size_t& next_spawn, PackPlan& pack) {
  std::optional<Vec3> spawn;
  int turn = 0;
  for (MemberPlan& member : pack.members) {
    const pack::EnemyType& type = rules.enemies.at(member.type);
    const world::Agent agent = stage.level->agent_of(agent_size(type)).value();
    const std::string who = in_quotes(type.name);
    if (member.position) {
      member.position = TRY(placer.floor_at(agent, *member.position, who, {}, member.areas)).position;
      placer.take(*member.position, type.radius);
    } else {
      if (!spawn) spawn = TRY(spawn_of(pack, stage.level->markers().pack_spawns, next_spawn));
      const world::NavPoint centre = TRY(gathering_point(terrain, placer, agent, *spawn, stage, member, who));
      member.position = placer.take_near(agent, centre, type.radius, member.areas, turn);
    }
    const Vec2 to_players = flat(stage.player_spawns.front() - *member.position);
    member.facing = pack::direction_or(member.facing.value_or(to_players), Vec2{0, 1});
  }
  return {};
}

Status place_core(StagePlan& stage, const Placer& placer) {
  const std::vector<world::Marker>& cores = stage.level->markers().cores;
  if (stage.goal != Goal::core) {
    stage.core.reset();
    return {};
  }
  if (!stage.core && cores.empty()) return bad_stage("the level has no core");
  stage.core =
      TRY(placer.floor_at(player_agent, stage.core ? *stage.core : cores.front().position, "the core"))
          .position;
  return {};
}

Status lay_out_stage(const Rules& rules, StagePlan& stage) {
  std::size_t members = 0;
  for (const PackPlan& pack : stage.packs) members += pack.members.size();
  if (stage.packs.size() > max_packs || members > max_members) {
    return bad_stage("it has {} enemies in {} packs; the limits are {} and {}", members, stage.packs.size(),
                     max_members, max_packs);
  }
  if (!stage.level || !std::ranges::equal(stage.level->agents(), agent_sizes(rules))) {
    return bad_stage("the level was not baked for the sizes of these players and enemies");
  }
  TRY(squad::check_spread(stage.level->markers()));
  const world::Terrain terrain(stage.level);
  Placer placer(terrain);
  TRY(place_players(rules, stage, placer));
  std::size_t next_spawn = 0;
  for (PackPlan& pack : stage.packs) TRY(place_pack(rules, stage, terrain, placer, next_spawn, pack));
  return place_core(stage, placer);
}

}  // namespace

world::AgentSize agent_size(const PlayerRules& player) {
  const std::optional<movement::Rules> controller = controller_rules(player);
  if (!controller) return {player.radius, player.height};
  const MovementRules& moves = *player.movement;
  const float step = controller->step_height / 1000.0F;
  const float air_time = 2 * std::sqrt(2 * moves.jump_height / moves.gravity);
  return {.radius_m = player.radius,
          .height_m = player.height,
          .climb_m = step,
          .drop_m = world::max_drop_m,
          .leap_m = std::min(player.speed * air_time, world::max_leap_m),
          .leap_height_m = moves.jump_height > 0
                               ? std::min(moves.jump_height + step - leap_margin_m, world::max_leap_m)
                               : 0,
          .climbs_ladders = moves.climb_speed > 0,
          .opens_doors = true,
          .takes_level_links = false};
}

world::AgentSize agent_size(const pack::EnemyType& type) { return pack::size_to_bake(type); }

std::vector<world::AgentSize> agent_sizes(const Rules& rules) {
  std::vector<world::AgentSize> sizes{agent_size(rules.player)};
  for (const pack::EnemyType& type : rules.enemies) {
    if (std::ranges::find(sizes, agent_size(type)) == sizes.end()) sizes.push_back(agent_size(type));
  }
  return sizes;
}

Result<RunPlan> lay_out(const Rules& rules, RunPlan plan) {
  if (plan.stages.empty() || plan.stages.size() > max_stages) {
    return bad_stage("a run has 1 to {} stages, not {}", max_stages, plan.stages.size());
  }
  TRY(check_party_scaling(plan.party_scaling));
  for (std::size_t i = 0; i < plan.stages.size(); ++i) {
    if (const Status laid = lay_out_stage(rules, plan.stages[i]); !laid) {
      return reworded(laid.error(), "stages[{}], on level {}: {}", i, in_quotes(plan.stages[i].level_name),
                      laid.error().message);
    }
  }
  return plan;
}

Result<PackPlan> lay_out_pack(const Rules& rules, const StagePlan& stage, const world::Terrain& terrain,
                              std::span<const pack::Cylinder> bodies, std::size_t turn, PackPlan pack) {
  Placer placer(terrain, search_in_play);
  for (const pack::Cylinder& body : bodies) placer.take(body.feet, body.radius);
  TRY(place_pack(rules, stage, terrain, placer, turn, pack));
  return pack;
}

}  // namespace packraid::session
