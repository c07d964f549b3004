#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "sim/session/plan.hpp"
#include "sim/world/terrain.hpp"

namespace packraid::content {

/// What the players of a laid-out stage can get at, from any seat's spawn. Cover that they can take away is
/// ignored. Sight is tried from a sample of their floor, so a very narrow view may be missed.
class PlayerReach {
 public:
  /// `rules` must outlive it.
  PlayerReach(const session::Rules& rules, const session::StagePlan& stage);

  bool can_touch(Vec3 point) const;
  /// Whether they can shoot an enemy that starts at `feet`, there or somewhere that it can walk to.
  bool can_shoot(const pack::EnemyType& type, Vec3 feet);

 private:
  bool can_walk(const world::NavPoint& from, const world::NavPoint& to) const;
  void add_foothold(const world::NavPoint& start, Vec3 point, float radius_m,
                    std::vector<Vec3>& footholds) const;
  /// Places near `point` where a player can stand.
  std::vector<Vec3> footholds_near(Vec3 point, float radius_m) const;
  bool has_shot_at(const pack::EnemyType& type, Vec3 feet) const;

  const session::Rules& rules_;
  world::Terrain terrain_;
  std::vector<world::NavPoint> starts_;  ///< The spawns that are not joined to each other.
  std::vector<Vec3> viewpoints_;         ///< Feet.
  float weapon_range_m_ = 0;
  std::map<std::tuple<world::Agent, int>, bool> exposed_islands_;
};

}  // namespace packraid::content
