#pragma once

#include "sim/core/time.hpp"

namespace packraid::squad {

/// How patrolling packs choose and follow objectives. Distances are in metres; the values are in content.
struct Settings {
  bool objectives{};
  bool loot{};
  bool poi{};
  bool hold{};
  bool hunt{};
  bool sharing{};  ///< Squads may take one objective although others are free.
  float leash{};
  float splinter{};  ///< At most `leash`.
  float reach{};
  Ticks hold_time{};
  Ticks timeout{};
  float loot_aggressiveness{};  ///< 0 never loots; 1 loots before all else.
  bool choose_alone{};          ///< Each member picks its own objective, as a squad of one.
};

}  // namespace packraid::squad
