#pragma once

#include <map>
#include <memory>
#include <span>
#include <tuple>
#include <vector>

#include "sim/session/plan.hpp"
#include "sim/world/terrain.hpp"

namespace packraid::content {

/// The level baked again: for a crouching player, and then for `others`. Null if players cannot crouch.
std::shared_ptr<const world::Level> bake_for_crouching(const session::PlayerRules& player,
                                                       const world::Level& level,
                                                       std::span<const world::AgentSize> others);

/// What the players of a laid-out stage can get at, from any seat's spawn. Doors, and cover that they can
/// take away, are ignored. Sight is tried from a sample of their floor, so a very narrow view may be missed.
class PlayerReach {
 public:
  /// `rules` must outlive it.
  PlayerReach(const session::Rules& rules, const session::StagePlan& stage);

  bool can_touch(Vec3 point);
  /// Whether they can shoot an enemy that starts at `feet`, there or somewhere that it can get to.
  bool can_shoot(const pack::EnemyType& type, Vec3 feet);

 private:
  PlayerReach(const session::Rules& rules, const world::Level& level, std::vector<Vec3> spawns,
              bool crouched);

  /// The same for players who crawl, or null. It takes a bake, so it is asked only when upright ones fail.
  PlayerReach* crawling();
  bool can_shoot_on_its_floor(const pack::EnemyType& type, Vec3 feet);
  bool can_walk(const world::NavPoint& from, const world::NavPoint& to) const;
  void add_foothold(const world::NavPoint& start, Vec3 point, float radius_m,
                    std::vector<Vec3>& footholds) const;
  /// Places near `point` where a player can stand.
  std::vector<Vec3> footholds_near(Vec3 point, float radius_m) const;
  bool has_shot_at(const pack::EnemyType& type, Vec3 feet) const;

  const session::Rules& rules_;
  world::Terrain terrain_;
  std::vector<Vec3> spawns_;
  float eye_height_m_;
  bool may_crawl_;
  std::unique_ptr<PlayerReach> crawling_;
  std::vector<world::NavPoint> starts_;  ///< The spawns that no earlier one leads to.
  std::vector<Vec3> viewpoints_;         ///< Feet.
  float weapon_range_m_ = 0;
  std::map<std::tuple<world::Agent, int>, bool> exposed_islands_;
};

}  // namespace packraid::content
