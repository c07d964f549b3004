#pragma once

#include <cstddef>
#include <span>

#include "sim/core/result.hpp"
#include "sim/session/plan.hpp"
#include "sim/session/rules.hpp"

// How loadouts and the size of the party change the rules' own numbers.
namespace packraid::session {

constexpr int max_loadout_percent = 1000;
constexpr int max_party_scale_percent = 10'000;

/// Fails with BAD_REQUEST unless it carries one of the rules' weapons, and each percentage is from 1 to
/// `max_loadout_percent`. That of the shield may be 0.
Status check_loadout(const Rules& rules, const Loadout& loadout);
/// Fails with BAD_REQUEST unless it has at most `max_seats` entries, and each percentage is from 1 to
/// `max_party_scale_percent`.
Status check_party_scaling(std::span<const PartyScale> scaling);

bool carries(const Loadout& loadout, std::size_t slot);
int max_health(const PlayerRules& rules, const Loadout& loadout);
int max_shield(const PlayerRules& rules, const Loadout& loadout);

/// What a party of that size meets. Percentages out of range count as the nearest in range.
PartyScale scale_for_party(std::span<const PartyScale> scaling, std::size_t players);

/// `points * numerator / denominator`, rounded down, but never from something to nothing unless `numerator`
/// is 0. It stops at the largest int.
int scale_points(int points, int numerator, int denominator = 100);

}  // namespace packraid::session
