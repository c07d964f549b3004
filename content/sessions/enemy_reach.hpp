#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "sim/pack/rules.hpp"
#include "sim/world/terrain.hpp"

namespace packraid::content {

/// Where one enemy type can get to from a level's pack spawns, with every door open.
class EnemyReach {
 public:
  /// `type` must outlive it, and the level be baked for it.
  EnemyReach(const pack::EnemyType& type, const std::shared_ptr<const world::Level>& level);

  const pack::EnemyType& type() const { return *type_; }
  world::Agent agent() const { return agent_; }
  /// Whether it can stand there, or as near as its width allows.
  bool gets_to(Vec3 feet) const;
  /// False for a ranged type.
  bool can_strike(Vec3 feet, Vec3 eye) const;
  /// False for a type that strikes. It is tried from a sample of places, so a narrow view may be missed.
  bool can_shoot(Vec3 feet, Vec3 eye) const;

 private:
  /// Whether it can attack from its floor near `near`.
  bool attacks_from(Vec3 near, world::Reach reach, Vec3 feet, Vec3 eye) const;

  const pack::EnemyType* type_;
  world::Terrain terrain_;
  world::Agent agent_;
  std::vector<world::NavPoint> spawns_;  ///< Those that no earlier one leads to.
};

}  // namespace packraid::content
