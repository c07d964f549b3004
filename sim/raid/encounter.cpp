#include "sim/raid/encounter.hpp"

#include <algorithm>

namespace packraid::raid {

double encounter_chance(double base_chance, std::span<const Raccoon> crew, bool daytime,
                        const ChanceRules& rules) {
  double chance = base_chance * (1 - sum_of(Stat::stealth, crew) / rules.stealth_scale);
  if (daytime) chance *= rules.day_factor;
  if (std::ranges::find(crew, Class::scout, &Raccoon::kind) != crew.end()) chance *= rules.scout_factor;
  return chance > 0 ? std::min(chance, rules.most) : 0;
}

Tier tier_of(int best_sum, int threshold, const CasualtyRules& rules) {
  // In integers, because in floating point a shortfall of exactly one fifth can land in the wrong tier.
  const int shortfall = threshold - best_sum;
  if (shortfall <= 0) return Tier::none;
  if (shortfall * 100 <= threshold * rules.light_up_to_percent) return Tier::light;
  if (shortfall * 100 <= threshold * rules.heavy_up_to_percent) return Tier::heavy;
  return Tier::rout;
}

int casualty_count(Tier tier, int on_site, const CasualtyRules& rules) {
  const int rout = std::max((on_site * rules.rout_percent_on_site + 99) / 100, rules.rout_at_least);
  const std::array by_tier{0, rules.light, rules.heavy, rout};
  return std::min(by_tier.at(static_cast<std::size_t>(tier)), on_site);
}

Check make_check(const Threat& threat, std::span<const Raccoon> on_site, const CasualtyRules& rules,
                 std::optional<bool> won) {
  Check check{.on_site = static_cast<int>(on_site.size()),
              .sums = {sum_of(threat.stats[0], on_site), sum_of(threat.stats[1], on_site)}};
  check.deciding = threat.stats[check.sums[0] >= check.sums[1] ? 0 : 1];
  check.tier = tier_of(check.best_sum(), threat.threshold, rules);
  if (won) check.tier = *won ? Tier::none : std::max(check.tier, Tier::light);

  std::vector<std::pair<int, std::size_t>> weakest_first;
  weakest_first.reserve(on_site.size());
  for (std::size_t joined = 0; joined < on_site.size(); ++joined) {
    weakest_first.emplace_back(on_site[joined].stats[check.deciding], joined);
  }
  std::ranges::sort(weakest_first);
  weakest_first.resize(casualty_count(check.tier, check.on_site, rules));
  for (const auto& [stat, joined] : weakest_first) check.casualties.push_back(on_site[joined].id);
  return check;
}

}  // namespace packraid::raid
