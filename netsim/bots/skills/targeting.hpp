#pragma once

#include <cmath>
#include <span>
#include <string_view>

#include "sim/session/movement.hpp"
#include "sim/session/rules.hpp"
#include "sim/session/views.hpp"
#include "sim/world/terrain.hpp"

namespace packraid::netsim {

/// The first of the nearest things that are `wanted`, or null. `wanted` may be costly, so it is asked only of
/// a thing that is nearer than the best so far.
template <class Things>
const typename Things::value_type* nearest_of(const Things& things, auto distance_m, auto wanted) {
  const typename Things::value_type* best = nullptr;
  float best_m = INFINITY;
  for (const auto& thing : things) {
    const float thing_m = distance_m(thing);
    if (thing_m >= best_m || !wanted(thing)) continue;
    best = &thing;
    best_m = thing_m;
  }
  return best;
}

/// What a player can shoot at from where it stands. Shots go from its eye to the middle of an enemy.
class Targeting {
 public:
  /// `rules` and `terrain` must outlive it.
  Targeting(const session::Rules& rules, const world::Terrain& terrain, Vec3 feet, bool crouched = false)
      : rules_(rules),
        terrain_(terrain),
        eye_(feet + Vec3(0, session::eye_height(rules.player, crouched), 0)) {}

  /// For `session::Input::aim`.
  Vec3 aim_at(const pack::Enemy& enemy) const { return middle_of(enemy) - eye_; }
  float distance_m(const pack::Enemy& enemy) const { return glm::length(aim_at(enemy)); }
  /// Whether it is within the range, with nothing of the level in between.
  bool can_hit(const pack::Enemy& enemy, float range_m) const;

  // These give null if there is none. An empty `type` stands for any type of enemy.
  const pack::Enemy* nearest(std::span<const pack::Enemy> enemies, std::string_view type = {}) const;
  const pack::Enemy* nearest_to_hit(std::span<const pack::Enemy> enemies, float range_m,
                                    std::string_view type = {}) const;

 private:
  Vec3 middle_of(const pack::Enemy& enemy) const;
  bool has_type(const pack::Enemy& enemy, std::string_view type) const;

  const session::Rules& rules_;
  const world::Terrain& terrain_;
  Vec3 eye_;
};

/// Whether a cue is the server's word that this seat has fired.
inline bool is_shot_by(const session::Cue& cue, Seat seat) {
  return cue.kind == session::CueKind::shot && cue.source == entity_of(seat);
}

}  // namespace packraid::netsim
