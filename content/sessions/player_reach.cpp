#include "content/sessions/player_reach.hpp"

#include <algorithm>
#include <utility>

#include "content/levels/islands.hpp"
#include "sim/pack/shapes.hpp"
#include "sim/session/movement.hpp"

namespace packraid::content {
namespace {

using session::player_agent;

constexpr std::size_t max_viewpoints = 4000;
constexpr std::size_t max_enemy_positions = 100;

/// The middles, corners and edges of the polygons that an island leads to, thinned out evenly to at most
/// `max_points`.
std::vector<Vec3> sample_floor(const world::Level& level, world::Agent agent, int island,
                               std::size_t max_points) {
  std::vector<Vec3> points;
  const Islands islands(level, agent);
  for (const world::FloorPolygon& polygon : islands.floor_of(islands.reached_from(island))) {
    points.push_back(polygon.centre);
    for (std::size_t i = 0; i < polygon.corners.size(); ++i) {
      points.push_back(polygon.corners[i]);
      points.push_back((polygon.corners[i] + polygon.corners[(i + 1) % polygon.corners.size()]) / 2.0F);
    }
  }
  std::vector<Vec3> sample;
  for (std::size_t i = 0; i < points.size(); i += points.size() / max_points + 1) sample.push_back(points[i]);
  return sample;
}

std::shared_ptr<const world::Level> with_only_fixed_cover(const world::Level& level) {
  world::Markers markers{.cover = level.markers().cover};
  std::erase_if(markers.cover, [](const world::Cover& cover) { return !cover.fixed; });
  return level.with_markers(std::move(markers));
}

}  // namespace

std::shared_ptr<const world::Level> bake_for_crouching(const session::PlayerRules& player,
                                                       const world::Level& level,
                                                       std::span<const world::AgentSize> others) {
  if (!player.movement || player.movement->crouch_height <= 0) return nullptr;
  std::vector<world::AgentSize> agents{session::agent_size(player)};
  agents.front().height_m = session::body_height(player, true);
  agents.insert(agents.end(), others.begin(), others.end());
  const auto baked = world::Level::bake(level.source(), agents);
  return baked ? *baked : nullptr;
}

PlayerReach::PlayerReach(const session::Rules& rules, const session::StagePlan& stage)
    : PlayerReach(rules, *stage.level, stage.player_spawns, false) {}

PlayerReach::PlayerReach(const session::Rules& rules, const world::Level& level, std::vector<Vec3> spawns,
                         bool crouched)
    : rules_(rules),
      terrain_(with_only_fixed_cover(level)),
      spawns_(std::move(spawns)),
      eye_height_m_(session::eye_height(rules.player, crouched)),
      may_crawl_(!crouched),
      viewpoints_(spawns_) {
  viewpoints_.resize(std::min<std::size_t>(viewpoints_.size(), rules.seats));
  for (const session::Weapon& weapon : rules.weapons) {
    if (weapon.damage > 0) weapon_range_m_ = std::max(weapon_range_m_, weapon.range);
  }
  if (rules.player.speed == 0) return;
  for (const Vec3 spawn : viewpoints_) {
    const auto start = terrain_.project(player_agent, spawn);
    const auto is_joined = [&](const world::NavPoint& other) { return can_walk(other, *start); };
    if (start && std::ranges::none_of(starts_, is_joined)) starts_.push_back(*start);
  }
  for (const world::NavPoint& start : starts_) {
    const int island = terrain_.island(player_agent, start);
    for (const Vec3 point : sample_floor(terrain_.level(), player_agent, island, max_viewpoints))
      add_foothold(start, point, 0.5F, viewpoints_);
  }
}

PlayerReach* PlayerReach::crawling() {
  if (std::exchange(may_crawl_, false)) {
    const world::Level& level = terrain_.level();
    if (const auto low = bake_for_crouching(rules_.player, level, level.agents().subspan(1)))
      crawling_ = std::make_unique<PlayerReach>(PlayerReach(rules_, *low, spawns_, true));
  }
  return crawling_.get();
}

bool PlayerReach::can_walk(const world::NavPoint& from, const world::NavPoint& to) const {
  if (!terrain_.leads_to(player_agent, from, to)) return false;
  world::Path path;
  return terrain_.cover().empty() ||
         terrain_.find_path(player_agent, from, to, path) != world::PathOutcome::blocked;
}

void PlayerReach::add_foothold(const world::NavPoint& start, Vec3 point, float radius_m,
                               std::vector<Vec3>& footholds) const {
  const auto floor = terrain_.project_reachable(player_agent, start, point, {radius_m, radius_m});
  if (floor && can_walk(start, *floor)) footholds.push_back(floor->position);
}

std::vector<Vec3> PlayerReach::footholds_near(Vec3 point, float radius_m) const {
  std::vector<Vec3> footholds;
  for (const world::NavPoint& start : starts_) {
    for (const float x : {0.0F, -0.6F, 0.6F}) {
      for (const float z : {0.0F, -0.6F, 0.6F})
        add_foothold(start, point + Vec3(x, 0, z) * radius_m, radius_m, footholds);
    }
  }
  return footholds;
}

bool PlayerReach::can_touch(Vec3 point) {
  const session::PlayerRules& player = rules_.player;
  const auto touches = [&](Vec3 feet) {
    return glm::distance(feet, point) <= player.interact_reach &&
           terrain_.line_of_sight(pack::raised(feet, eye_height_m_), pack::raised(point, player.height / 2));
  };
  return std::ranges::any_of(footholds_near(point, player.interact_reach), touches) ||
         std::ranges::any_of(viewpoints_, touches) || (crawling() != nullptr && crawling()->can_touch(point));
}

bool PlayerReach::has_shot_at(const pack::EnemyType& type, Vec3 feet) const {
  const auto hits = [&](Vec3 from) {
    const Vec3 eye = pack::raised(from, eye_height_m_);
    return std::ranges::any_of(std::array{0.5F, 0.95F}, [&](float part) {
      const Vec3 target = pack::raised(feet, part * type.height);
      return glm::distance(eye, target) <= weapon_range_m_ + type.radius &&
             terrain_.line_of_sight(eye, target);
    });
  };
  return std::ranges::any_of(footholds_near(feet, 2), hits) || std::ranges::any_of(viewpoints_, hits);
}

bool PlayerReach::can_shoot(const pack::EnemyType& type, Vec3 feet) {
  return can_shoot_on_its_floor(type, feet) || (crawling() != nullptr && crawling()->can_shoot(type, feet));
}

bool PlayerReach::can_shoot_on_its_floor(const pack::EnemyType& type, Vec3 feet) {
  if (has_shot_at(type, feet)) return true;
  const world::Agent agent = terrain_.level().agent_of(session::agent_size(type)).value_or(player_agent);
  const auto start = terrain_.project(agent, feet);
  if (type.speed == 0 || !start) return false;
  const int island = terrain_.island(agent, *start);
  const auto [known, is_new] = exposed_islands_.try_emplace({agent, island});
  if (is_new) {
    known->second = std::ranges::any_of(sample_floor(terrain_.level(), agent, island, max_enemy_positions),
                                        [&](Vec3 elsewhere) { return has_shot_at(type, elsewhere); });
  }
  return known->second;
}

}  // namespace packraid::content
