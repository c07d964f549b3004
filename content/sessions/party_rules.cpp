#include "content/sessions/party_rules.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "content/sessions/common_keys.hpp"
#include "content/sessions/find_by_id.hpp"

namespace packraid::content {
namespace {

int percent_from_crew(const CrewEffect& effect, const CrewStatSums& sums) {
  const double earned = std::inner_product(sums.begin(), sums.end(), effect.per_point.begin(), 0.0);
  return static_cast<int>(std::min<double>(effect.max, effect.base + std::round(earned)));
}

}  // namespace

PartyRules with_loadouts(PartyRules party, const std::vector<LoadoutOption>& own) {
  if (!own.empty()) party.loadouts = own;
  return party;
}

Result<const LoadoutOption*> find_loadout(const PartyRules& party, std::string_view id) {
  if (id.empty()) return &party.loadouts.front();
  return find_by_id<LoadoutOption>(party.loadouts, id, "LOADOUT_NOT_FOUND", "the game has no loadout");
}

CrewHelp crew_help(const CrewRules& rules, int on_site, const CrewStatSums& sums) {
  return {.on_site = on_site,
          .health_percent = percent_from_crew(rules.health, sums),
          .shield_percent = percent_from_crew(rules.shield, sums),
          .damage_percent = percent_from_crew(rules.damage, sums)};
}

session::Loadout equip(const LoadoutOption& option, const CrewHelp& crew, const session::Rules& rules) {
  session::Loadout loadout{
      .health_percent = std::clamp(option.health_percent + crew.health_percent, 1, max_percent),
      .shield_percent = std::clamp(option.shield_percent + crew.shield_percent, 0, max_percent),
      .damage_percent = std::clamp(option.damage_percent + crew.damage_percent, 1, max_percent)};
  std::uint32_t carried = 0;
  for (std::size_t slot = 0; slot < rules.weapons.size(); ++slot) {
    if (std::ranges::find(option.weapons, rules.weapons[slot].name) != option.weapons.end())
      carried |= 1U << slot;
  }
  if (carried != 0) loadout.weapons = carried;
  if (rules.game_rules) loadout.id = option.id;  // Nothing else reads it, so no other recording carries it.
  return loadout;
}

}  // namespace packraid::content
