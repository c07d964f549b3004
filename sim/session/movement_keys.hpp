#pragma once

#include <array>
#include <string_view>
#include <variant>

#include "sim/session/rules.hpp"

namespace packraid::session {

/// One number of `MovementRules`, by the name that content and a game's rules give it. Times are seconds.
struct MovementKey {
  std::string_view name;
  std::variant<float MovementRules::*, int MovementRules::*, Ticks MovementRules::*> member;
  double low = 0;
  double high = 0;
  /// Levels are baked for it, or enemies' senses read it, so it is the same for every player.
  bool fixed = false;
};

constexpr double max_player_speed = 30;

inline constexpr auto movement_keys = std::to_array<MovementKey>({
    {"gravity", &MovementRules::gravity, 1, 100},
    {"max_fall_speed", &MovementRules::max_fall_speed, 1, 60},
    {"step_height", &MovementRules::step_height, 0.05, 5, true},
    {"max_slope", &MovementRules::max_slope_degrees, 10, 70, true},
    {"jump_height", &MovementRules::jump_height, 0, 10},
    {"sprint_speed", &MovementRules::sprint_speed, 0, 60},
    {"sprint_noise", &MovementRules::sprint_noise, 0, 10, true},
    {"crouch_height", &MovementRules::crouch_height, 0, 10, true},
    {"crouch_eye_height", &MovementRules::crouch_eye_height, 0.1, 10, true},
    {"crouch_speed", &MovementRules::crouch_speed, 0, 60},
    {"crouch_noise", &MovementRules::crouch_noise, 0, 10, true},
    {"climb_speed", &MovementRules::climb_speed, 0, 60},
    {"dash_speed", &MovementRules::dash_speed, 0, 60},
    {"dash_time", &MovementRules::dash_time, 1.0 / ticks_per_second, 5},
    {"dash_cooldown", &MovementRules::dash_cooldown, 0, 3600},
    {"stamina", &MovementRules::stamina, 0, 1'000'000},
    {"sprint_cost", &MovementRules::sprint_cost, 0, 1'000'000},
    {"jump_cost", &MovementRules::jump_cost, 0, 1'000'000},
    {"dash_cost", &MovementRules::dash_cost, 0, 1'000'000},
    {"stamina_recovery", &MovementRules::stamina_recovery, 0, 1'000'000},
    {"stamina_delay", &MovementRules::stamina_delay, 0, 3600},
});

}  // namespace packraid::session
