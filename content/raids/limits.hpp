#pragma once

#include "content/files/toml.hpp"

// What the numbers of the raid game may be. Within these, no time or amount can overflow.
namespace packraid::content::raid_limits {

constexpr Range speed_scale{0.001, 1000};
constexpr Range backup_window_s{1, 86'400};
constexpr Range designed_backup_window_s{120, 180};
constexpr Range live_attempts{1, 100};
constexpr Range distance_m{0, 1e7};
constexpr Range chance{0, 1};
constexpr Range total_work{0, 1e9};
constexpr Range stat{1, 100};
constexpr Range raccoons{1, 256};
/// How far from 1 the sum of a target's stat weights may be: three times 0.333 will do.
constexpr double weight_sum_error = 0.002;

}  // namespace packraid::content::raid_limits
