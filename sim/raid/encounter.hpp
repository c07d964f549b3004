#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sim/raid/game.hpp"

namespace packraid::raid {

enum class Tier : std::uint8_t { none, light, heavy, rout };
constexpr std::array tier_names{"none", "light", "heavy", "rout"};
inline const char* name_of(Tier tier) { return tier_names.at(static_cast<std::size_t>(tier)); }

/// How the raccoons on site fared against a threat.
struct Check {
  int on_site = 0;
  std::array<int, 2> sums{};
  Stat deciding = Stat::speed;
  Tier tier = Tier::none;
  std::vector<RaccoonId> casualties;  ///< Weakest first.

  bool passed() const { return tier == Tier::none; }
  int best_sum() const { return sums[0] >= sums[1] ? sums[0] : sums[1]; }
};

double encounter_chance(double base_chance, std::span<const Raccoon> crew, bool daytime,
                        const ChanceRules& rules);

Tier tier_of(int best_sum, int threshold, const CasualtyRules& rules);
/// How many of the raccoons on site a tier costs.
int casualty_count(Tier tier, int on_site, const CasualtyRules& rules);
/// `on_site` is in order of joining, which settles ties between victims. If the encounter was played live,
/// `won` says whether it passes, and the sums say only how bad a defeat is.
Check make_check(const Threat& threat, std::span<const Raccoon> on_site, const CasualtyRules& rules,
                 std::optional<bool> won = {});

}  // namespace packraid::raid
