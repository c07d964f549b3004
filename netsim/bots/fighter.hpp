#pragma once

#include <optional>

#include "client/prediction/prediction.hpp"
#include "netsim/bots/skills/navigator.hpp"
#include "netsim/bots/skills/targeting.hpp"
#include "sim/core/random.hpp"
#include "sim/session/input.hpp"
#include "wire/frames/view.hpp"

namespace packraid::netsim {

/// Plays a run to its end as a decent person would, for measuring how hard it is. It is slow to react and
/// misses, by amounts that differ from one fighter to the next. It gives ground to melee enemies, sidesteps
/// under fire, picks the weapon that suits the range, revives, and lets its shield recharge. It places no
/// cover. With the controller it sprints between fights, dashes from some blows, hops as it sidesteps, and
/// rests in a crouch.
class Fighter {
 public:
  /// `rules` must outlive it.
  Fighter(const session::Rules& rules, const session::Loadout& loadout, Random random);

  /// The input for one tick.
  session::Input decide(const wire::View& view, Seat seat, const client::Prediction& prediction);

 private:
  struct Situation {
    const wire::View& view;
    const session::Player& self;
    const world::Terrain& terrain;
    Vec3 feet;
    std::optional<movement::State> motion;
    Targeting targeting;
  };

  const pack::Enemy* follow_target(const Situation& now);
  void shoot(const Situation& now, const pack::Enemy& target, session::Input& input);
  std::uint8_t best_weapon(const pack::EnemyType& type, float distance_m) const;
  void move(const Situation& now, const pack::Enemy* target, session::Input& input);
  void go_and_use(const Situation& now, Vec3 thing, session::Input& input);
  void approach(const Situation& now, Vec3 goal, session::Input& input);
  void steer(const Situation& now, Vec3 goal, float within_m, session::Input& input);
  void dodge(const Situation& now, const pack::Enemy& enemy, session::Input& input);
  Vec2 evade(const Situation& now, const pack::Enemy& enemy);

  const session::Rules& rules_;
  session::Loadout loadout_;
  Random random_;
  Navigator navigator_;
  std::optional<movement::Rules> controller_;
  float clumsiness_;  ///< Scales its misses and its reaction time.
  float reach_m_;     ///< Of its weapon with the longest range.

  EntityId target_;
  Ticks until_aimed_{};
  Ticks until_look_{};
  Vec2 evasion_{};
  Ticks until_turn_{};
  std::optional<Vec3> heading_for_;
  bool is_resting_ = false;
  bool saw_windup_ = false;
};

}  // namespace packraid::netsim
